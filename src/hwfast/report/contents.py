"""What a report says, whichever question it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from hwfast.explanation.explaining import Explainer, Scoring
from hwfast.explanation.rereading import Scored
from hwfast.report.charts import Distributions

Tone: TypeAlias = Literal["for", "against", "open"]


@dataclass(frozen=True, slots=True)
class Hand:
    """Pages to show beside the one in question: the first `shown` of them that can be read."""

    label: str
    pages: Sequence[Scored]
    shown: int = 2
    scoring: Callable[[Explainer], Scoring] | None = None
    """How the page was scored against them, if that can be done again."""
    score: float | None = None
    """The answer's score. If it has none for this page, `unlisted_score` says what is shown."""
    unlisted_score: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A row of the table of pages, and what its sheet would show."""

    page: Scored
    outcome: str
    tone: Tone
    cells: Sequence[str | float] = ()
    reason: str | None = None
    """Stands under the page in the table."""
    statement: str | None = None
    """The sheet's first sentence. A finding without one gets no sheet."""
    notes: Sequence[str] = ()
    scores: Sequence[tuple[str, float]] = ()
    distributions: Distributions | None = None
    hands: Sequence[Hand] = ()
    priority: float = 0
    """When not all can have a sheet, those of each outcome with the highest priority do."""


@dataclass(frozen=True, kw_only=True)
class Contents:
    template: str
    findings: Sequence[Finding]
    columns: Sequence[str] = ()
    details: object = None
    """Whatever else the template needs."""
