"""Finds the spots that moved a score most, and the known writer's nearest forms to each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from hwfast._core.allograph import WINDOWS
from hwfast.explanation.samples import Cutting, Sample
from hwfast.matching.embeddings import Vectors, unit
from hwfast.matching.search import best_first

SPOT = max(cells * cell for cells, cell in WINDOWS)
"""The side of a spot in the outline's pixels: that of the largest window, about a letter."""
CUTTING_IN_SPOTS = np.array([1.7, 2.0])
"""A cutting's height and width. The spot is in its middle."""

_MOST_FORMS, _MOST_INSTANCES = 4, 4
_CUTTING_WIDTH = 120  # pixels
_NEAREST_SHAPES = 24  # on each known page, to each key of a spot
_MOST_KEYS_OF_A_SPOT = 8
_CELLS_A_SPOT = 13
_LEAST_FILLED, _MOST_FILLED = 0.7, 1.8  # of the keys in the page's usual spot; chosen by eye
_LEAST_APART = 0.75  # in spots, between known instances


@dataclass(frozen=True)
class Form:
    """A letter or a join of the page in question, beside the nearest in the known writing."""

    share: float
    """What the points in its spot added to the score, or took from it."""
    questioned: Cutting
    known: tuple[Cutting, ...]
    """The most alike first."""


def telling_forms(
    questioned: Sample, values: Vectors, known: Sequence[Sample]
) -> tuple[tuple[Form, ...], tuple[Form, ...]]:
    """Those that raised the score most, and those that lowered it most. No two spots overlap."""
    own = _Writing(questioned)
    others = [one for one in map(_Writing, known) if one.in_text.any()]
    spots = sorted(_telling_spots(own, values), key=lambda spot: -abs(spot[1]))
    searches = [_nearest_forms(own, key, others) for key, _ in spots]
    # They take turns, so that no form's fourth instance is the one that another needed first.
    turns = [[next(search, None) for search in searches] for _ in range(_MOST_INSTANCES)]
    forms = [
        Form(share, own.cut(own.keys[key]), tuple(filter(None, instances)))
        for (key, share), *instances in zip(spots, *turns, strict=True)
    ]
    return tuple(f for f in forms if f.share > 0), tuple(f for f in forms if f.share < 0)


