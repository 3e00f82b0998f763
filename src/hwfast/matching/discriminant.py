"""The axes along which the enrolled writers differ: regularised linear discriminant analysis.

Every page adds a row to the scatter, so time is linear in the pages and memory is bounded. The
constants were tuned on every second writer of IAM, KHATT, AHAWP and CEDAR's "and".
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.matching.embeddings import (
    Indices,
    LazyEmbeddings,
    Model,
    Vectors,
    at_intervals,
    stratified_sample,
    sums_by_group,
)
from hwfast.matching.projection import Standardisation, principal_axes

# The pages that give the centre and the split-half differences. More add nothing to the one, and
# a larger gallery's own pages show better than the other how a hand varies.
_MOST_SAMPLED_PAGES = 512
# The axes are the strongest of those that so many writers' means span.
_MOST_SPANNING_WRITERS = 2048
# In mean squared lengths of a row of the scatter.
_RIDGE = 0.25
# How far the ways in which many hands differ together are played down, beside those in which one
# hand varies.
_WEIGHT_OF_WRITERS = 0.2
# A row costs the square of a block's width, so wider blocks are cut.
_WIDEST_BLOCK = 3072


class Scatter:
    """The sum of the outer products of rows, which come in blocks of columns.

    While the rows are few it keeps them, and solves by their Gram matrix. Beyond that it keeps the
    products within each block alone, at a quarter of the cost and under a point of accuracy.
    """

    def __init__(self, block_ends: Indices) -> None:
        self._cuts = [
            start + (end - start) * piece // pieces
            for start, end in pairwise([0, *block_ends])
            for pieces in [math.ceil((end - start) / _WIDEST_BLOCK)]
            for piece in range(pieces)
        ][1:]
        self._most_rows = 0.7 * np.diff(block_ends, prepend=0).max()
        self._rows = [np.empty((0, block_ends[-1]), np.float32)]
        self._products: list[Vectors] = []
        self._count, self._trace = 0, 0.0

    def add(self, rows: Vectors) -> None:
        self._count += len(rows)
        self._trace += float(np.vdot(rows, rows))
        self._rows.append(rows)
        if sum(map(len, self._rows)) > self._most_rows:
            self._fold()

    def filters(self, vectors: Vectors, ridge: float) -> Vectors:
        """Multiply each vector by the inverse of the scatter plus a ridge.

        The ridge counts mean squared lengths of a row, so it yields as the rows grow in number.
        """
        ridge *= max(self._trace / self._count, 1e-9)
        if self._products:
            self._fold()
            blocks = zip(self._products, np.hsplit(vectors, self._cuts), strict=True)
            return np.hstack([_solve_upper(products, ridge, block) for products, block in blocks])
        rows = np.concatenate(self._rows)
        gram = rows @ rows.T + ridge * np.eye(len(rows))
        explained: Vectors = np.linalg.solve(gram, rows @ vectors.T).T.astype(np.float32) @ rows
        return (vectors - explained) / np.float32(ridge)

    def _fold(self) -> None:
        """Move the rows into the products, of which only the upper triangles are filled."""
        syrk = _scipy_linalg().blas.ssyrk
        pieces = zip(*(np.hsplit(rows, self._cuts) for rows in self._rows), strict=True)
        for index, block in enumerate(map(np.concatenate, pieces)):
            if index == len(self._products):
                self._products.append(syrk(1, block.T))
            elif len(block):
                self._products[index] = syrk(1, block.T, 1, self._products[index], overwrite_c=True)
        del self._rows[1:]


def _solve_upper(products: Vectors, ridge: float, rows: Vectors) -> Vectors:
    linalg = _scipy_linalg()
    ridged = products.copy(order="F")
    ridged[np.diag_indices_from(ridged)] += ridge
    solved: Vectors = linalg.cho_solve(linalg.cho_factor(ridged, overwrite_a=True), rows.T).T
    return solved


def _scipy_linalg() -> Any:
    """Slow to import, but it solves large systems four times as fast as NumPy."""
    from scipy import linalg

    one_blas_thread.look_again()  # SciPy brings a BLAS of its own
    return linalg


@one_blas_thread
def fit_discriminant(pages: LazyEmbeddings, writers: Indices) -> Model:
    """The arrays of a `Projection`. Writers count from 0 with no gaps."""
    sampled = stratified_sample(writers, _MOST_SAMPLED_PAGES)
    sample = pages[sampled].load()
    _, groups, counts = np.unique(writers[sampled], return_inverse=True, return_counts=True)
    shares = (1 / counts[groups]).astype(np.float32)  # each writer counts once
    # One hand cannot show what is ordinary, and would vanish if it were its own centre.
    centre = shares @ sample.vectors * np.float32((len(counts) > 1) / len(counts))
    standardise = Standardisation.of(centre, pages.blocks)

    scatter = Scatter(standardise.ends)
    gains = standardise.gains(sample.vectors - centre) * np.sqrt(shares)[:, None]
    for differences in sample.differences.swapaxes(0, 1):
        scatter.add(differences * gains)
    del sample, gains

    spanning = at_intervals(writers.max() + 1, _MOST_SPANNING_WRITERS)
    sums = np.zeros((len(spanning), len(centre)), np.float32)
    for vectors, own in pages.by_writer(writers):
        present, groups, counts = np.unique(own, return_inverse=True, return_counts=True)
        vectors = standardise(vectors)
        totals = sums_by_group(vectors, groups)
        # One row stands for both a page's deviation from its writer's mean and a part of that mean.
        pulls = ((1 - _WEIGHT_OF_WRITERS / np.sqrt(counts)) / counts).astype(np.float32)
        scatter.add(vectors - (totals * pulls[:, None])[groups])
        is_spanning = np.isin(present, spanning)
        sums[spanning.searchsorted(present[is_spanning])] += totals[is_spanning]

    means = np.divide(sums, np.bincount(writers)[spanning, None], out=sums)
    filters = scatter.filters(means, _RIDGE)
    # At this scale the writers' means have a mean squared length of 1.
    filters *= len(means) / max(np.vdot(filters, means), np.float32(1e-9))
    return standardise.arrays() | principal_axes(filters, means)
