"""Shows what scores a method gives to a page's own writer, and to others."""

from collections.abc import Sequence

import numpy as np

from hwfast.decisions.open_set import FEWEST_WRITERS
from hwfast.matching.embeddings import Indices, Vectors, choose, sample_pages
from hwfast.methods.base import Description, Method

_MOST_PAGES = 240


def held_out_scores(
    method: Method, descriptions: Sequence[Description], writers: Indices
) -> tuple[Vectors, Vectors]:
    """Fit without one page of each writer who has several, and score those pages.

    Where few writers have several, fit on one half of each page and score the other.
    """
    few = np.flatnonzero((writers >= 0) & (writers < _MOST_PAGES // 2))
    few = few[sample_pages(writers[few], _MOST_PAGES)]
    pages, writers = list(choose(descriptions, few)), writers[few]
    _, firsts, counts = np.unique(writers, return_index=True, return_counts=True)
    out = firsts[counts > 1]
    if len(out) < FEWEST_WRITERS:
        pages = [half for page in pages for half in method.halves(page)]
        writers = writers.repeat(2)
        kept, out = np.arange(len(pages)).reshape(-1, 2).T
    else:
        kept = np.delete(np.arange(len(pages)), out)
    scores = method.score(method.fit(choose(pages, kept), writers[kept]), choose(pages, out))
    is_own = writers[out][:, None] == np.arange(scores.shape[1])
    return scores[is_own], scores[~is_own]
