/* Prints the lines, words and descriptor of a page.
 *
 *   cc describe_page.c $(pkg-config --cflags --libs hwfast) -o describe_page
 *   ./describe_page HEIGHT WIDTH < pixels
 *
 * The pixels are raw, a byte each, as Python's `grey.tofile("pixels")` writes them.
 */
#include <hwfast.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char* message) {
  fprintf(stderr, "describe_page: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(hwfast_status status) {
  if (status != HWFAST_OK) fail(hwfast_last_error());
}

static void print_boxes(const char* name, const int32_t* box, int32_t count) {
  for (; count > 0; --count, box += 4) {
    printf("%s %d %d %d %d\n", name, box[0], box[1], box[2], box[3]);
  }
}

int main(int argc, char** argv) {
  const int height = argc == 3 ? atoi(argv[1]) : 0, width = argc == 3 ? atoi(argv[2]) : 0;
  if (height <= 0 || width <= 0) fail("give HEIGHT and WIDTH, and the pixels on standard input");

  const size_t pixels = (size_t)height * width, size = hwfast_allograph_descriptor_size();
  uint8_t* grey = malloc(pixels);
  float* descriptor = malloc(size * sizeof(float));
  if (grey == NULL || descriptor == NULL) fail("out of memory");
  if (fread(grey, 1, pixels, stdin) != pixels) fail("too few pixels");

  hwfast_page* page;
  hwfast_layout* layout;
  check(hwfast_clean(grey, height, width, width, &page));
  check(hwfast_page_layout(page, &layout));
  check(hwfast_page_allograph_descriptor(page, descriptor, size));

  print_boxes("line", hwfast_layout_lines(layout), hwfast_layout_line_count(layout));
  print_boxes("word", hwfast_layout_words(layout), hwfast_layout_word_count(layout));
  printf("descriptor");
  for (size_t i = 0; i < size; ++i) printf(" %.9g", descriptor[i]);
  printf("\n");

  hwfast_layout_free(layout);
  hwfast_page_free(page);
  free(descriptor);
  free(grey);
  return EXIT_SUCCESS;
}
