# hwfast.h for Cython, which documents each function. Compile with hwfast.get_include() among the
# include folders. The functions are fetched from hwfast.capi when your module is imported.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

cdef extern from "hwfast.h":
    ctypedef int hwfast_status

    enum:
        HWFAST_VERSION
        HWFAST_OK
        HWFAST_INVALID_ARGUMENT
        HWFAST_BUFFER_TOO_SMALL
        HWFAST_OUT_OF_MEMORY
        HWFAST_BLANK_PAGE
        HWFAST_INTERNAL_ERROR
        HWFAST_EUCLIDEAN
        HWFAST_CHESSBOARD
        HWFAST_CITYBLOCK

    ctypedef struct hwfast_bitmap
    ctypedef struct hwfast_regions
    ctypedef struct hwfast_borders
    ctypedef struct hwfast_page
    ctypedef struct hwfast_layout

cdef int32_t hwfast_version() noexcept nogil
cdef const char* hwfast_last_error() noexcept nogil
cdef hwfast_status hwfast_bitmap_pack(
    const uint8_t* pixels, int32_t height, int32_t width, ptrdiff_t stride, hwfast_bitmap** ink
) noexcept nogil
cdef hwfast_status hwfast_bitmap_unpack(
    const hwfast_bitmap* ink, uint8_t* pixels, size_t capacity
) noexcept nogil
cdef int32_t hwfast_bitmap_height(const hwfast_bitmap* ink) noexcept nogil
cdef int32_t hwfast_bitmap_width(const hwfast_bitmap* ink) noexcept nogil
cdef hwfast_status hwfast_bitmap_count(const hwfast_bitmap* ink, int64_t* count) noexcept nogil
cdef void hwfast_bitmap_free(hwfast_bitmap* ink) noexcept nogil
cdef hwfast_status hwfast_otsu_threshold(
    const uint8_t* grey, int32_t height, int32_t width, ptrdiff_t stride, int32_t* level
) noexcept nogil
cdef hwfast_status hwfast_binarize(
    const uint8_t* grey, int32_t height, int32_t width, ptrdiff_t stride, hwfast_bitmap** ink
) noexcept nogil
cdef hwfast_status hwfast_erode(
    const hwfast_bitmap* ink, int32_t height, int32_t width, hwfast_bitmap** result
) noexcept nogil
cdef hwfast_status hwfast_dilate(
    const hwfast_bitmap* ink, int32_t height, int32_t width, hwfast_bitmap** result
) noexcept nogil
cdef hwfast_status hwfast_opening(
    const hwfast_bitmap* ink, int32_t height, int32_t width, hwfast_bitmap** result
) noexcept nogil
cdef hwfast_status hwfast_closing(
    const hwfast_bitmap* ink, int32_t height, int32_t width, hwfast_bitmap** result
) noexcept nogil
cdef hwfast_status hwfast_zhang_suen(
    const hwfast_bitmap* ink, hwfast_bitmap** result
) noexcept nogil
cdef hwfast_status hwfast_thin(const hwfast_bitmap* ink, hwfast_bitmap** result) noexcept nogil
cdef hwfast_status hwfast_facet_corners(
    const hwfast_bitmap* ink, double threshold, hwfast_bitmap** result
) noexcept nogil
cdef hwfast_status hwfast_loop_size(
    const hwfast_bitmap* ink, int32_t* width, int32_t* height
) noexcept nogil
cdef hwfast_status hwfast_distance_transform(
    const hwfast_bitmap* ink, int metric, float* distances, size_t capacity
) noexcept nogil
cdef hwfast_status hwfast_medial_axis(
    const hwfast_bitmap* ink, int metric, int32_t* distances, size_t capacity
) noexcept nogil
cdef hwfast_status hwfast_connectivity_number(
    const hwfast_bitmap* ink, int connectivity, int8_t* numbers, size_t capacity
) noexcept nogil
cdef hwfast_status hwfast_label(
    const hwfast_bitmap* ink, int connectivity, int32_t* labels, size_t capacity, int32_t* count
) noexcept nogil
cdef hwfast_status hwfast_components(
    const hwfast_bitmap* ink, int connectivity, hwfast_regions** regions
) noexcept nogil
cdef int32_t hwfast_regions_count(const hwfast_regions* regions) noexcept nogil
cdef const int32_t* hwfast_regions_boxes(const hwfast_regions* regions) noexcept nogil
cdef const int64_t* hwfast_regions_areas(const hwfast_regions* regions) noexcept nogil
cdef const double* hwfast_regions_centroids(const hwfast_regions* regions) noexcept nogil
cdef void hwfast_regions_free(hwfast_regions* regions) noexcept nogil
cdef hwfast_status hwfast_contours(
    const hwfast_bitmap* ink, hwfast_borders** contours
) noexcept nogil
cdef int32_t hwfast_borders_count(const hwfast_borders* contours) noexcept nogil
cdef const int32_t* hwfast_borders_starts(const hwfast_borders* contours) noexcept nogil
cdef const uint8_t* hwfast_borders_is_hole(const hwfast_borders* contours) noexcept nogil
cdef const int64_t* hwfast_borders_offsets(const hwfast_borders* contours) noexcept nogil
cdef const uint8_t* hwfast_borders_codes(const hwfast_borders* contours) noexcept nogil
cdef void hwfast_borders_free(hwfast_borders* contours) noexcept nogil
cdef hwfast_status hwfast_nearest_prototypes(
    const float* samples, int32_t sample_count, const float* prototypes, int32_t prototype_count,
    int32_t columns, int64_t* indices, double* squared_distances
) noexcept nogil
cdef hwfast_status hwfast_lvq_epoch(
    const float* samples, const int64_t* labels, int32_t sample_count, float* prototypes,
    const int64_t* prototype_labels, int32_t prototype_count, int32_t columns, double learning_rate,
    double final_rate
) noexcept nogil
cdef hwfast_status hwfast_kmeans(
    const float* samples, int32_t sample_count, int32_t columns, int32_t k, uint64_t seed,
    int32_t max_iterations, float* centres, int64_t* assignment
) noexcept nogil
cdef hwfast_status hwfast_kmeans_from(
    const float* samples, int32_t sample_count, int32_t columns, int32_t k, int32_t max_iterations,
    float* centres, int64_t* assignment
) noexcept nogil
cdef hwfast_status hwfast_binary_correlation(
    const hwfast_bitmap* a, const hwfast_bitmap* b, float* scores, size_t capacity
) noexcept nogil
cdef hwfast_status hwfast_best_correlation(
    const hwfast_bitmap* a, const hwfast_bitmap* b, float* scores, int64_t* indices, size_t capacity
) noexcept nogil
cdef hwfast_status hwfast_clean(
    const uint8_t* grey, int32_t height, int32_t width, ptrdiff_t stride, hwfast_page** page
) noexcept nogil
cdef int hwfast_page_is_blank(const hwfast_page* page) noexcept nogil
cdef hwfast_status hwfast_page_ink(const hwfast_page* page, hwfast_bitmap** ink) noexcept nogil
cdef hwfast_status hwfast_page_allograph_descriptor(
    const hwfast_page* page, float* descriptor, size_t capacity
) noexcept nogil
cdef size_t hwfast_allograph_descriptor_size() noexcept nogil
cdef hwfast_status hwfast_page_descriptor(
    const hwfast_page* page, float* descriptor, size_t capacity
) noexcept nogil
cdef size_t hwfast_descriptor_size() noexcept nogil
cdef void hwfast_page_free(hwfast_page* page) noexcept nogil
cdef hwfast_status hwfast_page_layout(
    const hwfast_page* page, hwfast_layout** layout
) noexcept nogil
cdef int32_t hwfast_layout_line_count(const hwfast_layout* layout) noexcept nogil
cdef int32_t hwfast_layout_word_count(const hwfast_layout* layout) noexcept nogil
cdef const int32_t* hwfast_layout_lines(const hwfast_layout* layout) noexcept nogil
cdef const int32_t* hwfast_layout_words(const hwfast_layout* layout) noexcept nogil
cdef const int32_t* hwfast_layout_word_lines(const hwfast_layout* layout) noexcept nogil
cdef void hwfast_layout_free(hwfast_layout* layout) noexcept nogil
