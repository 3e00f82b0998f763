/* hwfast: the image and learning kernels, and the analysis of a handwritten page, for C99.
 *
 * Failure.  A function that returns hwfast_status throws nothing and prints nothing. If it fails,
 *           hwfast_last_error() says why, a handle that it was to make is NULL, and a bad argument
 *           has changed no buffer.
 * Handles.  A function whose last parameter is a pointer to a handle makes a new one, which the
 *           caller frees. Handles never change, so threads may share them, and none keeps a pointer
 *           to an argument. Freeing NULL does nothing, and reading from NULL gives 0 or NULL.
 * Images.   Pixels of a row lie side by side, and rows lie `stride` bytes apart; the stride may be
 *           negative. An image has fewer than 2^31 pixels and at most 2^24 along a side. Outside
 *           it is paper.
 * Buffers.  Results fill the caller's buffer row after row, with no gaps. `capacity` counts its
 *           elements, not bytes. A buffer of no elements may be NULL. Results must not overlap
 *           arguments.
 * Shapes.   A point is (row, column). A box is (top, left, bottom, right), half-open.
 *
 * Each kernel gives exactly what its namesake in Python's hwfast.kernels gives, on any CPU.
 */
#ifndef HWFAST_H
#define HWFAST_H

#include <stddef.h>
#include <stdint.h>

