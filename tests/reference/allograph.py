"""The allograph descriptor in plain NumPy: dense grids, doubles, and no rounding between steps.

An edgel is a row, a column, and a direction as a fraction of a circle.
"""

import json
import re
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

CODEBOOK = Path(__file__).parents[2] / "src/cpp/handwriting/features/codebook.inc"
WINDOWS = (3, 7, 0.4), (4, 13, 0.7)  # cells a side, pixels a cell, reach
PARTS, AXES, DIRECTIONS, UNIT, MARGIN = 64, 48, 8, 4096, 48


@cache
def read_codebook():
    """For each window the mean, the negated axes and the centres, as they are stored."""
    text = CODEBOOK.read_text().partition("\n")[2].translate(str.maketrans("{}", "[]"))
    return [
        (np.array(mean), np.reshape(axes, (AXES, -1)), np.reshape(centres, (PARTS, AXES)))
        for mean, axes, centres in json.loads(re.sub(r",\s*]", "]", f"[{text}]"))
    ]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def believed_scale(scale, letters):
    return scale / np.clip(1 + (scale - 1) / (1 + (letters / 3) ** 2), 1 / 1.4, 1.4)


def closed(contour):
    """Its pixels as column + i row, with the first again at the end."""
    pixels = contour.points[:, 1] + 1j * contour.points[:, 0]
    return np.append(pixels[: len(contour.codes)], pixels[0])


def pen_width(contours):
    twice_area = sum((p[:-1].conj() * p[1:]).imag.sum() for p in map(closed, contours))
    length = sum(np.where(contour.codes % 2, 1.340, 0.948).sum() for contour in contours)
    return abs(twice_area) / max(length, 1)


def resampled(contour, skew, scale):
    along = np.append(0, np.cumsum(np.where(contour.codes % 2, 1372, 971) / 1024))
    count = int(along[-1] / (2.5 * scale) + 0.5)
    points = np.interp(np.linspace(0, along[-1], count, endpoint=False), along, closed(contour))
    return points * np.exp(-1j * np.arctan(skew)) / scale


def find_slant(tangents):
    some, slant = tangents[:: 1 + len(tangents) // 3000], 0
    for _ in range(4):
        y, x = some.imag, some.real + slant * some.imag
        weights = (y**2 / (x**2 + y**2 + 1e-9)) ** 3 * y
        slant = np.clip(slant - 1.5 * (weights @ x) / (weights @ y + 1e-9), -1.5, 1.5)
    return slant


def outline(contours, skew, scale):
    """The edgels and the slant, at a scale that is already believed."""
    curves = [resampled(contour, skew, scale) for contour in contours]
    curves = [points for points in curves if len(points) >= 4]
    tangents = np.concatenate([np.roll(points, -1) - np.roll(points, 1) for points in curves])
    slant = find_slant(tangents)
    inward = (pen_width(contours) / scale - 3) / 2
    points = np.concatenate(curves) - 1j * inward * tangents / (abs(tangents) + 1e-3)
    points, tangents = (z + 0.75 * slant * z.imag for z in (points, tangents))
    places = np.column_stack([points.imag, points.real])
    directions = np.angle(tangents) / (2 * np.pi) % 1
    return np.column_stack([places - places.min(axis=0) + MARGIN, directions]), slant


def choose_keys(edgels):
    count = min(int(np.float32(len(edgels)) / np.float32(1.6)), 3000)
    keys = edgels[np.arange(count) * len(edgels) // count]
    return keys[np.argsort(keys[:, 0].astype(int), kind="stable")]


def histograms(edgels, window):
    """A unit vector for each key."""
    cells, cell, _ = WINDOWS[window]
    # In the edgels' own precision, since a key's node is found by rounding.
    density = np.array([2 / cell, 2 / cell, DIRECTIONS], edgels.dtype)
    places = edgels * density
    grid = np.zeros((*places[:, :2].max(axis=0).astype(int) + cells + 2, DIRECTIONS))
    for corner in product((0, 1), repeat=3):
        nodes = places.astype(int) + corner
        weights = (1 - abs(places - nodes)).prod(axis=1)
        np.add.at(grid, (nodes[:, 0], nodes[:, 1], nodes[:, 2] % DIRECTIONS), weights)

    rows, columns, _ = (choose_keys(edgels) * density + 0.5).astype(int).T[..., None, None]
    offsets = np.arange(-cells, cells + 1)
    patches = grid[rows + offsets[:, None], columns + offsets]
    tents = np.maximum(0, 2 - abs(offsets - offsets[1::2, None]))
    bins = np.einsum("iy,jx,kyxd->kijd", tents, tents, patches, optimize=True)
    return unit(np.sqrt(bins.reshape(len(bins), -1)))


def sort_shapes(roots, window):
    """Each shape's coordinates, and its share in each part."""
    mean, axes, centres = read_codebook()[window]
    coordinates = unit((mean / UNIT - roots) @ axes.T)
    squares = ((centres / UNIT) ** 2).sum(axis=1) - 2 * coordinates @ centres.T / UNIT
    reach = WINDOWS[window][2]
    weights = np.maximum(0, reach + squares.min(axis=1, keepdims=True) - squares) ** 4
    return coordinates, weights / weights.sum(axis=1, keepdims=True)


def vlad(coordinates, shares, window):
    centres = read_codebook()[window][2] / UNIT
    sums = shares.T @ coordinates - shares.sum(axis=0)[:, None] * centres
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return unit((sums / (lengths + 0.1 * lengths.mean()) ** 0.75).ravel())


def describe_window(edgels, window):
    """The values, and the three split-half differences."""
    coordinates, shares = sort_shapes(histograms(edgels, window), window)
    columns = choose_keys(edgels)[:, 1]
    quarter = np.digitize(columns, np.sort(columns)[len(columns) * np.arange(1, 4) // 4])

    def of(*quarters):
        own = np.isin(quarter, quarters)
        return vlad(coordinates[own], shares[own], window)

    return of(0, 1, 2, 3), np.array([of(0, 1) - of(2, 3), of(0) - of(1), of(2) - of(3)]) / 2


def in_two_bits(difference):
    """Four evenly spaced levels, which keep its length."""
    edge = np.sqrt(np.mean(difference**2))
    levels = np.digitize(difference, [-edge, 0, edge], right=True) - 1.5
    return unit(levels) * np.linalg.norm(difference)


def size_and_pen(scale, pen):
    """From 0 to 1."""

    def bump(value, least, step):
        place = np.clip(np.log(value / least) / step, 0, 15)
        return np.maximum(0, 1 - ((np.arange(16) - place) / 3) ** 2) ** 4

    return np.outer(bump(scale, 0.2, 0.3), bump(pen + 1, 1.3, 0.2)).ravel()
