"""Gives embeddings coordinates on a few hundred stored axes, whose dot products are cosines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hwfast.matching.embeddings import Block, Indices, Model, Vectors, dot_rows, unit

_MOST_AXES = 768


@dataclass(frozen=True)
class Standardisation:
    """Centres embeddings, and gives each of their blocks a fixed length.

    So neither a page that lies far out, nor a block that is noisy on a short text, outweighs the
    rest. With no blocks it only centres.
    """

    centre: Vectors
    ends: Indices
    lengths: Vectors

    @classmethod
    def of(cls, centre: Vectors, blocks: Sequence[Block]) -> Self:
        sizes, weights, _ = zip(*blocks or [Block(len(centre), 1)], strict=True)
        return cls(centre, np.cumsum(sizes), unit(np.array(weights, np.float32)))

    @classmethod
    def from_arrays(cls, arrays: Model) -> Self:
        ends = arrays.get("block_ends", np.empty(0, np.intp))
        return cls(arrays["centre"], ends, arrays.get("block_lengths", np.empty(0, np.float32)))

    def arrays(self) -> Model:
        return {"centre": self.centre, "block_ends": self.ends, "block_lengths": self.lengths}

    def __call__(self, vectors: Vectors) -> Vectors:
        centred = vectors - self.centre
        for block, gain in zip(
            np.split(centred, self.ends, axis=1), self._gains(centred), strict=False
        ):
            block *= gain[:, None]
        return centred

    def gains(self, centred: Vectors) -> Vectors:
        """The factor by which each value of these centred embeddings is multiplied."""
        return np.repeat(np.transpose(self._gains(centred)), np.diff(self.ends, prepend=0), axis=1)

    def _gains(self, centred: Vectors) -> list[Vectors]:
        blocks = zip(np.split(centred, self.ends, axis=1)[:-1], self.lengths, strict=True)
        return [length / np.sqrt(np.maximum(dot_rows(x, x), 1e-12)) for x, length in blocks]


def principal_axes(filters: Vectors, rows: Vectors) -> Model:
    """Axes that keep the whitened inner products with these rows, in a storable form.

    `filters` are the rows times the inverse of the scatter.
    """
    strengths, mixes = np.linalg.eigh((filters @ rows.T).astype(np.float64))
    kept = np.flatnonzero(strengths > max(1e-4 * strengths[-1], 1e-9))[-_MOST_AXES:]
    axes = (mixes[:, kept] / np.sqrt(strengths[kept])).T.astype(np.float32) @ filters
    steps = np.abs(axes).max(axis=1, initial=1e-12) / np.float32(127)
    rounded = np.rint(axes / steps[:, None]).astype(np.int8)
    scatter = np.array(max(np.vdot(rows, rows), 1e-9), np.float32)
    return {"axes": rounded, "steps": steps, "scatter": scatter}


class Projection:
    """Made from a centre, blocks if there are any, and what `principal_axes` gave."""

    def __init__(self, arrays: Model) -> None:
        self.standardise = Standardisation.from_arrays(arrays)
        self.axes: Vectors = arrays["axes"] * arrays["steps"][:, None]
        self._scatter = arrays["scatter"]

    def __call__(self, vectors: Vectors) -> Vectors:
        centred = self.standardise(vectors)
        places = centred @ self.axes.T
        # Two writers span one axis, on which every cosine would be 1 or -1. Counting a page's
        # whole distance from the centre as one more axis keeps small galleries modest.
        squares = dot_rows(places, places) + dot_rows(centred, centred) / self._scatter
        scaled: Vectors = places / np.sqrt(np.maximum(squares, 1e-24))[:, None]
        return scaled
