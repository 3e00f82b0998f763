"""The pieces of a line, and the shapes in them, in plain NumPy."""

import numpy as np

from tests.reference.contour import DIRECTIONS, resampled

SHAPES = (2, 7, 0.12), (5, 8, 0.25)  # reach, turn bins, gentle turn


def nearest_bins(points, reach, bins, gentle):
    directions = np.angle(np.roll(points, -reach) - points) / (2 * np.pi) % 1
    turns = (np.roll(directions, -reach) - directions + 0.5) % 1 - 0.5
    turns = np.rint((0.5 + 0.999 * turns / (abs(turns) + gentle) * (0.5 + gentle)) * (bins - 1))
    number = np.rint(np.roll(directions, -2 * reach) * DIRECTIONS) % DIRECTIONS
    for turn in range(3):
        number = number * bins + np.roll(turns, -turn * reach)
    return number.astype(np.int64)


def shapes_present(contours, skew, scale):
    """A row of 4,096 truth values for each piece of a single line of writing."""
    along, hashes = [], []
    for contour in contours:
        if len(contour.codes) and len(points := resampled(contour, skew, scale)) >= 5:
            along.append(np.roll(points.real, -1))
            bins = [
                2 * nearest_bins(np.roll(points, -1), *shape) + n for n, shape in enumerate(SHAPES)
            ]
            hashes.append(np.transpose(bins) * 2654435769 % 2**32 >> 20)
    along = np.concatenate(along)
    in_order = np.vstack(hashes)[np.argsort((along - along.min()) // 4, kind="stable")]
    pieces = np.array_split(in_order, round(len(in_order) / 528))
    return np.array([np.isin(np.arange(4096), piece) for piece in pieces])
