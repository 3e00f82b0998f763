"""What an evaluation finds."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwfast.methods import Method
from hwfast.results import Failed, PageResult


@dataclass(frozen=True, slots=True)
class LabelledPage(PageResult):
    """A page of an evaluation, and the writer that it was given."""

    writer: str

    def __str__(self) -> str:
        place = self.file or f"source {self.source}"
        return place if self.page == 1 else f"{place}, page {self.page}"


class Query(NamedTuple):
    """One scoring of a page by a model that was not fitted on it, or in retrieval on any label.

    In retrieval a writer's score is that of their best other page, and `rank` counts pages.
    """

    page: LabelledPage
    rank: int
    """Of the page's own writer, from 1. A tie counts against it."""
    score: float
    """For the page's own writer."""
    rival: str
    """The best of the other writers."""
    rival_score: float
    average_precision: float
    """Of its writer's pages, when all enrolled pages are ranked by their similarity to it."""

    @property
    def predicted(self) -> str:
        return self.page.writer if self.rank == 1 else self.rival


class Suspect(NamedTuple):
    """A page whose label deserves a second look."""

    page: LabelledPage
    likely_writer: str
    reason: str


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One method's results. Rates run from 0 to 1."""

    method: Method
    protocol: str
    writers: list[str] = field(repr=False)
    pages: list[LabelledPage] = field(repr=False)
    """All that were enrolled or scored."""
    queries: list[Query] = field(repr=False)
    suspects: list[Suspect] = field(repr=False)
    different_scores: NDArray[np.float32] = field(repr=False)
    """A sample of the queries' scores for writers other than their own."""
    similarity: NDArray[np.float32] = field(repr=False)
    """The mean score of each writer's queries (row) for each writer (column), for the first 500
    writers. A row is NaN if its writer has one page, and so no queries."""
    copies: list[LabelledPage] = field(repr=False)
    """Pages left out because they repeat an earlier page."""
    failed: list[Failed] = field(repr=False)
    """Pages that are blank or unreadable. They are left out, except in retrieval."""
    unanswered: int = 0
    """Retrieval's queries that count as wrong without a score: the page failed, or all of its
    writer's other pages did."""

    @property
    def query_count(self) -> int:
        """What the rates are shares of."""
        return len(self.queries) + self.unanswered

    @property
    def match_curve(self) -> NDArray[np.float64]:
        """Item n - 1 is the share of queries whose writer is among the first n."""
        ranks = [query.rank - 1 for query in self.queries]
        found: NDArray[np.intp] = np.bincount(ranks, minlength=len(self.writers)).cumsum()
        return found / self.query_count

    @property
    def top1(self) -> float:
        return float(self.match_curve[0])

    @property
    def top5(self) -> float:
        return float(self.match_curve[:5][-1])

    @property
    def mean_average_precision(self) -> float:
        return sum(query.average_precision for query in self.queries) / self.query_count

    @property
    def same_scores(self) -> NDArray[np.float32]:
        """Each query's score for its own writer."""
        return np.array([query.score for query in self.queries], np.float32)
