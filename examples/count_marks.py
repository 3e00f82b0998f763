"""Counts the marks in each word of a scan, in a parallel Numba loop.

python count_marks.py SCAN
"""

import sys

import numba
import numpy as np
from numpy.typing import NDArray

import hwfast
from hwfast import capi


@numba.njit(nogil=True)
def count_marks(ink: NDArray[np.bool_]) -> int:
    """The number of components, or -1 on failure. Each row's pixels must lie side by side."""
    height, width = ink.shape
    bitmap, regions = np.zeros(1, np.uintp), np.zeros(1, np.uintp)  # places for two handles
    status = capi.hwfast_bitmap_pack(ink.ctypes, height, width, ink.strides[0], bitmap.ctypes)
    if status == capi.HWFAST_OK:
        status = capi.hwfast_components(bitmap[0], 8, regions.ctypes)
    count = capi.hwfast_regions_count(regions[0])
    capi.hwfast_regions_free(regions[0])
    capi.hwfast_bitmap_free(bitmap[0])
    return count if status == capi.HWFAST_OK else -1


@numba.njit(nogil=True, parallel=True)
def count_marks_by_box(ink: NDArray[np.bool_], boxes: NDArray[np.int32]) -> NDArray[np.int32]:
    counts = np.empty(len(boxes), np.int32)
    for index in numba.prange(len(boxes)):
        top, left, bottom, right = boxes[index]
        counts[index] = count_marks(ink[top:bottom, left:right])
    return counts


if __name__ == "__main__":
    page = hwfast.read_page(sys.argv[1])
    print(*count_marks_by_box(page.ink, page.words))
