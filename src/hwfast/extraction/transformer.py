"""Page descriptors as a scikit-learn transformer."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from hwfast.batch import Failed, each_source
from hwfast.errors import PageError
from hwfast.extraction.tables import extract, make_extractor
from hwfast.methods import DEFAULT_METHOD
from hwfast.page import Page
from hwfast.scans import ReadOptions


class PageDescriptors(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns paths, arrays or Pages into one float32 row each. It learns nothing.

    A sample that is blank, unreadable or more than one page raises PageError, since every sample
    must have its row. `read=ReadOptions(pages=1)` takes the first page of each file.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        options: Mapping[str, Any] | None = None,
        read: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.options = options
        self.read = read
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        make_extractor("pages", self.method, self.options)
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        samples = list(each_source(X))
        if not samples:
            raise ValueError("there are no samples to transform")
        rows: list[NDArray[np.float32]] = []
        settings = {"jobs": self.n_jobs, "read": self.read}
        for one in extract(samples, "pages", method=self.method, options=self.options, **settings):
            if isinstance(one, Failed):
                raise one.error
            if one.source < len(rows):
                raise PageError(f"sample {one.source} has more than one page", one.file, one.page)
            if one.source > len(rows):
                break
            rows.append(one.table["descriptor"][0])
        if len(rows) < len(samples):
            raise PageError(f"sample {len(rows)} has no page to read")
        return np.stack(rows)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names `descriptor_0`, `descriptor_1` and so on, as in an extracted CSV file."""
        from hwfast.synthetic import write_page

        extractor = make_extractor("pages", self.method, self.options)
        width = extractor.describe(Page(write_page(1, 1, lines=2)))["descriptor"].shape[1]
        return np.array([f"descriptor_{index}" for index in range(width)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        return tags
