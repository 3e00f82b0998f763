"""What the scikit-learn estimators over pages share: their parameters and their samples."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, Self

from sklearn.base import BaseEstimator

from hwfast.batch.describing import describe_pages
from hwfast.batch.outcomes import Described, Describer, Failed, Source
from hwfast.errors import BlankPageError, PageError
from hwfast.methods import DEFAULT_METHOD
from hwfast.methods.base import Description
from hwfast.scans import ReadOptions

_OPTION = "options__"


class PageEstimator(BaseEstimator):  # type: ignore[misc]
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

    def set_params(self, **params: Any) -> Self:
        options = {key: params.pop(key) for key in list(params) if key.startswith(_OPTION)}
        super().set_params(**params)
        if options:
            changed = {key.removeprefix(_OPTION): value for key, value in options.items()}
            self.options = {**(self.options or {}), **changed}
        return self

    def _describe(self, samples: list[Source], method: Describer) -> Iterator[list[Description]]:
        """Yield the descriptions of each sample's pages: at least one."""
        outcomes = describe_pages(samples, method, jobs=self.n_jobs, read=self.read)
        done = 0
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
        if done < len(samples):
            raise PageError(f"sample {done} has no page to read")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.three_d_array = True
        return tags
