"""The fragments method on OpenCV, scikit-image, NumPy and scikit-learn.

It does not clean the page and counts no patterns, so it does less than hwfast's.
"""

import cv2
import numpy as np
from skimage.morphology import skeletonize
from sklearn.cluster import KMeans

from benchmarks.rivals.learning import standard_rows
from benchmarks.rivals.words import ORDINARY_LOOP, _sharpest_slope, _turned

ITERATIONS = 20


def describe_pixels(grey, standard, size=30):
    _, ink = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    return cut_windows(standardise(ink) if standard else ink, size)


def standardise(ink):
    """Level the writing and bring it to one size, both judged from a sample, and to one pen."""
    columns, rows = 4 * cv2.findNonZero(ink[::4, ::4]).reshape(-1, 2).T
    slope = _sharpest_slope(columns, rows, np.linspace(-0.2, 0.2, 41))
    gaps = np.diff(np.flatnonzero(ink[::8]))
    loop = np.median(gaps[(gaps > 1) & (gaps < ink.shape[1] / 40)])
    skeleton = skeletonize(_turned(ink, slope, ORDINARY_LOOP / loop) > 0)
    return cv2.dilate(skeleton.view(np.uint8), np.ones((5, 5), np.uint8))


def cut_windows(ink, size):
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink, connectivity=8)
    windows = []
    for label, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
        own = np.zeros((-(-height // size) * size, width + size), bool)
        own[:height, :width] = labels[top : top + height, left : left + width] == label
        bands = own.reshape(-1, size, width + size)
        for band, inked in zip(bands, bands.any(axis=1), strict=True):
            columns = inked.tobytes()
            start = columns.find(1)
            while start >= 0:
                windows.append(band[:, start : start + size])
                start = columns.find(1, start + size)
    return np.array(windows).reshape(len(windows), -1)


def find_shapes(windows, count=50):
    # Random starts cost scikit-learn far less than k-means++ does.
    model = KMeans(
        min(count, len(windows)), init="random", n_init=1, max_iter=ITERATIONS, random_state=0
    )
    return standard_rows(model.fit(windows.astype(np.float32)).cluster_centers_ >= 0.5)


def score(known, writers, queries):
    """(queries, writers): the mean, over a query's shapes, of the best correlation."""
    shapes = [
        find_shapes(np.concatenate([known[i] for i in np.flatnonzero(writers == writer)]))
        for writer in range(writers.max() + 1)
    ]
    starts = np.cumsum([0, *map(len, shapes[:-1])])
    theirs = np.concatenate(shapes).T
    best = (np.maximum.reduceat(find_shapes(query) @ theirs, starts, axis=1) for query in queries)
    return np.array([matches.mean(axis=0) for matches in best])
