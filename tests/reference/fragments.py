"""Plain twins of the C++ behind the fragments method."""

import numpy as np
from scipy import ndimage

SPACINGS = (2, 4, 6, 9)


def cut_windows(ink, size):
    labels, _ = ndimage.label(ink, np.ones((3, 3)))
    windows = []
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        height, width = labels[box].shape
        own = np.pad(labels[box] == label, (0, size))
        for top in range(0, height, size):
            left = 0
            while left < width:
                if own[top : top + size, left].any():
                    windows.append(own[top : top + size, left : left + size])
                    left += size
                else:
                    left += 1
    return np.array(windows, bool).reshape(-1, size * size)


def count_patterns(windows, size):
    counts = np.zeros((len(SPACINGS), 256), int)
    around = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    for window in windows.reshape(-1, size, size):
        ink = np.pad(window, max(SPACINGS))
        rows, columns = np.nonzero(ink & ~ndimage.binary_erosion(ink))
        for own, far in zip(counts, SPACINGS, strict=True):
            bits = [ink[rows + far * dy, columns + far * dx] for dy, dx in around]
            np.add.at(own, 2 ** np.arange(8) @ np.array(bits), 1)
    return counts
