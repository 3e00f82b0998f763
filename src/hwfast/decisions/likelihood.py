"""How much more often a score arises from one writer than from two.

The score is a whitened cosine. A logistic line, fitted to pairs of reference pages that were held
out of the whitening, turns it into a log likelihood ratio.
"""

import math

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.decisions.open_set import FEWEST_WRITERS
from hwfast.errors import GalleryError
from hwfast.matching.embeddings import (
    Embeddings,
    Indices,
    LazyEmbeddings,
    Vectors,
    stratified_sample,
)
from hwfast.matching.linear import LinearScore, linear_cosine
from hwfast.matching.whitening import Whitening

_RIDGE = 0.1
_MOST_WRITERS, _MOST_PAGES, _MOST_PAGES_A_WRITER = 128, 256, 4
_FOLDS = 3
# The least log10 ratio for each word, by powers of ten as forensic verbal scales go.
_STRENGTHS = ((3, "strong"), (2, "moderately strong"), (1, "moderate"), (math.log10(2), "weak"))


class RatioModel:
    """Fitted on reference writers; -1 marks a page with none.

    Attributes:
        same, different: The held-out scores of pairs by one writer, and by two.
        bounds: The lowest and highest log10 ratio that so many pairs can support.
        by_halves: Whether the halves of a page stood in for pairs by one writer.
    """

    def __init__(self, pages: LazyEmbeddings, writers: Indices) -> None:
        count = int(writers.max(initial=-1)) + 1
        if count < FEWEST_WRITERS:
            raise GalleryError(
                f"a likelihood ratio needs a reference gallery of at least {FEWEST_WRITERS} "
                f"writers, best with two pages each; this one has {count}"
            )
        chosen = _reference_pages(writers)
        sample = pages[chosen].load()
        _, writers = np.unique(writers[chosen], return_inverse=True)
        self.by_halves = np.count_nonzero(np.bincount(writers) > 1) < FEWEST_WRITERS
        if self.by_halves and not sample.differences.any():
            raise GalleryError(
                f"the gallery's pages cannot be split into halves, so a likelihood ratio needs "
                f"{FEWEST_WRITERS} writers with two pages each"
            )
        self._whitening = Whitening(sample, writers, _RIDGE)
        self.same, self.different, self._usual_reliability = self._held_out_scores(sample, writers)
        self._slope, self._even_score = _fit_logistic(self.same, self.different)
        # Among n pairs, a rate much below 1/n cannot be told from none.
        self.bounds = -math.log10(len(self.same) + 1), math.log10(len(self.different) + 1)

    @one_blas_thread
    def compare(self, pair: Embeddings) -> tuple[float, float]:
        """The score of two pages, and its log10 ratio within the bounds."""
        cosines, reliabilities = _measure(self._whitening, pair)
        score = float(cosines[0, 1])
        # With less writing than the reference pages have, one writer's scores shrink towards those
        # of two, and the point of even odds with them.
        shrink = min(math.sqrt(reliabilities.prod()) / self._usual_reliability, 1)
        log_ratio = self._slope * (score - shrink * self._even_score) / math.log(10)
        return score, float(np.clip(log_ratio, *self.bounds))

    def linear_score(self, vector: Vectors, others: Vectors) -> LinearScore:
        return linear_cosine(self._whitening, vector, others)

    def _held_out_scores(
        self, pages: Embeddings, writers: Indices
    ) -> tuple[Vectors, Vectors, float]:
        scores = np.full((len(pages), len(pages)), np.nan, np.float32)
        reliabilities = np.empty(len(pages), np.float32)
        folds = np.random.default_rng(0).permutation(writers.max() + 1)[writers] % _FOLDS
        for fold in range(_FOLDS):
            out = np.flatnonzero(folds == fold)
            whitening = Whitening(pages[folds != fold], writers[folds != fold], _RIDGE)
            scores[np.ix_(out, out)], reliabilities[out] = _measure(whitening, pages[out])
        pairs = np.triu(~np.isnan(scores), 1)
        alike = writers[:, None] == writers
        same = reliabilities if self.by_halves else scores[pairs & alike]
        return same, scores[pairs & ~alike], float(np.median(reliabilities))


def _reference_pages(writers: Indices) -> Indices:
    """A bounded sample, from the writers who have most pages."""
    known = np.flatnonzero(writers >= 0)
    counts = np.minimum(np.bincount(writers[known]), 2)
    known = known[np.isin(writers[known], np.argsort(-counts, kind="stable")[:_MOST_WRITERS])]
    # A prolific writer would otherwise supply most of the pairs.
    fair = np.minimum(np.bincount(writers[known]), _MOST_PAGES_A_WRITER).sum()
    return known[stratified_sample(writers[known], min(int(fair), _MOST_PAGES))]


def _measure(whitening: Whitening, pages: Embeddings) -> tuple[Vectors, Vectors]:
    """The cosines between pages, and each page's split-half reliability.

    That is the cosine to expect with another such page of the same sitting.
    """
    centred = pages.vectors - whitening.centre
    products = whitening.filters(centred) @ centred.T
    squares = np.maximum(products.diagonal(), 1e-9)
    noise = whitening.squared_lengths(pages.differences[:, 0])
    cosines = products / np.sqrt(np.outer(squares, squares))
    return cosines, np.clip(1 - noise / squares, 0.1, 1)


def _fit_logistic(same: Vectors, different: Vectors) -> tuple[float, float]:
    """The slope of the log ratio, and the score at which it is zero.

    Both kinds of pair weigh the same in all. Platt's softened targets keep the slope finite where
    the two kinds do not overlap.
    """
    counts = [len(same), len(different)]
    design = np.column_stack([np.concatenate([same, different]), np.ones(sum(counts))])
    softening = 1 / (len(same) + 2)
    targets = np.repeat([1 - softening, softening], counts)
    weights = np.repeat(1 / np.array(counts), counts)
    line = np.zeros(2)
    for _ in range(25):  # Newton's method
        belief = 0.5 + 0.5 * np.tanh(design @ line / 2)
        curvature = design.T * (weights * belief * (1 - belief)) @ design + 1e-9 * np.eye(2)
        line += np.linalg.solve(curvature, design.T @ (weights * (targets - belief)))
    if line[0] <= 0:
        raise GalleryError("the gallery's writers cannot be told apart, so it is no reference")
    return float(line[0]), float(-line[1] / line[0])


def in_words(log10_ratio: float) -> str:
    size = abs(log10_ratio)
    strength = next((word for least, word in _STRENGTHS if size >= least), None)
    if strength is None:
        return "This score is about as likely from one writer as from two. It supports neither."
    times = f"{float(f'{10**size:.2g}'):,.12g}"
    likelier, other = "one writer", "two different writers"
    if log10_ratio < 0:
        likelier, other = other, likelier
    return (
        f"This score is about {times} times as likely from {likelier} as from {other}."
        f" That is {strength} support for {likelier}."
    )
