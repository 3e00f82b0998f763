"""Shares a score out among the points of the writing.

A window's embedding holds, for each letter part p, f[p] * sum(a[k, p] * (c[k] - m[p])) over the
keys k, where c is a key's shape, a its share in the part, m the part's centre and f a damping
factor. A score weighs the embedding's distance from the gallery's centre, so each key has an
exact term in it. The centre of a part is charged to the keys by their shares in that part.
"""

from dataclasses import dataclass, field

import numpy as np

from hwfast._core.allograph import AXES, PARTS, ROOT_UNIT, part_centres
from hwfast.explanation.samples import Sample
from hwfast.matching.embeddings import Vectors, dot_rows
from hwfast.matching.linear import LinearScore
from hwfast.methods.allograph import Allograph


@dataclass(frozen=True, eq=False)
class Shares:
    """What a score is made of: `score` is `values.sum() + texture + size_and_pen + rest`."""

    score: float
    points: Vectors = field(repr=False)
    """A (row, column) in the scan's pixels for each point on the edge of the ink."""
    values: Vectors = field(repr=False)
    """What the shape round each point added to the score, or took from it."""
    texture: float
    """What the texture of the whole writing added. It has no place on the page."""
    size_and_pen: float
    """What the size of the writing and the width of the pen added. Nor have these."""
    rest: float
    """What came of letter parts that the page lacks altogether, and of rounding."""


def share_out(linear: LinearScore, sample: Sample) -> Shares:
    """`linear` is of the allograph method, whose blocks are texture, windows, size and pen."""
    cuts = np.cumsum([block.size for block in Allograph.blocks[:-1]])
    vectors, centres, weights = (
        np.reshape(np.split(whole, cuts)[1:-1], (-1, PARTS, AXES))
        for whole in (linear.vector, linear.centre, linear.weights)
    )
    values, rest = np.zeros(len(sample.keys), np.float32), 0.0
    for window, (shapes, shares) in enumerate(sample.shapes):
        vector, weight = vectors[window], weights[window]
        means, masses = part_centres(window) * np.float32(ROOT_UNIT), shares.sum(axis=0)
        sums = shares.T @ shapes - masses[:, None] * means
        factors = dot_rows(vector, sums) / np.maximum(dot_rows(sums, sums), 1e-20)
        charges = dot_rows(weight, centres[window])
        terms = factors * (shapes @ weight.T - dot_rows(weight, means))
        values += dot_rows(shares, terms - charges / np.where(masses > 0, masses, 1))
        rest += np.vdot(weight, vector - factors[:, None] * sums) - charges[masses == 0].sum()
    texture, *_, size_and_pen = np.split(linear.weights * (linear.vector - linear.centre), cuts)
    points = sample.page.points_in_scan(sample.keys - np.float32(0.5))
    return Shares(
        linear.score, points, values, float(texture.sum()), float(size_and_pen.sum()), float(rest)
    )
