"""Weighs whether two writings share a writer."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from hwfast.decisions.likelihood import RatioModel, in_words
from hwfast.errors import BlankPageError, HwfastError, PageError
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery
from hwfast.results import (
    Described,
    Failed,
    Outcome,
    PageResult,
    Verification,
)

_MEANING = (
    "The ratio compares how often such a score arises from one writer and from two, among the"
    " gallery's pages. It is not the probability that the writer is the same, and holds only as"
    " far as the gallery's script, pens and scans are like these.",
    "It can support an examiner's judgement. It proves nothing alone.",
)
_BOUNDED = "The ratio has been cut to the most that this many reference pairs can support."
_IDENTICAL = "The two are the same scan, so comparing them says nothing about a writer."
_ENROLLED = "The gallery holds a page that is being compared, which can bias the ratio."
_HALVES = (
    "Few writers in the gallery have two pages, so the two halves of a page stood in for pairs by "
    "one writer. They share pen and sitting, so a ratio that favours two writers may be overstated."
)


def one_page_a_side(outcomes: Iterable[Outcome]) -> list[Described]:
    """The one written page of each of two sources."""
    written: dict[int, Described] = {}
    blank: dict[int, PageError] = {}
    for page in outcomes:
        if isinstance(page, Failed):
            if not isinstance(page.error, BlankPageError):
                raise page.error
            blank.setdefault(page.source, page.error)
        elif written.setdefault(page.source, page) is not page:
            cause = "is one of several written pages; verify takes one a side (see --pages)"
            raise PageError(cause, page.file, page.page)
    for source, side in enumerate(("first", "second")):
        if source not in written:
            raise blank.get(source) or HwfastError(f"the {side} scan has no page to read")
    return [written[0], written[1]]


def verify(fitted: FittedGallery, pair: list[Described], is_enrolled: bool) -> Verification:
    """`is_enrolled` says that the gallery holds either page."""
    model: RatioModel = fitted.parts["ratios"]
    score, log10_ratio = model.compare(fitted.method.embeddings(descriptions_of(pair)).load())
    lowest, highest = model.bounds
    caveats = {
        _IDENTICAL: np.array_equal(pair[0].description, pair[1].description),
        _ENROLLED: is_enrolled,
        _HALVES: model.by_halves,
        _BOUNDED: not lowest < log10_ratio < highest,
    }
    return Verification(
        PageResult(*pair[0].place),
        PageResult(*pair[1].place),
        rounded(score),
        rounded(log10_ratio),
        (rounded(lowest), rounded(highest)),
        len(model.same),
        len(model.different),
        in_words(log10_ratio),
        (*compress(caveats, caveats.values()), *_MEANING),
    )
