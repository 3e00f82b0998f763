"""The scikit-learn estimators over pages: a classifier of writers, and a transformer."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import compress, groupby
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d

from hwfast.batch import Source, describe_pages, each_source
from hwfast.blas import one_blas_thread
from hwfast.errors import BlankPageError, PageError
from hwfast.gallery.fitted import PAGES_A_BLOCK, FittedGallery
from hwfast.lazy import in_blocks
from hwfast.matching.embeddings import Indices, Vectors
from hwfast.matching.projection import Projection
from hwfast.matching.search import SearchSpace, fit_search_space
from hwfast.matching.templates import fit_templates
from hwfast.methods import DEFAULT_METHOD, Method, MethodChoice, Options, make_method
from hwfast.methods.base import Description
from hwfast.page import Page
from hwfast.results import Described, Failed
from hwfast.scans import ReadOptions
from hwfast.synthetic import write_page

_OPTION = "options__"


class _PageEstimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        method: MethodChoice = DEFAULT_METHOD,
        *,
        options: Options = None,
        preset: str | None = None,
        read: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.options = options
        self.preset = preset
        self.read = read
        self.n_jobs = n_jobs

    def set_params(self, **params: Any) -> Self:
        options = {key: params.pop(key) for key in list(params) if key.startswith(_OPTION)}
        super().set_params(**params)
        if options:
            changed = {key.removeprefix(_OPTION): value for key, value in options.items()}
            self.options = {**(self.options or {}), **changed}
        return self

    def _make_method(self) -> Method:
        return make_method(self.method, self.options, preset=self.preset)

    def _describe(self, X: Iterable[Source], method: Method) -> Iterator[list[Description]]:
        """Yield the descriptions of each sample's pages: at least one."""
        samples, drawn, done = each_source(X), 0, 0

        def counting() -> Iterator[Source]:
            nonlocal drawn
            for sample in samples:
                drawn += 1
                yield sample

        sources = samples if isinstance(samples, Sized) else counting()
        outcomes = describe_pages(sources, method, jobs=self.n_jobs, read=self.read)
        for sample, group in groupby(outcomes, lambda outcome: outcome.source):
            if sample > done:
                break
            pages = list(group)
            descriptions = [page.description for page in pages if isinstance(page, Described)]
            for error in (page.error for page in pages if isinstance(page, Failed)):
                if not (descriptions and isinstance(error, BlankPageError)):
                    raise type(error)(error.cause, error.file or f"sample {sample}", error.page)
            yield descriptions
            done += 1
        if done < (len(samples) if isinstance(samples, Sized) else drawn):
            raise PageError(f"sample {done} has no page to read")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.three_d_array = True
        return tags


class WriterIdentifier(ClassifierMixin, _PageEstimator):  # type: ignore[misc]
    """Tells which of the writers that it was fitted on wrote each sample.

    A sample is a path, a file's bytes, an array, a Pillow image or a Page. The pages of a file are
    pooled as `Gallery.identify` pools a document. Every sample must get an answer, so one that is
    unreadable or wholly blank raises PageError. It always names somebody: `Gallery` can refuse
    strangers and go past bad files.

    Args:
        method: A method's name, or a `hwfast.methods.Method`.
        options: The method's options. `set_params` and grid searches also reach each one as
            `options__NAME`.
        preset: A named set of options, such as "paper".
        read: The part of each page, and the pages of each file, to read.
        n_jobs: Pages to describe at once. None or -1 is one for each core, and -2 one less.

    Attributes:
        classes_: The writers, sorted.
        method_, model_: The method with its options, and the arrays that it learnt.
    """

    def fit(self, X: Iterable[Source], y: ArrayLike) -> Self:
        method = self._make_method()
        classes, writers = _number_writers(y)
        documents = list(self._describe(X, method))
        writers = _by_page(writers, documents)
        if len(classes) == 1:
            warnings.warn("fitted on one writer, who will be named for every page", stacklevel=2)
        self._fitted = FittedGallery(method)
        self._fitted.fit(["ranking"], [page for pages in documents for page in pages], writers)
        self.method_, self.model_, self.classes_ = method, self._fitted.parts["ranking"], classes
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
        fitted = self._fitted
        documents = self._describe(X, self.method_)
        main_hands = (list(compress(pages, fitted.in_main_hand(pages))) for pages in documents)
        for block in in_blocks(main_hands, PAGES_A_BLOCK, len):
            scores = fitted.scores([page for pages in block for page in pages])
            ends = np.cumsum([len(pages) for pages in block])
            for pages, rows in zip(block, np.split(scores, ends[:-1]), strict=True):
                yield (fitted.pooling_weights(pages) @ rows).astype(np.float32)


