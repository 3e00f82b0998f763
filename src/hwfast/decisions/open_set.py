"""Whether a writer's score stands far enough above the others' for that writer to be named.

A score is judged by its standing: its distance above the page's scores for all other writers, in
their standard deviations. Less writing scatters all of a page's scores more, so strangers' best
standings are much the same for two words as for a page, and one threshold serves both.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hwfast.matching.embeddings import (
    Indices,
    Pages,
    Vectors,
    choose,
    sample_pages,
    summarise,
    summary_blocks,
)
from hwfast.matching.templates import Hands, enrol_hands
from hwfast.matching.whitening import MOST_FITTED_PAGES
from hwfast.methods.base import Description, Method

DEFAULT_FALSE_ACCEPT_RATE = 0.025
FEWEST_WRITERS = 10

_FOLDS = 10
_ENOUGH_STRANGERS = 150
_MOST_STRANGERS_A_FOLD = 500
# A few pages say little of a tail, so ten imaginary ones lend the spread that is usual.
_USUAL_SPREAD, _IMAGINARY_STRANGERS = 0.3, 10


def standings(scores: Vectors, writers: Indices) -> NDArray[np.float64]:
    """For each row of scores, the standing of the given writer among at least two others."""
    own = scores[np.arange(len(scores)), writers].astype(np.float64)
    others = scores.shape[1] - 1
    mean = (scores.sum(axis=1, dtype=np.float64) - own) / others
    variance = (np.square(scores).sum(axis=1, dtype=np.float64) - own**2) / others - mean**2
    standing: NDArray[np.float64] = (own - mean) / np.sqrt(np.maximum(variance, 1e-9))
    return standing


def stranger_standings(
    method: Method, descriptions: Sequence[Description], writers: Indices
) -> NDArray[np.float64]:
    """Leave writers out of the fit in turn, and note the best standings that their pages reach."""
    count = int(writers.max()) + 1
    used = sample_pages(writers, max(count, _ENOUGH_STRANGERS))
    fitted = used[sample_pages(writers[used], MOST_FITTED_PAGES)]
    sample = Pages.of(method, choose(descriptions, fitted))
    folds = max(_FOLDS, math.ceil(count / _MOST_STRANGERS_A_FOLD))
    found: list[float] = []
    for fold in range(folds):
        is_stranger = writers % folds == fold
        known, in_fit = used[~is_stranger[used]], ~is_stranger[fitted]
        blocks = summary_blocks(method, choose(descriptions, known))
        _, renumbered = np.unique(writers[known], return_inverse=True)
        hands = Hands(enrol_hands(sample[in_fit], writers[fitted][in_fit], blocks, renumbered))
        strangers = choose(descriptions, used[is_stranger[used]])
        scores = hands.score(summarise(method, strangers))
        found.extend(standings(scores, scores.argmax(axis=1)))
        if len(found) >= _ENOUGH_STRANGERS:
            break
    return np.array(found)


def threshold(strangers: NDArray[np.float64], false_accept_rate: float) -> float:
    """The standing that a stranger exceeds at the given rate.

    A best standing is a maximum, so a Gumbel law is fitted, by moments. It is fitted to the
    logarithms, because hands that look alike make the tail heavy.
    """
    if not 0 < false_accept_rate < 1:
        raise ValueError(f"false_accept_rate must lie between 0 and 1, not {false_accept_rate}")
    logs = np.log(np.maximum(strangers, 1))
    squares = logs.var() * len(logs) + _USUAL_SPREAD**2 * _IMAGINARY_STRANGERS
    scale = math.sqrt(6 * squares / (len(logs) + _IMAGINARY_STRANGERS)) / math.pi
    quantile = -math.log(-math.log1p(-false_accept_rate)) - np.euler_gamma
    return math.exp(logs.mean() + scale * quantile)
