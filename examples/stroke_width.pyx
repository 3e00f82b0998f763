"""The mean width of the pen's strokes, measured without the GIL.

    CFLAGS="-I$(python -c 'import hwfast; print(hwfast.get_include())')" cythonize -i stroke_width.pyx
"""

from libc.stdint cimport int64_t, uint8_t

from hwfast cimport capi


def stroke_width(const uint8_t[:, ::1] grey):
    """The area of the ink over the length of its skeleton, in pixels."""
    cdef capi.hwfast_bitmap* ink = NULL
    cdef capi.hwfast_bitmap* skeleton = NULL
    cdef int64_t area = 0, length = 0
    cdef capi.hwfast_status status
    with nogil:
        status = (
            capi.hwfast_binarize(&grey[0, 0], grey.shape[0], grey.shape[1], grey.strides[0], &ink)
            or capi.hwfast_thin(ink, &skeleton)
            or capi.hwfast_bitmap_count(ink, &area)
            or capi.hwfast_bitmap_count(skeleton, &length)
        )
        capi.hwfast_bitmap_free(skeleton)
        capi.hwfast_bitmap_free(ink)
    if status != capi.HWFAST_OK:
        raise ValueError(capi.hwfast_last_error().decode())
    return <double>area / length if length else 0.0
