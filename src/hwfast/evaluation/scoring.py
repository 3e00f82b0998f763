"""Fits a method on the enrolled pages of each split, and ranks what it gives the queries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwfast.evaluation.protocols import Split
from hwfast.evaluation.results import Query, Suspect
from hwfast.gallery.fitted import PAGES_A_BLOCK, FittedGallery, Pages
from hwfast.lazy import choose, in_blocks
from hwfast.methods import Method


class Scoring(NamedTuple):
    page: int
    scores: NDArray[np.float32]
    """For each writer."""
    rank: int
    average_precision: float


def score_split(
    method: Method, pages: Pages, writers: NDArray[np.intp], split: Split
) -> Iterator[Scoring]:
    fitted = FittedGallery(method)
    fitted.fit(["ranking", "index"], choose(pages, split.enrolled), writers[split.enrolled])
    for block in in_blocks(split.queries.tolist(), PAGES_A_BLOCK):
        asked = [pages[query] for query in block]
        rows = zip(block, fitted.scores(asked), fitted.similarities(asked), strict=True)
        for query, scores, similarities in rows:
            precision = average_precision(similarities, writers[split.enrolled] == writers[query])
            yield Scoring(query, scores, rank_of(scores, writers[query]), precision)


def score_retrieval(
    method: Method, pages: Pages, writers: NDArray[np.intp], split: Split, failed: NDArray[np.intp]
) -> Iterator[Scoring]:
    """Rank all other pages for each query, by an index that knows no writer.

    `failed` counts each writer's pages that have no description: relevant, and never found.
    """
    fitted = FittedGallery(method)
    fitted.fit(["index"], pages, np.full(len(pages), -1))
    by_writer = writers.argsort()
    starts = writers[by_writer].searchsorted(np.arange(len(failed)))
    for block in in_blocks(split.queries.tolist(), PAGES_A_BLOCK):
        rows = fitted.similarities([pages[query] for query in block])
        for query, row in zip(block, rows, strict=True):
            own = writers[query]
            relevant = writers == own
            row[query], relevant[query] = -np.inf, False
            scores = np.maximum.reduceat(row[by_writer], starts)
            rank = 1 + int(np.count_nonzero(row[~relevant] >= scores[own]))
            found = np.count_nonzero(relevant)
            precision = average_precision(row, relevant) * float(found / (found + failed[own]))
            yield Scoring(query, scores, rank, precision)


def rank_of(scores: NDArray[np.float32], writer: int) -> int:
    """The writer's place, from 1. A tie counts against them, so that order gains nothing."""
    return int(np.count_nonzero(scores >= scores[writer]))


def average_precision(scores: NDArray[np.float32], relevant: NDArray[np.bool_]) -> float:
    """The mean, over the relevant items, of the share of relevant ones among those as good."""
    hits, everything = np.sort(-scores[relevant]), np.sort(-scores)
    return float(np.mean(hits.searchsorted(hits, "right") / everything.searchsorted(hits, "right")))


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
