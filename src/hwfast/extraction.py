"""Turns each page into a table: of its descriptor, its words or its lines."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from hwfast.batch import BatchOptions, Sources, describe_pages
from hwfast.lazy import lazy_property
from hwfast.methods import DEFAULT_METHOD, Method, MethodChoice, Options, make_method
from hwfast.page import Page
from hwfast.results import Described, Failed

if TYPE_CHECKING:
    from hwfast.methods.words import WordMethod

KINDS = ("pages", "words", "lines")
_BOX = ("top", "left", "bottom", "right")


class Extracted(NamedTuple):
    """A page and its rows. `source` is the index of the source that held it."""

    source: int
    file: str | None
    page: int
    table: NDArray[np.void]
    """A structured array, whose fields are the columns."""


class Extractor(ABC):
    """Describes a page by two blocks of columns: int32 places, and float32 measures."""

    places: tuple[str, ...] = ()
    measures: str | None = None
    """The name of the block of measures, if there is one."""

    @property
    def measure_names(self) -> tuple[str, ...]:
        """Empty if the measures are only numbered."""
        return ()

    def describe(self, page: Page) -> NDArray[np.void]:
        page.require_writing()
        places, measures = self._blocks(page)
        rows = np.empty(len(places), self.row_type(measures.shape[1]))
        for name, column in zip(self.places, places.T, strict=True):
            rows[name] = column
        if self.measures:
            rows[self.measures] = measures
        return rows

    def row_type(self, width: int) -> np.dtype[np.void]:
        block = [(self.measures, np.float32, (width,))] if self.measures else []
        return np.dtype([*((name, np.int32) for name in self.places), *block])

    def named(self, rows: NDArray[np.void]) -> NDArray[np.void]:
        """A view of the rows in which each named measure is a field of its own."""
        return rows.view(self._named_type) if self.measure_names else rows

    @lazy_property
    def _named_type(self) -> np.dtype[np.void]:
        places = [(name, "i4") for name in self.places]
        return np.dtype(places + [(name, "f4") for name in self.measure_names])

    @abstractmethod
    def _blocks(self, page: Page) -> tuple[NDArray[Any], NDArray[Any]]: ...


@dataclass
class _ByMethod(Extractor, ABC):
    method: Method
    version: int

    @property
    def needs_otsu(self) -> bool:
        return self.method.needs_otsu


@dataclass
class _Pages(_ByMethod):
    measures = "descriptor"

    def _blocks(self, page: Page) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.empty((1, 0)), self.method.summarise(self.method.describe(page))[None]


@dataclass
class _Words(_ByMethod):
    method: "WordMethod"
    places = ("word", "line", *_BOX)
    measures = "features"

    @property
    def measure_names(self) -> tuple[str, ...]:
        return self.method.feature_names

    def _blocks(self, page: Page) -> tuple[NDArray[Any], NDArray[Any]]:
        boxes, lines = self.method.word_boxes(page)
        places = np.column_stack([np.arange(len(boxes)) + 1, lines + 1, boxes])
        return places, self.method.measure_words(page)


@dataclass
class _Lines(Extractor):
    places = ("line", *_BOX)

    def _blocks(self, page: Page) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.column_stack([np.arange(len(page.lines)) + 1, page.lines]), np.empty((0, 0))


def make_extractor(
    what: str,
    method: MethodChoice | None = None,
    options: Options = None,
    preset: str | None = None,
) -> Extractor:
    """Raises ValueError if the method or its options do not suit what is asked for."""
    if what == "pages":
        chosen = make_method(method or DEFAULT_METHOD, options, preset=preset)
        return _Pages(chosen, chosen.version)
    if what == "words":
        from hwfast.methods.words import WordMethod

        chosen = make_method(method or "word-lvq", options, preset=preset)
        if not isinstance(chosen, WordMethod):
            raise ValueError(f"{chosen.name} measures no words; word-lvq and word-geometry do")
        return _Words(chosen, chosen.version)
    if what != "lines":
        raise ValueError(f"cannot extract {what!r}; choose from {', '.join(KINDS)}")
    if method or options or preset:
        raise ValueError("lines are the same for every method; give no method or option")
    return _Lines()


def extract(
    sources: Sources,
    what: str = "pages",
    *,
    method: MethodChoice | None = None,
    options: Options = None,
    preset: str | None = None,
    **batch: Unpack[BatchOptions],
) -> Iterator[Extracted | Failed]:
    """Yield a table for each page, lazily and in order; `Failed` for a blank or unreadable one.

    Args:
        sources: One or several of: a file, a folder, an array, a Pillow image, a `Page`.
        what: "pages" gives one row with the field `descriptor`. "words" gives `word`, `line`,
            `top`, `left`, `bottom`, `right` and the named features. "lines" gives `line` and a box.
        method: By default "allograph" for pages and "word-lvq" for words.
        options, preset: The method's options, and a named set of them.
        batch: `jobs`, `read` and `scheduler`, as `hwfast.batch.describe_pages` takes them.
    """
    extractor = make_extractor(what, method, options, preset)
    outcomes = describe_pages(sources, extractor, **batch)
    return (
        Extracted(one.source, one.file, one.page, extractor.named(one.description))
        if isinstance(one, Described)
        else one
        for one in outcomes
    )
