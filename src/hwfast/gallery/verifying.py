"""Weighs whether two writings share a writer."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np

from hwfast.batch import BatchOptions, Source, Sources, describe_pages, each_source
from hwfast.decisions.likelihood import RatioModel, in_words
from hwfast.errors import BlankPageError, GalleryError, HwfastError, PageError
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.matching.embeddings import Embeddings
from hwfast.methods import Method
from hwfast.results import (
    Described,
    PageResult,
    Verification,
)
from hwfast.text import pages_by_file

Sides: TypeAlias = tuple[list[Described], list[Described]]

_MEANING = (
    "The ratio compares how often such a score arises from one writer and from two, among the"
    " gallery's pages. It is not the probability that the writer is the same, and holds only as"
    " far as the gallery's script, pens and scans are like these.",
    "It can support an examiner's judgement. It proves nothing alone.",
)
_BOUNDED = "The ratio has been cut to the most that this many reference pairs can support."
_IDENTICAL = "The two are the same scan, so comparing them says nothing about a writer."
_SHARED = "The same scan is on both sides, which favours one writer whoever wrote the rest: {}."
_ODD = "Some of the {} side seems to be in another hand than the rest, and was left out: {}."
_ENROLLED = "The gallery holds a page that is being compared, which can bias the ratio."
_HALVES = (
    "Few writers in the gallery have two pages, so the two halves of a page stood in for pairs by "
    "one writer. They share pen and sitting, so a ratio that favours two writers may be overstated."
)


class Weight(NamedTuple):
    """The evidence for one writer, and what it rests on."""

    score: float
    log10_ratio: float
    bounds: tuple[float, float]
    same_writer_pairs: int
    different_writer_pairs: int
    caveats: tuple[str, ...]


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
    with closing(describe_pages(sources(), method, **batch | BatchOptions(digests=True))) as pages:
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
    weight = weigh(fitted, descriptions_of(first), descriptions_of(second))
    in_second = set(map(_content, second))
    shared = [page for page in first if _content(page) in in_second]
    caveats = {
        _IDENTICAL if len(first) == len(second) == 1 else _SHARED.format(_listed(shared)): shared,
        _ODD.format("first", _listed(first_odd)): first_odd,
        _ODD.format("second", _listed(second_odd)): second_odd,
        _ENROLLED: is_enrolled and any(map(is_enrolled, first + second)),
    }
    return Verification(
        PageResult(*first[0].place),
        PageResult(*second[0].place),
        rounded(weight.score),
        rounded(weight.log10_ratio),
        (rounded(weight.bounds[0]), rounded(weight.bounds[1])),
        weight.same_writer_pairs,
        weight.different_writer_pairs,
        in_words(weight.log10_ratio),
        (*compress(caveats, caveats.values()), *weight.caveats),
        first_pages=_places(first),
        second_pages=_places(second),
        first_odd_pages=_places(first_odd),
        second_odd_pages=_places(second_odd),
        method=fitted.method.name,
    )


def weigh(fitted: FittedGallery, first: Pages, second: Pages) -> Weight:
    """Weigh two hands, each pooled from its pages. `fitted` may have no parts."""
    model: RatioModel | None = fitted.parts.get("ratios")
    if model is None:
        raise GalleryError("a likelihood ratio needs a reference gallery")
    score, log10_ratio = model.compare(_pooled(fitted, first) + _pooled(fitted, second))
    lowest, highest = model.bounds
    caveats = {_HALVES: model.by_halves, _BOUNDED: not lowest < log10_ratio < highest}
    said = (*compress(caveats, caveats.values()), *_MEANING)
    return Weight(score, log10_ratio, model.bounds, len(model.same), len(model.different), said)


def _pooled(fitted: FittedGallery, pages: Pages) -> Embeddings:
    each, weights = fitted.method.embeddings(pages).load(), fitted.pooling_weights(pages)
    differences = np.tensordot(weights, each.differences, 1)
    return replace(each, vectors=weights @ each.vectors, differences=differences)


def _content(page: Described) -> bytes:
    """The same for the same pixels, however they were saved."""
    return page.description.tobytes()


def _places(pages: Iterable[Described]) -> tuple[PageResult, ...]:
    return tuple(PageResult(*page.place) for page in pages)


def _listed(pages: Iterable[Described]) -> str:
    return pages_by_file((page.file or f"source {page.source}", page.page) for page in pages)
