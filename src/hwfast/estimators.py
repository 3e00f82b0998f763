"""Writer identification as a scikit-learn classifier."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d

from hwfast.batch import Source, each_source
from hwfast.batch.estimating import PageEstimator
from hwfast.methods import make_method
from hwfast.methods.base import Description

_PAGES_A_BLOCK = 64


class WriterIdentifier(ClassifierMixin, PageEstimator):  # type: ignore[misc]
    """Tells which of the writers that it was fitted on wrote each sample.

    A sample is a path, an array, a Pillow image or a Page. The pages of a file are pooled, blank
    ones aside. Every sample must get an answer, so one that is unreadable or wholly blank raises
    PageError. It always names somebody: `Gallery` can refuse strangers and go past bad files.

    Args:
        method: "contour", "word-lvq", "word-geometry" or "fragments".
        options: The method's options. `set_params` and grid searches also reach each one as
            `options__NAME`.
        read: The part of each page, and the pages of each file, to read.
        n_jobs: Pages to describe at once. None means one for each core.

    Attributes:
        classes_: The writers, sorted.
        method_, model_: The method with its options, and the arrays that it learnt.
    """

    def fit(self, X: Iterable[Source], y: ArrayLike) -> Self:
        method = make_method(self.method, **(self.options or {}))
        samples = list(each_source(X))
        classes, writers = _number_writers(y, len(samples))
        if len(classes) == 1:
            warnings.warn("fitted on one writer, who will be named for every page", stacklevel=2)
        documents = list(self._describe(samples, method))
        self.model_ = method.fit(
            [page for pages in documents for page in pages],
            np.repeat(writers, [len(pages) for pages in documents]),
        )
        self.method_, self.classes_ = method, classes
        return self

    def predict(self, X: Iterable[Source]) -> NDArray[Any]:
        best = [scores.argmax() for scores in self._scores(X)]
        return self.classes_[np.array(best, np.intp)]

    def decision_function(self, X: Iterable[Source]) -> NDArray[np.float32]:
        """Score each sample against each of `classes_`; higher is more alike.

        With two writers there is one number a sample: the second writer's lead over the first.
        """
        scores = np.array(list(self._scores(X)), np.float32).reshape(-1, len(self.classes_))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _scores(self, X: Iterable[Source]) -> Iterator[NDArray[np.float32]]:
        check_is_fitted(self)
        block: list[list[Description]] = []
        for pages in self._describe(list(each_source(X)), self.method_):
            if sum(map(len, block)) >= _PAGES_A_BLOCK:
                yield from self._score_block(block)
                block = []
            block.append(pages)
        if block:
            yield from self._score_block(block)

    def _score_block(self, documents: list[list[Description]]) -> list[NDArray[np.float32]]:
        scores = self.method_.score(self.model_, [page for pages in documents for page in pages])
        ends = np.cumsum([len(pages) for pages in documents])
        return [rows.mean(axis=0) for rows in np.split(scores, ends[:-1])]


def _number_writers(y: ArrayLike, samples: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    names = column_or_1d(y, warn=True)
    if len(names) != samples or not samples:
        raise ValueError(
            f"y must name a writer for each sample, but has {len(names)} for {samples}"
        )
    if any(name is None for name in names):
        raise ValueError("y must name a writer for each sample, but holds None")
    # scikit-learn warns of so many classes for the samples, but one page a writer is usual here.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        kind = type_of_target(names, input_name="y")
    if kind not in ("binary", "multiclass"):
        raise ValueError(f"Unknown label type: {kind}. Writers must be names or whole numbers")
    return np.unique(names, return_inverse=True)
