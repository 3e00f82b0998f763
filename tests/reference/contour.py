"""The contour descriptor in plain NumPy, for contours at a given skew and scale."""

from itertools import product

import numpy as np

SHAPES = (2, 5, 0.12), (5, 6, 0.25)  # reach, turn bins, gentle turn
DIRECTIONS = 12


def resampled(contour, skew, scale):
    """Evenly spaced, smoothed points, as column + i row on the deskewed page at scale 1."""
    pixels = contour.points[:, 1] + 1j * contour.points[:, 0]
    pixels = np.append(pixels[: len(contour.codes)], pixels[0])
    along = np.append(0, np.cumsum(np.where(contour.codes % 2, 1372, 971) / 1024))
    count = int(along[-1] / (2.5 * scale) + 0.5)
    points = np.interp(np.linspace(0, along[-1], count, endpoint=False), along, pixels)
    points *= np.exp(-1j * np.arctan(skew)) / scale
    return (np.roll(points, 1) + 2 * points + np.roll(points, -1)) / 4


def count_shapes(points, reach, bins, gentle):
    counts = np.zeros((DIRECTIONS + 1, *[bins + 1] * 3))
    directions = np.angle(np.roll(points, -reach) - points) / (2 * np.pi) % 1
    turns = (np.roll(directions, -reach) - directions + 0.5) % 1 - 0.5
    turns = (0.5 + turns / (abs(turns) + gentle) * (0.5 + gentle)) * (bins - 1)
    places = np.array(
        [
            np.roll(directions, -2 * reach) * DIRECTIONS,
            *(np.roll(turns, -i * reach) for i in range(3)),
        ]
    )
    cells = np.minimum(places.astype(int), np.array(counts.shape)[:, None] - 2)
    for corner in product((0, 1), repeat=4):
        corners = cells + np.array(corner)[:, None]
        np.add.at(counts, tuple(corners), (1 - abs(places - corners)).prod(axis=0))
    counts[0] += counts[-1]
    return counts[:-1, :-1, :-1, :-1].ravel()


def embedding(contours, skew, scale):
    curves = [resampled(contour, skew, scale) for contour in contours if len(contour.codes)]
    blocks = [
        sum(
            count_shapes(points, *shape) for points in curves if len(points) >= max(5, 2 * shape[0])
        )
        for shape in SHAPES
    ]
    return np.sqrt(np.concatenate([block / block.mean() for block in blocks]) + 0.5)
