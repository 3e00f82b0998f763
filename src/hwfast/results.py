"""What comes out for a page, from a batch or from a gallery. Higher scores mean more alike."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

from hwfast.errors import PageError
from hwfast.page_hands import DescribedHand
from hwfast.scans import Crop
from hwfast.text import counted


class Failed(NamedTuple):
    """A page that is blank or unreadable. A file that cannot be opened fails once."""

    source: int
    file: str | None
    page: int
    error: PageError


@dataclass(frozen=True, slots=True)
class PageResult:
    """The page that a result is about."""

    source: int
    """Which of the sources held the page, from 0."""
    file: str | None
    """None for a page that came from memory."""
    page: int
    """From 1."""
    digest: str
    """The SHA-256 of the file, or of pixels in memory; empty unless `digests=True` asked for it."""
    crop: Crop | None
    """The part of the page that was read."""
    turn: int | None
    """How far the page was turned clockwise to be read: 0, 90, 180 or 270 degrees.

    None for a page that an enrolment knew already, and so did not read.
    """

    @property
    def place(self) -> tuple[int, str | None, int, str, Crop | None, int | None]:
        """These fields, to start another result about the same page."""
        return self.source, self.file, self.page, self.digest, self.crop, self.turn


@dataclass(frozen=True, slots=True)
class Described(PageResult):
    """What a method made of a page, and the writer that the page was given."""

    writer: str | None
    description: NDArray[Any]
    turned_round: NDArray[Any] | None = None
    """Of a page that was turned, if asked for: its description the other way up."""
    hands: tuple[DescribedHand, ...] = ()
    """If asked for, with the main hand first. `description` is then that hand's alone."""
    hands_turned_round: tuple[DescribedHand, ...] = ()

    @property
    def other_hands(self) -> int:
        return len(self.hands[1:])

    def other_way_up(self) -> "Described":
        if self.turned_round is None:
            raise ValueError("the page was described one way up only")
        return replace(
            self,
            turn=((self.turn or 0) + 180) % 360,
            description=self.turned_round,
            turned_round=self.description,
            hands=self.hands_turned_round,
            hands_turned_round=self.hands,
        )


Outcome: TypeAlias = Described | Failed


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
    """A page that an enrolment added, found there already, or gave a first or another writer."""

    writer: str | None
    status: Literal["added", "already enrolled", "labelled", "relabelled"]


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
    relabelled: int = field(default=0, kw_only=True)


FaultKind: TypeAlias = Literal["twins", "copy", "stray", "junk"]


@dataclass(frozen=True, slots=True)
class GalleryFault:
    """Something in a gallery that deserves a look."""

    kind: FaultKind
    writers: tuple[str, ...]
    pages: tuple[EnrolledPage, ...]
    """Empty for twins."""
    reason: str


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
    """Why nobody could be accepted or refused, if so: the method may need a larger gallery."""
    reason: str | None = field(default=None, kw_only=True)
    """Why nobody was named, as a sentence. None if somebody was."""
    other_hands: int = field(default=0, kw_only=True)
    """How many hands beside the main one were seen on the page; of a document, the most on any."""
    twins: tuple[str, ...] = field(default=(), kw_only=True)
    """Other names under which the named writer's hand seems to be enrolled too."""


@dataclass(frozen=True, slots=True)
class DocumentIdentification(Identification):
    """One answer for the written `pages` of a file, of which `page` is the first."""

    pages: tuple[int, ...]
    blank_pages: tuple[int, ...]
    odd_pages: tuple[int, ...]
    """Pages whose hand seems to differ from the rest."""


Verdict: TypeAlias = Literal["supported", "contradicted", "inconclusive"]


