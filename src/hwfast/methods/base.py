"""The steps that make a method. Everything downstream is written over these."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.page import Page

Description: TypeAlias = NDArray[Any]
"""What a method keeps of one page: a plain numeric array."""

Model: TypeAlias = dict[str, NDArray[Any]]
"""What a method learns: plain numeric arrays, so that storing it needs no pickle."""


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A way to tell hands apart. A subclass's fields are its options."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raised whenever the same scan would get a description that the old ones cannot meet."""
    drift: ClassVar[float] = 0
    """The squared distance by which one hand's summaries may differ, beyond their noise."""

    seed: int = 0

    @abstractmethod
    def describe(self, page: Page) -> Description:
        """Describe one page, with no state. Raises BlankPageError if it has too little writing."""

    @abstractmethod
    def fit(self, descriptions: Sequence[Description], writers: NDArray[np.intp]) -> Model:
        """Learn from pages and their writers, numbered from 0 with no gaps; one writer will do."""

    @abstractmethod
    def score(self, model: Model, descriptions: Sequence[Description]) -> NDArray[np.float32]:
        """Score each page (row) against each writer (column): finite, and higher is more alike.

        A page's scores do not depend on the pages scored beside it.
        """

    @abstractmethod
    def summarise(self, description: Description) -> NDArray[np.float32]:
        """Reduce a description to a vector of fixed length, for comparing page with page.

        Its entries are on like scales, and do not grow with the amount of writing.
        """

    def halves(self, description: Description) -> tuple[Description, Description]:
        """Describe each half of the writing. This form suits a row for each word or window."""
        rows = len(description)
        return description[: max(rows // 2, 1)], description[rows // 2 :]

    def contrasts(self, description: Description) -> NDArray[np.float32]:
        """Show how the summary varies within its own page, as three rows.

        They are half the difference between the halves of the writing, and between the quarters
        of each half.
        """
        pairs = map(self.halves, (description, *self.halves(description)))
        return np.stack([(self.summarise(a) - self.summarise(b)) / 2 for a, b in pairs])
