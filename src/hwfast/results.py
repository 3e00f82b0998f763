"""What a gallery answers. Higher scores mean more alike.

A page that is blank or unreadable gets a `hwfast.batch.Failed` in place of its answer.
"""

from dataclasses import dataclass
from typing import Literal

from hwfast.batch import Described, Failed, Known
from hwfast.scans import Crop


@dataclass(frozen=True, slots=True)
class PageResult:
    """The page that an answer is about."""

    source: int
    """Which of the sources held the page, from 0."""
    file: str | None
    """None for pixels that came from no file."""
    page: int
    """From 1."""
    digest: str
    """The SHA-256 of the file; empty unless `digests=True` asked for it."""


def page_of(outcome: Described | Known) -> tuple[int, str | None, int, str]:
    """The fields of a `PageResult`."""
    return outcome.source, outcome.file, outcome.page, outcome.digest


@dataclass(frozen=True, slots=True)
class EnrolledPage:
    """A page in the gallery."""

    file: str | None
    """The absolute path that the page was enrolled from."""
    page: int
    digest: str
    writer: str | None
    crop: Crop | None


@dataclass(frozen=True, slots=True)
class Admission(PageResult):
    """A page that an enrolment added, found there already, or gave the writer that it lacked."""

    writer: str | None
    status: Literal["added", "already enrolled", "labelled"]


@dataclass(frozen=True, slots=True)
class Conflict(PageResult):
    """A page left out because the gallery has the same scan under another writer."""

    writer: str
    enrolled: EnrolledPage


@dataclass(frozen=True, slots=True)
class Enrolment:
    """How many pages had each status of `Admission`, and the pages that were left out."""

    added: int
    already_enrolled: int
    labelled: int
    conflicts: tuple[Conflict, ...]
    failed: tuple[Failed, ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    """An enrolled writer, scored against a page."""

    writer: str
    score: float


@dataclass(frozen=True, slots=True)
class Identification(PageResult):
    """Who wrote a page."""

    writer: str | None
    """The first candidate if it matches well enough to be named, and otherwise None."""
    candidates: tuple[Candidate, ...]
    """Best first."""
    undecided: str | None
    """Why nobody could be accepted or refused, if so: the gallery may be too small."""


@dataclass(frozen=True, slots=True)
class DocumentIdentification(Identification):
    """One answer for the written `pages` of a file, of which `page` is the first."""

    pages: tuple[int, ...]
    blank_pages: tuple[int, ...]
    odd_pages: tuple[int, ...]
    """Pages whose hand seems to differ from the rest."""


@dataclass(frozen=True, slots=True)
class ClaimCheck(PageResult):
    """A page weighed against the enrolled writer that it is claimed to be by."""

    claimed: str
    verdict: Literal["supported", "contradicted", "inconclusive"]
    score: float
    """For the claimed writer."""
    candidates: tuple[Candidate, ...]
    undecided: str | None


@dataclass(frozen=True, slots=True)
class Verification:
    """The evidence that two pages share a writer, with the gallery as the reference population.

    The ratio says how much more often such a score arises between pages of one writer than of
    two. It is not the probability that the writer is the same.
    """

    first: PageResult
    second: PageResult
    score: float
    log10_likelihood_ratio: float
    bounds: tuple[float, float]
    """The lowest and highest log10 ratio that the reference pairs can support."""
    same_writer_pairs: int
    different_writer_pairs: int
    statement: str
    """What the ratio means, in plain words."""
    caveats: tuple[str, ...]
    """What the ratio does not mean, and whatever weakens this one."""


@dataclass(frozen=True, slots=True)
class Match(EnrolledPage):
    """A page in the gallery, scored against another."""

    score: float


@dataclass(frozen=True, slots=True)
class SearchResult(PageResult):
    """The gallery's pages that are most like a page."""

    matches: tuple[Match, ...]
    """Best first."""


@dataclass(frozen=True, slots=True)
class GroupedPage(PageResult):
    """A page of a pile, and the hand that it is in."""

    group: str
    """Shared by the pages of one hand: `writer`, or else "group-1", "group-2" and so on."""
    writer: str | None
    """The enrolled writer whom the group matches, if any."""
