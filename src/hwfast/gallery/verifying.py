"""Weighs one page against another, and says in plain words what the number means."""

from collections.abc import Iterable

import numpy as np

from hwfast.batch import Described, Failed, Outcome
from hwfast.decisions.likelihood import Comparison
from hwfast.errors import BlankPageError, HwfastError, PageError
from hwfast.gallery.answers import rounded
from hwfast.gallery.snapshot import Snapshot
from hwfast.results import PageResult, Verification, page_of

_MEANING = (
    "The ratio compares how often such a score arises from one writer and from two, among the"
    " gallery's pages. It is not the probability that the writer is the same, and holds only as"
    " far as the gallery's script, pens and scans are like these.",
    "It can support an examiner's judgement. It proves nothing alone.",
)
_BOUNDED = "The ratio has been cut to the most that this many reference pairs can support."
_IDENTICAL = "The two are the same scan, so comparing them says nothing about a writer."
_ENROLLED = "The gallery holds a page that is being compared, which can bias the ratio."

# The least log10 ratio for each word, by powers of ten as forensic verbal scales go.
_STRENGTHS = ((3, "strong"), (2, "moderately strong"), (1, "moderate"), (np.log10(2), "weak"))


def only_written_page(outcomes: Iterable[Outcome], source: int) -> Described:
    """The one written page that a side of the comparison must be."""
    written: Described | None = None
    blank: PageError | None = None
    for page in outcomes:
        if isinstance(page, Failed):
            if not isinstance(page.error, BlankPageError):
                raise page.error
            blank = blank or page.error
        elif isinstance(page, Described):
            if written is not None:
                cause = "is one of several written pages; verify takes one a side (see --pages)"
                raise PageError(cause, page.file, page.page)
            written = page
    if written is None:
        raise blank or HwfastError(f"the {('first', 'second')[source]} scan has no page to read")
    return written._replace(source=source)


def verify(snapshot: Snapshot, first: Described, second: Described, enrolled: bool) -> Verification:
    """`enrolled` says that the gallery holds either page."""
    weighed = snapshot.reference.compare(first.description, second.description)
    lowest, highest = weighed.bounds
    caveats = [
        _IDENTICAL if np.array_equal(first.description, second.description) else None,
        _ENROLLED if enrolled else None,
        weighed.caveat,
        None if lowest < weighed.log10_likelihood_ratio < highest else _BOUNDED,
        *_MEANING,
    ]
    return Verification(
        PageResult(*page_of(first)),
        PageResult(*page_of(second)),
        rounded(weighed.score),
        rounded(weighed.log10_likelihood_ratio),
        (rounded(lowest), rounded(highest)),
        weighed.same_writer_pairs,
        weighed.different_writer_pairs,
        _statement(weighed),
        tuple(filter(None, caveats)),
    )


def _statement(weighed: Comparison) -> str:
    size = abs(weighed.log10_likelihood_ratio)
    strength = next((word for least, word in _STRENGTHS if size >= least), None)
    if strength is None:
        return "This score is about as likely from one writer as from two. It supports neither."
    times = f"{float(f'{10**size:.2g}'):,.12g}"
    likelier, other = "one writer", "two different writers"
    if weighed.log10_likelihood_ratio < 0:
        likelier, other = other, likelier
    return (
        f"This score is about {times} times as likely from {likelier} as from {other}."
        f" That is {strength} support for {likelier}."
    )
