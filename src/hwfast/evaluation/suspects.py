"""Finds the pages that look mislabelled."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from hwfast.evaluation.results import Query, Suspect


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
