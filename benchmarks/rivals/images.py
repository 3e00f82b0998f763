"""The image kernels that no library has, written as well as we can on OpenCV and Numba.

Ink is a uint8 array of 0 and 255.
"""

import cv2
import numba
import numpy as np

BINOMIAL = np.float32([1, 6, 15, 20, 15, 6, 1])
SQUARE = np.ones((3, 3), np.uint8)


def padded(ink, reach=1):
    return cv2.copyMakeBorder(ink, reach, reach, reach, reach, cv2.BORDER_CONSTANT, value=0)


def medial_axis(ink):
    """Only where the axis is, which is less work than giving its distances."""
    distances = cv2.distanceTransform(ink, cv2.DIST_C, 3)
    return cv2.compare(distances, cv2.dilate(distances, SQUARE), cv2.CMP_GE) & ink


@numba.njit
def _median(counts):
    missing, length = (counts[1:].sum() + 1) // 2, 0
    while missing > 0:
        length += 1
        missing -= counts[length]
    return length


@numba.njit
def _median_gaps(labels):
    height, width = labels.shape
    widths, heights = np.zeros(width + 1, np.int32), np.zeros(height + 1, np.int32)
    label_above, row_above = np.zeros(width, np.int32), np.zeros(width, np.int32)
    for y in range(height):
        row, label_before, column_before = labels[y], 0, 0
        for x in range(width):
            label = row[x]
            if label != 0:
                if label == label_before and x - column_before > 1:
                    widths[x - column_before - 1] += 1
                if label == label_above[x] and y - row_above[x] > 1:
                    heights[y - row_above[x] - 1] += 1
                label_before, column_before, label_above[x], row_above[x] = label, x, label, y
    return _median(widths), _median(heights)


def loop_size(ink):
    return _median_gaps(cv2.connectedComponents(ink)[1])


@numba.njit
def _yokoi(sheet):
    """Free of branches and in bytes, so that LLVM turns it into vector code."""
    out = np.empty((sheet.shape[0] - 2, sheet.shape[1] - 2), np.uint8)
    for y in range(out.shape[0]):
        above, row, below, numbers = sheet[y], sheet[y + 1], sheet[y + 2], out[y]
        for x in range(out.shape[1]):
            n, e, s, w = above[x + 1], row[x + 2], below[x + 1], row[x]
            number = (~e & (above[x + 2] | n) & 1) + (~n & (above[x] | w) & 1)
            number += (~w & (below[x] | s) & 1) + (~s & (below[x + 2] | e) & 1)
            numbers[x] = number | (n & e & s & w & 5) | ~row[x + 1]
    return out


def connectivity_number(ink):
    return _yokoi(padded(ink)).view(np.int8)


@numba.njit
def _is_straight(window):
    n = x = y = xx = xy = yy = 0
    for row in range(9):
        for column in range(9):
            ink = window[row, column] & 1
            n, x, y = n + ink, x + ink * column, y + ink * row
            xx, xy, yy = xx + ink * column * column, xy + ink * row * column, yy + ink * row * row
    across, down = 5 * (n * xx - x * x) - 2 * n * n, 5 * (n * yy - y * y) - 2 * n * n
    return across <= 0 or across * down <= (5 * (n * xy - x * y)) ** 2


@numba.njit
def _sharp_turns(sheet, smooth, threshold):
    corners = np.zeros((sheet.shape[0] - 8, sheet.shape[1] - 8), np.bool_)
    for top in range(corners.shape[0]):
        ink, above, row, below = sheet[top + 4], smooth[top + 3], smooth[top + 4], smooth[top + 5]
        for left in range(corners.shape[1]):
            if not ink[left + 4]:
                continue
            nw, n, ne = above[left + 3], above[left + 4], above[left + 5]
            w, centre, e = row[left + 3], row[left + 4], row[left + 5]
            sw, s, se = below[left + 3], below[left + 4], below[left + 5]
            west, east = nw + 2 * w + sw, ne + 2 * e + se
            north, south = nw + 2 * n + ne, sw + 2 * s + se
            x, y, xy = east - west, south - north, nw - ne - sw + se
            xx, yy = (
                west + east - 2 * (n + 2 * centre + s),
                north + south - 2 * (w + 2 * centre + e),
            )
            slope, turn = float(x * x + y * y), 4.0 * (x * x * yy + y * y * xx - 2 * x * y * xy)
            if (4 * slope >= (n + e + s + w) ** 2) & (turn * turn > threshold**2 * slope**3):
                corners[top, left] = not _is_straight(sheet[top : top + 9, left : left + 9])
    return corners


def facet_corners(ink, threshold=0.9):
    sheet = padded(ink, 4)
    smooth = cv2.sepFilter2D(
        sheet & 1, cv2.CV_16S, BINOMIAL, BINOMIAL, borderType=cv2.BORDER_CONSTANT
    )
    return _sharp_turns(sheet, smooth, threshold)
