"""How much more often a score arises from one writer than from two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hwfast.decisions.open_set import FEWEST_WRITERS
from hwfast.errors import GalleryError
from hwfast.matching.embeddings import Indices, Pages, Vectors, choose, sample_pages
from hwfast.matching.whitening import Space
from hwfast.methods.base import Description, Method

_RIDGE = 0.1
_MOST_WRITERS, _MOST_PAGES, _MOST_PAGES_A_WRITER = 128, 256, 4
_FOLDS = 3
_HALVES = (
    "Few writers in the gallery have two pages, so the two halves of a page stood in for pairs by "
    "one writer. They share pen and sitting, so a ratio that favours two writers may be overstated."
)


@dataclass(frozen=True)
class Comparison:
    score: float
    log10_likelihood_ratio: float
    """Clipped to the bounds."""
    bounds: tuple[float, float]
    """The lowest and highest log10 ratio that the reference pairs can support."""
    same_writer_pairs: int
    different_writer_pairs: int
    caveat: str | None = None
    """What weakens this ratio, in a plain sentence for the user."""


class Population:
    """Reference writers, and the scores of pairs of their pages that were held out of the fit."""

    def __init__(self, method: Method, descriptions: Sequence[Description], writers: Indices):
        count = int(writers.max(initial=-1)) + 1
        if count < FEWEST_WRITERS:
            raise GalleryError(
                f"a likelihood ratio needs a reference gallery of at least {FEWEST_WRITERS} "
                f"writers, best with two pages each; this one has {count}"
            )
        chosen = _reference_pages(writers)
        self._method = method
        pages = Pages.of(method, choose(descriptions, chosen))
        _, writers = np.unique(writers[chosen], return_inverse=True)
        self._space = Space(pages, writers, _RIDGE)
        self._by_halves = np.count_nonzero(np.bincount(writers) > 1) < FEWEST_WRITERS
        self.same, self.different, self._usual_signal = self._held_out_scores(pages, writers)
        self._slope, self._even_score = _fit_logistic(self.same, self.different)
        # Among n pairs, a rate much below 1/n cannot be told from none.
        self.bounds = -math.log10(len(self.same) + 1), math.log10(len(self.different) + 1)

    def compare(self, first: Description, second: Description) -> Comparison:
        pair = Pages.of(self._method, [first, second])
        cosines, signals = _measure(self._space, pair)
        score = float(cosines[0, 1])
        # With less writing than the reference pages have, one writer's scores shrink towards those
        # of two, and the point of even odds with them.
        shrink = min(math.sqrt(signals.prod()) / self._usual_signal, 1)
        log_ratio = self._slope * (score - shrink * self._even_score) / math.log(10)
        return Comparison(
            score,
            float(np.clip(log_ratio, *self.bounds)),
            self.bounds,
            len(self.same),
            len(self.different),
            _HALVES if self._by_halves else None,
        )

    def _held_out_scores(self, pages: Pages, writers: Indices) -> tuple[Vectors, Vectors, float]:
        scores = np.full((len(pages), len(pages)), np.nan, np.float32)
        signals = np.empty(len(pages), np.float32)
        folds = np.random.default_rng(0).permutation(writers.max() + 1)[writers] % _FOLDS
        for fold in range(_FOLDS):
            out = np.flatnonzero(folds == fold)
            space = Space(pages[folds != fold], writers[folds != fold], _RIDGE)
            scores[np.ix_(out, out)], signals[out] = _measure(space, pages[out])
        pairs = np.triu(~np.isnan(scores), 1)
        alike = writers[:, None] == writers
        same = signals if self._by_halves else scores[pairs & alike]
        return same, scores[pairs & ~alike], float(np.median(signals))


def _reference_pages(writers: Indices) -> Indices:
    """A bounded sample, from the writers who have most pages."""
    known = np.flatnonzero(writers >= 0)
    counts = np.minimum(np.bincount(writers[known]), 2)
    known = known[np.isin(writers[known], np.argsort(-counts, kind="stable")[:_MOST_WRITERS])]
    # A prolific writer would otherwise supply most of the pairs.
    fair = np.minimum(np.bincount(writers[known]), _MOST_PAGES_A_WRITER).sum()
    return known[sample_pages(writers[known], min(int(fair), _MOST_PAGES))]


def _measure(space: Space, pages: Pages) -> tuple[Vectors, Vectors]:
    """The cosines between pages, and each page's share that is no noise.

    That share, found from the page's halves, is the cosine to expect with another such page of
    the same sitting.
    """
    centred = pages.summaries - space.centre
    products = space.filters(centred) @ centred.T
    squares = np.maximum(products.diagonal(), 1e-9)
    noise = space.squared_lengths(pages.contrasts[:, 0])
    cosines = products / np.sqrt(np.outer(squares, squares))
    return cosines, np.clip(1 - noise / squares, 0.1, 1)


def _fit_logistic(same: Vectors, different: Vectors) -> tuple[float, float]:
    """The slope of the log ratio, and the score at which it is zero.

    Both kinds of pair weigh the same in all. Platt's softened targets keep the slope finite where
    the two kinds do not overlap.
    """
    counts = [len(same), len(different)]
    design = np.column_stack([np.concatenate([same, different]), np.ones(sum(counts))])
    doubt = 1 / (len(same) + 2)
    targets = np.repeat([1 - doubt, doubt], counts)
    weights = np.repeat(1 / np.array(counts), counts)
    line = np.zeros(2)
    for _ in range(25):  # Newton's method
        belief = 0.5 + 0.5 * np.tanh(design @ line / 2)
        curvature = design.T * (weights * belief * (1 - belief)) @ design + 1e-9 * np.eye(2)
        line += np.linalg.solve(curvature, design.T @ (weights * (targets - belief)))
    if line[0] <= 0:
        raise GalleryError("the gallery's writers cannot be told apart, so it is no reference")
    return float(line[0]), float(-line[1] / line[0])
