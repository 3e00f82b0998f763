"""Page descriptors as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from hwfast.batch import each_source
from hwfast.batch.estimating import PageEstimator
from hwfast.extraction.tables import make_extractor
from hwfast.page import Page


class PageDescriptors(TransformerMixin, PageEstimator):  # type: ignore[misc]
    """Turns paths, arrays or Pages into one float32 row each. It learns nothing.

    Its parameters are those of `WriterIdentifier`. A file of many pages gets the mean of its
    written pages' descriptors. Every sample must have its row, so one that is unreadable or wholly
    blank raises PageError.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        make_extractor("pages", self.method, self.options)
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        samples = list(each_source(X))
        if not samples:
            raise ValueError("there are no samples to transform")
        documents = self._describe(samples, make_extractor("pages", self.method, self.options))
        return np.stack([np.concatenate(pages)["descriptor"].mean(axis=0) for pages in documents])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names `descriptor_0`, `descriptor_1` and so on, as in an extracted CSV file."""
        from hwfast.synthetic import write_page

        extractor = make_extractor("pages", self.method, self.options)
        width = extractor.describe(Page(write_page(1, 1, lines=2)))["descriptor"].shape[1]
        return np.array([f"descriptor_{index}" for index in range(width)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
