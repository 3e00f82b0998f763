// From grey pixels to a page's ink, descriptors, lines and words.
#include <algorithm>

#include "capi/arguments.hpp"
#include "handwriting/features/allograph_descriptor.hpp"
#include "handwriting/features/contour_descriptor.hpp"
#include "handwriting/handwriting.hpp"
#include "handwriting/layout/layout.hpp"

using namespace hwfast;
using namespace hwfast::capi;

struct hwfast_page {
  Handwriting handwriting;
};

struct hwfast_layout {
  std::vector<Box> lines, words;
  std::vector<int32_t> word_lines;
};

namespace {

void write_contour_embedding(const Handwriting& handwriting, std::span<float> values) {
  if (handwriting.is_blank())
    throw Failure(HWFAST_BLANK_PAGE, "the page has no writing, or too little to judge");
  const auto bytes = describe_contours(handwriting.contours, handwriting.geometry);
  std::transform(bytes.begin(), bytes.begin() + contour_values, values.begin(),
                 [](uint8_t byte) { return byte * contour_unit; });
}

}  // namespace

hwfast_status hwfast_clean(const uint8_t* grey, int32_t height, int32_t width, ptrdiff_t stride,
                           hwfast_page** page) {
  return new_handle(
      page, [&] { return find_handwriting({byte_image("grey", grey, height, width, stride)}); });
}

int hwfast_page_is_blank(const hwfast_page* page) { return page && page->handwriting.is_blank(); }

hwfast_status hwfast_page_ink(const hwfast_page* page, hwfast_bitmap** ink) {
  return new_handle(ink, [&] {
    const Handwriting& handwriting = pointee("page", page).handwriting;
    return handwriting.placement.in_scan(handwriting.ink);
  });
}

hwfast_status hwfast_page_allograph_descriptor(const hwfast_page* page, float* descriptor,
                                               size_t capacity) {
  return guarded([&] {
    const Handwriting& handwriting = pointee("page", page).handwriting;
    const auto values =
        buffer("descriptor", descriptor, hwfast_allograph_descriptor_size(), capacity);
    write_contour_embedding(handwriting, values);
    embed_allographs(describe_allographs(handwriting.contours, handwriting.geometry),
                     values.last<allograph_embedding_size>());
  });
}

size_t hwfast_allograph_descriptor_size() { return contour_values + allograph_embedding_size; }

hwfast_status hwfast_page_descriptor(const hwfast_page* page, float* descriptor, size_t capacity) {
  return guarded([&] {
    const Handwriting& handwriting = pointee("page", page).handwriting;
    write_contour_embedding(handwriting,
                            buffer("descriptor", descriptor, contour_values, capacity));
  });
}

size_t hwfast_descriptor_size() { return contour_values; }

void hwfast_page_free(hwfast_page* page) { delete page; }

hwfast_status hwfast_page_layout(const hwfast_page* page, hwfast_layout** layout) {
  return new_handle(layout, [&] {
    const Handwriting& handwriting = pointee("page", page).handwriting;
    Layout found = find_layout(handwriting.ink, handwriting.geometry.skew);
    return hwfast_layout{handwriting.placement.in_scan(found.lines),
                         handwriting.placement.in_scan(found.boxes()), std::move(found.word_lines)};
  });
}

int32_t hwfast_layout_line_count(const hwfast_layout* layout) {
  return layout ? std::ssize(layout->lines) : 0;
}

int32_t hwfast_layout_word_count(const hwfast_layout* layout) {
  return layout ? std::ssize(layout->words) : 0;
}

const int32_t* hwfast_layout_lines(const hwfast_layout* layout) {
  return layout ? coordinates(layout->lines) : nullptr;
}

const int32_t* hwfast_layout_words(const hwfast_layout* layout) {
  return layout ? coordinates(layout->words) : nullptr;
}

const int32_t* hwfast_layout_word_lines(const hwfast_layout* layout) {
  return layout ? layout->word_lines.data() : nullptr;
}

void hwfast_layout_free(hwfast_layout* layout) { delete layout; }
