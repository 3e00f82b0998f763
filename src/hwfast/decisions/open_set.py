"""Whether a writer's score stands far enough above the others' for that writer to be named.

A score is judged by its T-norm: its distance above the page's scores for all other writers, in
their standard deviations. Less writing scatters all of a page's scores more, so strangers' best
T-norm scores are much the same for two words as for a page, and one threshold serves both.
The constants were chosen on IAM, the Arabic set and CSAFE.
"""

import math

import numpy as np
from numpy.typing import NDArray

from hwfast.matching.embeddings import Indices, LazyEmbeddings, Model, Vectors, stratified_sample
from hwfast.matching.templates import WriterTemplates, fit_templates

DEFAULT_FALSE_ACCEPT_RATE = 0.025
FEWEST_WRITERS = 10

_FOLDS, _FEWEST_FOLDS = 10, 4
_ENOUGH_STRANGERS = 150
_MOST_PAGES_TO_REFIT, _PAGES_A_TEMPLATE = 384, 6
_PAGES_FOR_THE_USUAL_NOISE = 48
# A few pages say little of a tail, so ten imaginary ones lend the spread that is usual.
_USUAL_SPREAD, _IMAGINARY_STRANGERS = 0.3, 10
# A claimed writer who stands no higher is just one of the crowd...
_ORDINARY_T_NORM = 2.5
# ...which counts against the claim if the page has a fifth of the gallery's usual writing or more.
_MOST_NOISE_TO_CONTRADICT = 5


def fit_open_set(pages: LazyEmbeddings, writers: Indices, templates: Model) -> Model:
    """Learn what strangers score, from at least FEWEST_WRITERS writers and their templates."""
    noise = pages.sample(_PAGES_FOR_THE_USUAL_NOISE).noise()
    return {
        "strangers": _stranger_t_norms(pages, writers, templates),
        "usual_noise": np.array(np.median(noise)),
    }


def is_accepted(model: Model, scores: Vectors, writers: Indices, rate: float) -> NDArray[np.bool_]:
    """For each row of template scores, whether the given writer may be named."""
    return t_norm(scores, writers) > threshold(model["strangers"], rate)


def is_unlike(model: Model, scores: Vectors, writers: Indices, noise: Vectors) -> NDArray[np.bool_]:
    """For each row of template scores, whether it counts against the given writer."""
    has_enough_writing = noise <= _MOST_NOISE_TO_CONTRADICT * model["usual_noise"]
    unlike: NDArray[np.bool_] = (t_norm(scores, writers) < _ORDINARY_T_NORM) & has_enough_writing
    return unlike


def t_norm(scores: Vectors, writers: Indices) -> NDArray[np.float64]:
    """For each row of scores, the T-norm score of the given writer among at least two others."""
    own = scores[np.arange(len(scores)), writers].astype(np.float64)
    others = scores.shape[1] - 1
    mean = (scores.sum(axis=1, dtype=np.float64) - own) / others
    variance = (np.square(scores).sum(axis=1, dtype=np.float64) - own**2) / others - mean**2
    normed: NDArray[np.float64] = (own - mean) / np.sqrt(np.maximum(variance, 1e-9))
    return normed


def check_false_accept_rate(rate: float) -> float:
    if not 0 < rate < 1:
        raise ValueError(f"false_accept_rate must be between 0 and 1, such as 0.01, not {rate!r}")
    return rate


def threshold(strangers: NDArray[np.float64], rate: float) -> float:
    """The T-norm score that a stranger exceeds at the given rate.

    A best score is a maximum, so a Gumbel law is fitted, by moments. It is fitted to the
    logarithms, because hands that look alike make the tail heavy.
    """
    logs = np.log(np.maximum(strangers, 1))
    squares = logs.var() * len(logs) + _USUAL_SPREAD**2 * _IMAGINARY_STRANGERS
    scale = math.sqrt(6 * squares / (len(logs) + _IMAGINARY_STRANGERS)) / math.pi
    quantile = -math.log(-math.log1p(-check_false_accept_rate(rate))) - np.euler_gamma
    return math.exp(logs.mean() + scale * quantile)


def _stranger_t_norms(
    pages: LazyEmbeddings, writers: Indices, templates: Model
) -> NDArray[np.float64]:
    """Leave writers out of the fit in turn, and note the best scores that their pages reach.

    A large gallery keeps its own axes meanwhile. On those of a sample, look-alikes would stand out
    less than they really do, and too many strangers would be named.
    """
    count = int(writers.max()) + 1
    used = stratified_sample(writers, max(count, _ENOUGH_STRANGERS))
    enrolled, axes = used, None
    if len(writers) > _MOST_PAGES_TO_REFIT:
        enrolled, axes = stratified_sample(writers, _PAGES_A_TEMPLATE * count), templates
    # With many writers one fold gives enough strangers, and each fold costs a pass over the pages.
    folds = _FOLDS if count < _FEWEST_FOLDS * _ENOUGH_STRANGERS else count // _ENOUGH_STRANGERS
    found: list[float] = []
    for fold in range(folds):
        is_stranger = writers % folds == fold
        known = enrolled[~is_stranger[enrolled]]
        model = fit_templates(pages[known], np.unique(writers[known], return_inverse=True)[1], axes)
        strangers = pages[used[is_stranger[used]]].vectors()
        _, evidence = WriterTemplates(model).scores_and_evidence(strangers)
        found.extend(t_norm(evidence, evidence.argmax(axis=1)))
        if len(found) >= _ENOUGH_STRANGERS:
            break
    return np.array(found)
