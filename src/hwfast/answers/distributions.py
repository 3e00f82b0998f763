"""Shows what scores a method gives to a page's own writer, and to others."""

from collections.abc import Sequence

import numpy as np

from hwfast.methods.base import Description, Method
from hwfast.methods.samples import Chosen, Indices, Vectors, sample_pages

_MOST_PAGES = 240


def held_out_scores(
    method: Method, descriptions: Sequence[Description], writers: Indices
) -> tuple[Vectors, Vectors]:
    """Fit without one page of each writer who has several, and score those pages.

    A tenth of the writers who have one page are left out whole, to serve as strangers.
    """
    few = np.flatnonzero((writers >= 0) & (writers < _MOST_PAGES // 2))
    few = few[sample_pages(writers[few], _MOST_PAGES)]
    _, firsts, counts = np.unique(writers[few], return_index=True, return_counts=True)
    out = few[firsts[(counts > 1) | (np.arange(len(counts)) % 10 == 0)]]
    kept = np.setdiff1d(few, out)
    enrolled, renumbered = np.unique(writers[kept], return_inverse=True)
    model = method.fit(Chosen(descriptions, kept), renumbered)
    scores = method.score(model, Chosen(descriptions, out))
    is_own = writers[out][:, None] == enrolled
    return scores[is_own], scores[~is_own]
