/* The jobs that c_interface.py times, as a C program would do them. Each gives a number to check.
 */
#include <hwfast.h>
#include <stdlib.h>

typedef double Job(const uint8_t* grey, int height, int width);

double count_skeletons(const uint8_t* grey, int height, int width) {
  hwfast_bitmap *ink, *skeleton;
  hwfast_regions* regions;
  hwfast_binarize(grey, height, width, width, &ink);
  hwfast_thin(ink, &skeleton);
  hwfast_components(skeleton, 8, &regions);
  const int count = hwfast_regions_count(regions);
  hwfast_regions_free(regions);
  hwfast_bitmap_free(skeleton);
  hwfast_bitmap_free(ink);
  return count;
}

double count_words(const uint8_t* grey, int height, int width) {
  hwfast_page* page;
  hwfast_layout* layout;
  hwfast_clean(grey, height, width, width, &page);
  hwfast_page_layout(page, &layout);
  const int count = hwfast_layout_word_count(layout);
  hwfast_layout_free(layout);
  hwfast_page_free(page);
  return count;
}

static double first_value(hwfast_status (*describe)(const hwfast_page*, float*, size_t),
                          size_t size, const uint8_t* grey, int height, int width) {
  hwfast_page* page;
  float* descriptor = malloc(size * sizeof(float));
  hwfast_clean(grey, height, width, width, &page);
  const hwfast_status status = describe(page, descriptor, size);
  const double first = status == HWFAST_OK ? descriptor[0] : -1;
  hwfast_page_free(page);
  free(descriptor);
  return first;
}

double first_contour_value(const uint8_t* grey, int height, int width) {
  return first_value(hwfast_page_descriptor, hwfast_descriptor_size(), grey, height, width);
}

double first_allograph_value(const uint8_t* grey, int height, int width) {
  return first_value(hwfast_page_allograph_descriptor, hwfast_allograph_descriptor_size(), grey,
                     height, width);
}

/* The loop is here so that no time is spent in Python between the calls. */
double repeat(Job* job, const uint8_t* grey, int height, int width, int times) {
  double answer = 0;
  while (times-- > 0) answer = job(grey, height, width);
  return answer;
}
