"""Weighs whether two writings share a writer."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import compress
from typing import TypeAlias

import numpy as np

from hwfast.batch import BatchOptions, Source, Sources, describe_pages, each_source
from hwfast.decisions.evidence import weigh
from hwfast.decisions.likelihood import in_words, pair_score
from hwfast.decisions.open_set import FEWEST_WRITERS
from hwfast.errors import BlankPageError, GalleryError, HwfastError, PageError
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery
from hwfast.methods import Method
from hwfast.results import (
    Described,
    PageResult,
    Verification,
)
from hwfast.text import pages_by_file

Sides: TypeAlias = tuple[list[Described], list[Described]]

_MEANING = (
    "The ratio compares how often so close a match arises from one writer and from two. It is not"
    " the probability that the writer is the same, and does not allow for disguise or imitation.",
    "It can support an examiner's judgement. It proves nothing alone.",
)
_BOUNDED = "The ratio has been cut to the most that its calibration can support."
_NO_REFERENCE = (
    "No other writers' pages show how alike hands of this kind are, so the ratio rests on the"
    " collections that hwfast was calibrated on."
)
_FOREIGN = (
    "The gallery's writing is too unlike this, or its writers are too few, to say much. The ratio"
    " rests mostly on the collections that hwfast was calibrated on."
)
_CHANGED = "A writer who changes pen or style can look like another, so the ratio goes no lower."
_IDENTICAL = "The two are the same scan, so comparing them says nothing about a writer."
_SHARED = "The same scan is on both sides, which favours one writer whoever wrote the rest: {}."
_ODD = "Some of the {} side seems to be in another hand than the rest, and was left out: {}."
_MIXED = "Another hand seems to have written some lines, which were left out, of {}."
_ENROLLED = "The gallery holds a page that is being compared, which can bias the ratio."


def read_sides(first: Sources, second: Sources, method: Method, batch: BatchOptions) -> Sides:
    """Each side's written pages, each scan once. Raises PageError for one that is unreadable.

    Sources are numbered through both sides.
    """
    side_of: list[int] = []

    def sources() -> Iterator[Source]:
        for side, some in enumerate((first, second)):
            for source in each_source(some):
                side_of.append(side)
                yield source

    written: tuple[dict[bytes, Described], ...] = {}, {}
    blank: dict[int, PageError] = {}
    with closing(
        describe_pages(sources(), method, hands="several", **batch | BatchOptions(digests=True))
    ) as pages:
        for page in pages:
            if isinstance(page, Described):
                written[side_of[page.source]].setdefault(_content(page), page)
            elif isinstance(page.error, BlankPageError):
                blank.setdefault(side_of[page.source], page.error)
            else:
                raise page.error
    for side, name in enumerate(("first", "second")):
        if not written[side]:
            raise blank.get(side) or HwfastError(f"the {name} side has no page to read")
    return list(written[0].values()), list(written[1].values())


def verify(
    fitted: FittedGallery, sides: Sides, is_enrolled: Callable[[Described], bool] | None = None
) -> Verification:
    """Weigh each side's main hand against the other's. `fitted` may have no parts."""
    is_main = [fitted.in_main_hand(descriptions_of(side)) for side in sides]
    first, second = map(list, map(compress, sides, is_main))
    first_odd, second_odd = map(list, map(compress, sides, map(np.logical_not, is_main)))
    calibration = fitted.method.calibration
    if not calibration.absolute and len(fitted.writers) < FEWEST_WRITERS:
        raise GalleryError(
            f"{fitted.method.name} with these options has no calibration of its own, so a"
            f" likelihood ratio needs a reference gallery of at least {FEWEST_WRITERS} writers"
        )
    case = fitted.pair(descriptions_of(first), descriptions_of(second))
    evidence = weigh(calibration, [case])
    (ratio,), (resemblance,) = evidence.log10_ratios(), evidence.resemblance
    lowest, (highest,) = evidence.bounds()
    sizes = [
        round(float(rival.profile.pages)) for rival in compress(case[2:], ~evidence.is_party[0])
    ]
    same_pairs = sum(math.comb(size, 2) for size in sizes)
    in_second = set(map(_content, second))
    shared = [page for page in first if _content(page) in in_second]
    mixed = [page for page in first + second if page.other_hands]
    caveats = {
        _IDENTICAL if len(first) == len(second) == 1 else _SHARED.format(_listed(shared)): shared,
        _ODD.format("first", _listed(first_odd)): first_odd,
        _ODD.format("second", _listed(second_odd)): second_odd,
        _MIXED.format(_listed(mixed)): mixed,
        _ENROLLED: is_enrolled and any(map(is_enrolled, first + second)),
        _FOREIGN if sizes else _NO_REFERENCE: resemblance < 0.5,
        _BOUNDED: ratio >= highest,
        _CHANGED: ratio < lowest + 0.1,
    }
    return Verification(
        PageResult(*first[0].place),
        PageResult(*second[0].place),
        rounded(pair_score(case)),
        rounded(ratio),
        (rounded(lowest), rounded(highest)),
        same_pairs,
        math.comb(sum(sizes), 2) - same_pairs,
        in_words(ratio),
        (*compress(caveats, caveats.values()), *_MEANING),
        resemblance=rounded(resemblance),
        first_pages=_places(first),
        second_pages=_places(second),
        first_odd_pages=_places(first_odd),
        second_odd_pages=_places(second_odd),
        method=fitted.method.name,
    )


def _content(page: Described) -> bytes:
    """The same for the same pixels, however they were saved."""
    return page.description.tobytes()


def _places(pages: Iterable[Described]) -> tuple[PageResult, ...]:
    return tuple(PageResult(*page.place) for page in pages)


def _listed(pages: Iterable[Described]) -> str:
    return pages_by_file((page.file or f"source {page.source}", page.page) for page in pages)
