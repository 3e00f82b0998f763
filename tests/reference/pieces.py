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
    along, hashes = np.concatenate(along), np.vstack(hashes)
    strips = ((along - along.min()) * 256 / (np.ptp(along) + 1)).astype(int)
    counts, count = np.bincount(strips), round(len(along) / 528)
    piece_of_strip = (counts.cumsum() - counts / 2) * count // len(along)
    pieces = [hashes[piece_of_strip[strips] == piece] for piece in range(count)]
    return np.array([np.isin(np.arange(4096), piece) for piece in pieces])


def bands_differ(bands, correlations):
    count, others = len(bands), ~np.eye(len(bands), dtype=bool)
    shared = correlations[(bands == bands[:, None]) & others].mean()
    centring = np.eye(count) - 1 / count
    products = centring @ np.where(others, correlations, shared) @ centring / (1 - shared)
    is_right = np.arange(count) >= [np.flatnonzero(bands == band).mean() + 0.5 for band in bands]

    def scatter(sets):
        members = sets == np.unique(sets)[:, None]
        axes = members / np.sqrt(members.sum(axis=1, keepdims=True))
        return np.linalg.eigvalsh(axes @ products @ axes.T)[-1]

    return scatter(bands) > 0.0095 * count or scatter(2 * bands + is_right) > 0.2 + 0.011 * count
