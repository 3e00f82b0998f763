"""Fits a method on the enrolled pages of a split, and ranks what it gives the queries."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from hwfast.evaluation.protocols import Split
from hwfast.matching.search import PageIndex, index_pages
from hwfast.methods.base import Description, Method

_QUERIES_A_BLOCK = 64


def score_split(
    method: Method,
    descriptions: Sequence[Description],
    summaries: NDArray[np.float32],
    writers: NDArray[np.intp],
    split: Split,
) -> Iterator[tuple[int, NDArray[np.float32], float]]:
    """Yield each query's index, its scores for all writers, and its average precision."""
    enrolled, queries = split
    known = [descriptions[i] for i in enrolled]
    model = method.fit(known, writers[enrolled])
    index = PageIndex(index_pages(method, known))
    for start in range(0, len(queries), _QUERIES_A_BLOCK):
        block = queries[start : start + _QUERIES_A_BLOCK]
        scores = method.score(model, [descriptions[i] for i in block])
        likenesses = index.likenesses(summaries[block])
        for query, row, likeness in zip(block, scores, likenesses, strict=True):
            yield query, row, average_precision(likeness, writers[enrolled] == writers[query])


def rank_of(scores: NDArray[np.float32], writer: int) -> int:
    """The writer's place, from 1. A tie counts against them, so that order gains nothing."""
    return int(np.count_nonzero(scores >= scores[writer]))


def average_precision(scores: NDArray[np.float32], relevant: NDArray[np.bool_]) -> float:
    """The mean, over the relevant items, of the share of relevant ones among those as good."""
    as_good = scores >= scores[relevant, None]
    return float(np.mean(as_good[:, relevant].sum(axis=1) / as_good.sum(axis=1)))