class _Writing:
    """A sample, with places counted in spots, so that writing of any size can be compared."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._side = SPOT * sample.outline.scale
        self.keys: Vectors = sample.keys / np.float32(self._side)
        self.shapes = unit(np.hstack([shapes for shapes, _ in sample.shapes]))
        self.in_text = np.zeros(len(self.keys), np.bool_)
        for words in sample.text_lines:
            self.in_text |= sample.keys_in(words)
        self.shown = np.empty((0, 2), np.float32)
        ink = Image.fromarray(sample.ink.view(np.uint8) * np.uint8(255))
        width, height = (max(round(side / self._side * _CELLS_A_SPOT), 1) for side in ink.size)
        small = ink.resize((width, height), Image.Resampling.BOX, reducing_gap=1)
        self._density = np.asarray(small.filter(ImageFilter.GaussianBlur(0.8)))

    def patches(self, places: Vectors) -> Vectors:
        """The blurred ink round each place, so that dot products are correlations."""
        steps = np.arange(-_CELLS_A_SPOT // 2, _CELLS_A_SPOT // 2 + 2)
        rows, columns = (
            np.clip(np.floor(along * _CELLS_A_SPOT).astype(np.intp)[:, None] + steps, 0, size - 1)
            for along, size in zip(places.T, self._density.shape, strict=True)
        )
        patches = self._density[rows[:, :, None], columns[:, None]].reshape(len(places), -1)
        roots = np.sqrt(patches, dtype=np.float32)
        return unit(roots - roots.mean(axis=1, keepdims=True))

    def cut(self, place: Vectors) -> Cutting:
        sample = self._sample
        middle = sample.page.points_in_scan(place * np.float32(self._side) - np.float32(0.5)) + 0.5
        size = CUTTING_IN_SPOTS * self._side * sample.magnification
        half = (size[::-1] if sample.page.turn % 180 else size) / 2
        top, left, bottom, right = np.rint([*middle - half, *middle + half]).astype(int).tolist()
        return sample.cut((top, left, bottom, right), _CUTTING_WIDTH / size[1])


def _within(places: Vectors, middle: Vectors, reach: float) -> NDArray[np.bool_]:
    return np.asarray((np.abs(places - middle) < reach).all(axis=-1))


def _telling_spots(own: _Writing, values: Vectors) -> Iterator[tuple[int, float]]:
    """The key at the middle of each spot, and the sum of the values in it."""
    if not own.in_text.any():
        return
    terms = np.column_stack([values, np.ones_like(values), own.keys])
    sums, counts, *moments = _sums_in_spots(own.keys, terms).T
    # A spot must hold a letter or a join in its middle, not a dot, a stroke's tip or a stamp.
    offsets = np.abs(np.transpose(moments / counts) - own.keys).max(axis=1)
    is_free = own.in_text & (offsets <= np.median(offsets))
    filled = counts / np.median(counts)
    is_free &= (filled >= _LEAST_FILLED) & (filled <= _MOST_FILLED)
    for _ in range(_MOST_FORMS):
        # Both kinds take turns, since one word has room for few spots.
        for sign in (1, -1) if values.sum() > 0 else (-1, 1):
            strengths = sign * sums * is_free
            if strengths.max(initial=0) > 0:
                key = int(strengths.argmax())
                is_free &= ~_within(own.keys, own.keys[key], 1)
                yield key, float(sums[key])


def _sums_in_spots(keys: Vectors, values: Vectors) -> Vectors:
    order = keys[:, 0].argsort()
    rows, columns = np.ascontiguousarray(keys[order].T)
    sums = np.empty_like(values)
    for start in range(0, len(keys), 64):  # each band of keys meets only those near it
        band = slice(start, start + 64)
        near = slice(*rows.searchsorted([rows[start] - 1, rows[band][-1] + 1]))
        is_inside = np.abs(rows[band, None] - rows[near]) < 0.5
        is_inside &= np.abs(columns[band, None] - columns[near]) < 0.5
        sums[order[band]] = is_inside @ values[order[near]]
    return sums


def _nearest_forms(own: _Writing, key: int, others: Sequence[_Writing]) -> Iterator[Cutting]:
    """Each key of the spot proposes its nearest shapes, and the ink round them has a say.

    A page has only a few keys to a letter, so shapes alone would seldom align two letters.
    """
    distances = np.abs(own.keys - own.keys[key]).max(axis=1)
    near = best_first(-distances, _MOST_KEYS_OF_A_SPOT)
    near = near[distances[near] < 0.5]
    patch = own.patches(own.keys[[key]])[0]
    proposals: list[tuple[float, _Writing, Vectors]] = []
    for other in others:
        places, similarities = _propose(own.shapes[near], own.keys[near] - own.keys[key], other)
        likeness = similarities + other.patches(places) @ patch
        proposals += zip(likeness.tolist(), repeat(other), places)
    for _, other, place in sorted(proposals, key=lambda proposal: -proposal[0]):
        if not _within(other.shown, place, _LEAST_APART).any():
            other.shown = np.vstack([other.shown, place])
            yield other.cut(place)


def _propose(shapes: Vectors, offsets: Vectors, other: _Writing) -> tuple[Vectors, Vectors]:
    """Where the spot's middle would lie for each like shape, and how like that shape is."""
    similarities = np.where(other.in_text, shapes @ other.shapes.T, -np.inf)
    count = min(_NEAREST_SHAPES, int(other.in_text.sum()))
    nearest = np.argpartition(-similarities, count - 1, axis=1)[:, :count]
    places = other.keys[nearest] - offsets[:, None]
    return places.reshape(-1, 2), np.take_along_axis(similarities, nearest, 1).ravel()