class PageDescriptors(TransformerMixin, _PageEstimator):  # type: ignore[misc]
    """Turns paths, arrays or Pages into one float32 row each.

    A file of many pages gets the mean of its written pages' descriptors. Every sample must have
    its row, so one that is unreadable or wholly blank raises PageError.

    Args:
        whiten: Learn from the training pages what sets hands apart, and give coordinates on those
            axes. With writers in `y` they are the axes of `WriterIdentifier`'s templates, and with
            none those of `Gallery.embed`. Without it a row depends on its sample alone.

    The other parameters are those of `WriterIdentifier`.
    """

    def __init__(
        self,
        method: MethodChoice = DEFAULT_METHOD,
        *,
        whiten: bool = False,
        options: Options = None,
        preset: str | None = None,
        read: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(method, options=options, preset=preset, read=read, n_jobs=n_jobs)
        self.whiten = whiten

    def fit(self, X: Any, y: Any = None) -> Self:
        self._make_method()
        if self.whiten:
            self._fit_whitening(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[np.float32]:
        """As `fit` and then `transform`, reading each page once."""
        if self.whiten:
            return self._rows(self._fit_whitening(X, y))
        return self._rows(self._describe(X, self._method()))

    def transform(self, X: Any) -> NDArray[np.float32]:
        return self._rows(self._describe(X, self._method()))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names `descriptor_0`, `descriptor_1` and so on, as in an extracted CSV file."""
        page = self._method().describe(Page(write_page(1, 1, lines=2)))
        width = self._rows([[page]]).shape[1]
        return np.array([f"descriptor_{index}" for index in range(width)], object)

    def _method(self) -> Method:
        check_is_fitted(self)
        return self.method_ if self.whiten else self._make_method()

    def _fit_whitening(self, X: Any, y: Any) -> list[list[Description]]:
        method = self._make_method()
        writers = None if y is None else _number_writers(y)[1]
        documents = list(self._describe(X, method))
        if not documents:
            raise ValueError("there are no samples to fit")
        pages = method.embeddings([page for pages in documents for page in pages])
        self._project: Callable[[Vectors], Vectors]
        if writers is None:
            self._project = SearchSpace(fit_search_space(pages))
        else:
            self._project = Projection(fit_templates(pages, _by_page(writers, documents)))
        self.method_ = method
        return documents

    def _rows(self, documents: Iterable[list[Description]]) -> NDArray[np.float32]:
        method = self._method()
        means = (method.embeddings(pages).vectors().mean(axis=0) for pages in documents)
        blocks = map(np.stack, in_blocks(means, PAGES_A_BLOCK))
        rows = list(map(one_blas_thread(self._project), blocks) if self.whiten else blocks)
        if not rows:
            raise ValueError("there are no samples to transform")
        return np.concatenate(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self.whiten
        return tags


def _by_page(writers: Indices, documents: list[list[Description]]) -> Indices:
    if len(writers) != len(documents) or not documents:
        raise ValueError(
            f"y must name a writer for each sample, but has {len(writers)} for {len(documents)}"
        )
    return np.repeat(writers, [len(pages) for pages in documents])


def _number_writers(y: ArrayLike) -> tuple[NDArray[Any], NDArray[np.intp]]:
    names = column_or_1d(y, warn=True)
    if any(name is None for name in names):
        raise ValueError("y must name a writer for each sample, but holds None")
    # scikit-learn warns of so many classes for the samples, but one page a writer is usual here.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        kind = type_of_target(names, input_name="y")
    if kind not in ("binary", "multiclass"):
        raise ValueError(f"Unknown label type: {kind}. Writers must be names or whole numbers")
    return np.unique(names, return_inverse=True)
