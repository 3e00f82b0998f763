"""Fits a method on the enrolled pages of each split, and ranks what it gives the queries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from hwfast.evaluation.protocols import Split
from hwfast.evaluation.results import Query, Suspect
from hwfast.gallery.fitted import PAGES_A_BLOCK, FittedGallery, Pages
from hwfast.lazy import choose, in_blocks
from hwfast.methods import Method


def score_split(
    method: Method, pages: Pages, writers: NDArray[np.intp], split: Split
) -> Iterator[tuple[int, NDArray[np.float32], float]]:
    """Yield each query's index, its scores for all writers, and its average precision."""
    fitted = FittedGallery(method)
    fitted.fit(["ranking", "index"], choose(pages, split.enrolled), writers[split.enrolled])
    for block in in_blocks(split.queries.tolist(), PAGES_A_BLOCK):
        asked = [pages[query] for query in block]
        rows = zip(block, fitted.scores(asked), fitted.similarities(asked), strict=True)
        for query, scores, similarities in rows:
            relevant = writers[split.enrolled] == writers[query]
            yield query, scores, average_precision(similarities, relevant)


def rank_of(scores: NDArray[np.float32], writer: int) -> int:
    """The writer's place, from 1. A tie counts against them, so that order gains nothing."""
    return int(np.count_nonzero(scores >= scores[writer]))


def average_precision(scores: NDArray[np.float32], relevant: NDArray[np.bool_]) -> float:
    """The mean, over the relevant items, of the share of relevant ones among those as good."""
    as_good = scores >= scores[relevant, None]
    return float(np.mean(as_good[:, relevant].sum(axis=1) / as_good.sum(axis=1)))


def find_suspects(queries: Sequence[Query], levels: Sequence[float]) -> list[Suspect]:
    """List the pages that, in most of their scorings, fit another writer and not their own.

    Merely losing is not enough: a hard page fits nobody, and a page whose twin was filed under
    another name fits both. The bar lies half-way from the usual best wrong score to the usual
    right one. Scores count from each query's level: its median over the writers.
    """
    own, rival = np.array([(one.score, one.rival_score) for one in queries]).T - levels
    bar = (np.median(own) + np.median(rival)) / 2
    scorings = Counter(query.page for query in queries)
    doubted = compress(queries, (own < bar) & (bar < rival))
    doubts = Counter((query.page, query.rival) for query in doubted)
    suspects = [
        Suspect(page, writer, f"looks like the hand of {writer}")
        for (page, writer), count in doubts.items()
        if 2 * count > scorings[page]
    ]
    return sorted(suspects, key=lambda suspect: suspect.page.source)