#define HWFAST_VERSION_MAJOR 0
#define HWFAST_VERSION_MINOR 4
#define HWFAST_VERSION_PATCH 0
#define HWFAST_VERSION \
  (HWFAST_VERSION_MAJOR * 10000 + HWFAST_VERSION_MINOR * 100 + HWFAST_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef int hwfast_status;
enum {
  HWFAST_OK = 0,
  HWFAST_INVALID_ARGUMENT = 1,
  HWFAST_BUFFER_TOO_SMALL = 2,
  HWFAST_OUT_OF_MEMORY = 3,
  HWFAST_BLANK_PAGE = 4,
  HWFAST_INTERNAL_ERROR = 5
};

enum { HWFAST_EUCLIDEAN = 0, HWFAST_CHESSBOARD = 1, HWFAST_CITYBLOCK = 2 };

typedef struct hwfast_bitmap hwfast_bitmap;
typedef struct hwfast_regions hwfast_regions;
typedef struct hwfast_borders hwfast_borders;
typedef struct hwfast_page hwfast_page;
typedef struct hwfast_layout hwfast_layout;

/* The HWFAST_VERSION that the library was built with. */
int32_t hwfast_version(void);

/* Why this thread's latest failed call failed. Never NULL; its next failure overwrites the text. */
const char* hwfast_last_error(void);

/* ---- Bitmaps: ink at one bit a pixel ---- */

/* Ink is any byte but 0. */
hwfast_status hwfast_bitmap_pack(const uint8_t* pixels, int32_t height, int32_t width,
                                 ptrdiff_t stride, hwfast_bitmap** ink);
/* Writes 1 for ink and 0 for paper. */
hwfast_status hwfast_bitmap_unpack(const hwfast_bitmap* ink, uint8_t* pixels, size_t capacity);
int32_t hwfast_bitmap_height(const hwfast_bitmap* ink);
int32_t hwfast_bitmap_width(const hwfast_bitmap* ink);
/* The number of ink pixels. */
hwfast_status hwfast_bitmap_count(const hwfast_bitmap* ink, int64_t* count);
void hwfast_bitmap_free(hwfast_bitmap* ink);

/* ---- Image kernels ---- */

/* Ink is at or below Otsu's level. A constant image has the level -1, and no ink. */
hwfast_status hwfast_otsu_threshold(const uint8_t* grey, int32_t height, int32_t width,
                                    ptrdiff_t stride, int32_t* level);
hwfast_status hwfast_binarize(const uint8_t* grey, int32_t height, int32_t width, ptrdiff_t stride,
                              hwfast_bitmap** ink);

/* Morphology with a rectangle whose sides are at least 1, as on an unbounded sheet. */
hwfast_status hwfast_erode(const hwfast_bitmap* ink, int32_t height, int32_t width,
                           hwfast_bitmap** result);
hwfast_status hwfast_dilate(const hwfast_bitmap* ink, int32_t height, int32_t width,
                            hwfast_bitmap** result);
hwfast_status hwfast_opening(const hwfast_bitmap* ink, int32_t height, int32_t width,
                             hwfast_bitmap** result);
hwfast_status hwfast_closing(const hwfast_bitmap* ink, int32_t height, int32_t width,
                             hwfast_bitmap** result);

/* The published rule, and its mended form that keeps every component and hole. */
hwfast_status hwfast_zhang_suen(const hwfast_bitmap* ink, hwfast_bitmap** result);
hwfast_status hwfast_thin(const hwfast_bitmap* ink, hwfast_bitmap** result);

/* Corners by the facet model. The usual threshold is 0.9. */
hwfast_status hwfast_facet_corners(const hwfast_bitmap* ink, double threshold,
                                   hwfast_bitmap** result);

/* The median gaps, along rows and along columns, that one component closes at both ends. */
hwfast_status hwfast_loop_size(const hwfast_bitmap* ink, int32_t* width, int32_t* height);

/* Each pixel's exact distance to paper, by one of the three metrics. */
hwfast_status hwfast_distance_transform(const hwfast_bitmap* ink, int metric, float* distances,
                                        size_t capacity);
/* The chessboard or cityblock distance at its local maxima, and 0 elsewhere. */
hwfast_status hwfast_medial_axis(const hwfast_bitmap* ink, int metric, int32_t* distances,
                                 size_t capacity);

/* Here and below, `connectivity` is 4 or 8. Writes -1 for paper, 0 isolated, 1 edge, 2 connecting,
 * 3 branching, 4 crossing and 5 interior. */
hwfast_status hwfast_connectivity_number(const hwfast_bitmap* ink, int connectivity,
                                         int8_t* numbers, size_t capacity);

/* Writes 0 for paper, and numbers the components from 1 in raster order. */
hwfast_status hwfast_label(const hwfast_bitmap* ink, int connectivity, int32_t* labels,
                           size_t capacity, int32_t* count);

/* Each component's box, area and centroid, in the order of their labels. The arrays of a handle
 * live until it is freed. */
hwfast_status hwfast_components(const hwfast_bitmap* ink, int connectivity,
                                hwfast_regions** regions);
int32_t hwfast_regions_count(const hwfast_regions* regions);
const int32_t* hwfast_regions_boxes(const hwfast_regions* regions);
const int64_t* hwfast_regions_areas(const hwfast_regions* regions);
const double* hwfast_regions_centroids(const hwfast_regions* regions);
void hwfast_regions_free(hwfast_regions* regions);

/* Outer and hole contours as chain codes: 0 is east, and codes turn counter-clockwise. Contour i
 * leaves the point starts[i] by the codes from offsets[i] up to offsets[i + 1]. */
hwfast_status hwfast_contours(const hwfast_bitmap* ink, hwfast_borders** contours);
int32_t hwfast_borders_count(const hwfast_borders* contours);
const int32_t* hwfast_borders_starts(const hwfast_borders* contours);
const uint8_t* hwfast_borders_is_hole(const hwfast_borders* contours);
const int64_t* hwfast_borders_offsets(const hwfast_borders* contours);
const uint8_t* hwfast_borders_codes(const hwfast_borders* contours);
void hwfast_borders_free(hwfast_borders* contours);

/* ---- Learning kernels ----
 *
 * A table has up to 2^30 rows of 1 to 2^24 finite floats, with no gaps. Labels and results have an
 * element for each row. Of equally near prototypes, the first counts. */

hwfast_status hwfast_nearest_prototypes(const float* samples, int32_t sample_count,
                                        const float* prototypes, int32_t prototype_count,
                                        int32_t columns, int64_t* indices,
                                        double* squared_distances);

/* One pass of LVQ1, in place. The rate runs evenly from `learning_rate` to `final_rate`, both from
 * 0 to 1. A failed call leaves the prototypes as they were. */
hwfast_status hwfast_lvq_epoch(const float* samples, const int64_t* labels, int32_t sample_count,
                               float* prototypes, const int64_t* prototype_labels,
                               int32_t prototype_count, int32_t columns, double learning_rate,
                               double final_rate);

/* Lloyd's k-means into the k rows of `centres`: from a start that k-means++ draws with `seed`, or
 * from the centres given. Python's default for `max_iterations` is 300. */
hwfast_status hwfast_kmeans(const float* samples, int32_t sample_count, int32_t columns, int32_t k,
                            uint64_t seed, int32_t max_iterations, float* centres,
                            int64_t* assignment);
hwfast_status hwfast_kmeans_from(const float* samples, int32_t sample_count, int32_t columns,
                                 int32_t k, int32_t max_iterations, float* centres,
                                 int64_t* assignment);

/* Each row of a bitmap is one flattened patch. Writes a row for each patch of `a`, with its
 * correlation with each of `b`: 0 where either is constant. */
hwfast_status hwfast_binary_correlation(const hwfast_bitmap* a, const hwfast_bitmap* b,
                                        float* scores, size_t capacity);
/* The greatest score of each such row, and its first place. Both buffers have `capacity`. */
hwfast_status hwfast_best_correlation(const hwfast_bitmap* a, const hwfast_bitmap* b, float* scores,
                                      int64_t* indices, size_t capacity);

/* ---- Pages ---- */

/* Finds the handwriting in a grey scan, any way up: paper, rules, borders, specks and machine print
 * are left out. A blank page is no failure here. */
hwfast_status hwfast_clean(const uint8_t* grey, int32_t height, int32_t width, ptrdiff_t stride,
                           hwfast_page** page);
/* 1 if the page has too little writing to describe; else 0. Writing is measured by the length of
 * its contours, in ordinary letters of its size. A page needs 3, and a cutting, which is less than
 * 500 pixels high or wide, needs 1.4. */
int hwfast_page_is_blank(const hwfast_page* page);
/* The handwriting, in a bitmap of the scan's size. */
hwfast_status hwfast_page_ink(const hwfast_page* page, hwfast_bitmap** ink);
/* The hwfast_allograph_descriptor_size() numbers by which the allograph method knows a hand, as
 * `hwfast extract` writes them. Fails with HWFAST_BLANK_PAGE on a blank page. */
hwfast_status hwfast_page_allograph_descriptor(const hwfast_page* page, float* descriptor,
                                               size_t capacity);
size_t hwfast_allograph_descriptor_size(void);
/* The same for the faster contour method, as `hwfast extract --method contour` writes them. They
 * are also the first numbers of the allograph descriptor. */
hwfast_status hwfast_page_descriptor(const hwfast_page* page, float* descriptor, size_t capacity);
size_t hwfast_descriptor_size(void);
void hwfast_page_free(hwfast_page* page);

/* Boxes of the lines from the top, boxes of the words line by line, and each word's line. */
hwfast_status hwfast_page_layout(const hwfast_page* page, hwfast_layout** layout);
int32_t hwfast_layout_line_count(const hwfast_layout* layout);
int32_t hwfast_layout_word_count(const hwfast_layout* layout);
const int32_t* hwfast_layout_lines(const hwfast_layout* layout);
const int32_t* hwfast_layout_words(const hwfast_layout* layout);
const int32_t* hwfast_layout_word_lines(const hwfast_layout* layout);
void hwfast_layout_free(hwfast_layout* layout);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