@dataclass(frozen=True, slots=True)
class ClaimCheck(PageResult):
    """A page weighed against the enrolled writer that it is claimed to be by."""

    claimed: str
    verdict: Verdict
    score: float
    """For the claimed writer."""
    candidates: tuple[Candidate, ...]
    undecided: str | None
    reason: str | None = field(default=None, kw_only=True)
    """Why the claim is not supported, as a sentence. None if it is."""
    other_hands: int = field(default=0, kw_only=True)
    """How many hands beside the main one were seen on the page; of a document, the most on any."""


@dataclass(frozen=True, slots=True)
class DocumentClaimCheck(ClaimCheck):
    """One verdict on the written `pages` of a file that are claimed for one writer."""

    pages: tuple[int, ...]
    blank_pages: tuple[int, ...]
    odd_pages: tuple[int, ...]
    """Pages whose hand seems to differ from the rest."""
    failed_pages: tuple[int, ...]
    """Pages of the file that could not be read. Each has a `Failed` too."""


@dataclass(frozen=True, slots=True)
class Hand:
    """The lines of a page that one person wrote."""

    writer: str | None
    """The enrolled writer whom they match, if any."""
    lines: tuple[tuple[int, int, int, int], ...]
    """Top, left, bottom and right in the scan's pixels, as in `Page.lines`."""
    line_numbers: tuple[int, ...]
    """Their places in reading order, from 1."""


@dataclass(frozen=True, slots=True)
class PageHands(PageResult):
    """Which lines of a page are whose."""

    hands: tuple[Hand, ...]
    """The one with most writing first. Each line of the page is in one."""

    @property
    def other_hands(self) -> int:
        return len(self.hands) - 1


@dataclass(frozen=True, slots=True)
class Verification:
    """The evidence that two writings share a writer, with any gallery as the reference population.

    The ratio says how much more often so close a match arises from one writer than from
    two. It is not the probability that the writer is the same.
    """

    first: PageResult
    second: PageResult
    """The first page that was used on each side."""
    score: float
    log10_likelihood_ratio: float
    bounds: tuple[float, float]
    """The lowest and highest log10 ratio that the calibration and the reference can support."""
    same_writer_pairs: int
    different_writer_pairs: int
    """Among the pages of the gallery's nearest other writers, who are the reference."""
    statement: str
    """What the ratio means, in plain words."""
    caveats: tuple[str, ...]
    """What the ratio does not mean, and whatever weakens this one."""
    _: KW_ONLY
    resemblance: float = 0
    """How much say the reference had: 0 for none or a foreign one, and 0.88 at most."""
    first_pages: tuple[PageResult, ...] = ()
    second_pages: tuple[PageResult, ...] = ()
    """The pages that were pooled on each side."""
    first_odd_pages: tuple[PageResult, ...] = ()
    second_odd_pages: tuple[PageResult, ...] = ()
    """Those left out, since they seem not to be in their side's main hand."""
    method: str = ""
    """The name of the method that described them."""

    def reference_in_words(self) -> str:
        lowest, highest = self.bounds
        reach = f"The log10 ratio could range from {lowest:.1f} to {highest:.1f}."
        if not self.different_writer_pairs:
            return reach
        return (
            f"The gallery resembles the case, and has a say, to {self.resemblance:.0%}. Its nearest"
            f" other writers give {counted(self.same_writer_pairs, 'pair')} of pages by one writer"
            f" and {self.different_writer_pairs:,} by two. {reach}"
        )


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
class EmbeddedPage(PageResult):
    """A page as a gallery's search sees it."""

    vector: NDArray[Any]
    """Of unit length. Its dot product with an enrolled page's is their score in a search."""


@dataclass(frozen=True, slots=True)
class GroupedPage(PageResult):
    """A page of a pile, and the hand that it is in."""

    group: str
    """Shared by the pages of one hand: an enrolled writer's name, or "group-1" and so on."""
    writer: str | None
    """The enrolled writer whom the group matches, or of a gallery's own page its writer, if any."""
    _: KW_ONLY
    confidence: float = 1
    """How surely the page belongs where it is, from 0 to 1."""
    next_group: str | None = None
    """The nearest other group, if there is one."""
