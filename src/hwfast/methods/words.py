"""What the two methods that measure words have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from hwfast._core.layout import Words
from hwfast._core.words import PageWords
from hwfast.blas import one_blas_thread
from hwfast.errors import BlankPageError
from hwfast.kernels import nearest_prototypes
from hwfast.matching.embeddings import places_by_writer
from hwfast.methods.base import Description, Model
from hwfast.methods.published import PublishedMethod
from hwfast.methods.word_scaling import fit_scaling
from hwfast.page import Page

_SIDES = ("east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast")
_BENDS = (*(f"in_{a}" for a in (120, 90, 60, 30)), "0", *(f"out_{a}" for a in (30, 60, 90, 120)))
STROKE_NAMES = tuple(
    f"{chord}_{kind}_{value}"
    for chord in ("short", "long")
    for kind, values in (
        ("heading", range(0, 180, 15)),
        ("bend", _BENDS),
        ("hollow", _SIDES),
        ("bulge", _SIDES),
    )
    for value in values
)
"""The measures of stroke direction and curvature with which extended features end."""

_ROW_WEIGHT = 3
"""Words are about so much longer than tall: a line beside a word is nearer than one above it."""

MOST_WORDS = 1000
"""Of a writer with more words, a random sample of this many is learnt."""


@dataclass(frozen=True, kw_only=True)
class WordMethod(PublishedMethod):
    """A method that describes a page by one row of named features for each word.

    Options, beside those of PublishedMethod:
        segmenter: "shared" for `page.words`, or "paper" for the authors' own word finder.
        features: "paper" for the published ones alone, "extended" for more of their kind as well.
        scaling: How features are weighed: "discriminant" by how well they part the writers,
            "standard" to unit variance, or "none".
    """

    _PEN: ClassVar[str]
    """The feature that is the width of the pen."""

    segmenter: Literal["shared", "paper"] = "shared"
    features: Literal["extended", "paper"] = "extended"
    scaling: Literal["discriminant", "standard", "none"] = "discriminant"

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The names of the columns of `measure_words`."""
        return self._own_names() + (STROKE_NAMES if self.features == "extended" else ())

    def word_boxes(self, page: Page) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Give the boxes of the words that are measured, line by line, and their rows in `lines`.

        With the shared segmenter and cleaning they are `page.words` and `page.word_lines`.
        """
        order, lines = self._reading_order(page)
        return page.in_scan(self._find_words(page).boxes[order]), lines[order]

    def measure_words(self, page: Page) -> NDArray[np.float32]:
        """Give one row of features for each of `word_boxes`."""
        return self._table(page)[self._reading_order(page)[0]]

    def describe(self, page: Page) -> Description:
        page.require_writing()
        words = self._table(page)
        if len(words) == 0:
            raise BlankPageError("no words found", page.file, page.number)
        return words

    def summarise(self, description: Description) -> NDArray[np.float32]:
        embedding: NDArray[np.float32] = self._evened(description).mean(axis=0)
        return embedding

    @abstractmethod
    def _own_names(self) -> tuple[str, ...]:
        """Name the features that come before the measures of strokes."""

    @abstractmethod
    def _measure(self, words: PageWords) -> NDArray[np.float32]:
        """Give the features of all words, flat."""

    @abstractmethod
    def _find_words_as_published(self, page: Page) -> Words: ...

    def _find_words(self, page: Page) -> Words:
        seen = self._seen(page)
        return seen.layout if self.segmenter == "shared" else self._find_words_as_published(seen)

    def _page_words(self, page: Page) -> PageWords:
        return PageWords(self._seen(page).handwriting, self._find_words(page), self.standard_pose)

    def _table(self, page: Page) -> NDArray[np.float32]:
        return self._measure(self._page_words(page)).reshape(-1, len(self.feature_names))

    def _reading_order(self, page: Page) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """Give the order in which the words are read, and the line of each before that sorting.

        Neither paper puts words on lines, so each takes that of the nearest of `page.words`.
        """
        words = self._find_words(page)
        if words is page.layout:
            return np.arange(len(page.word_lines)), page.word_lines
        boxes = words.boxes
        lines = np.zeros(len(boxes), np.int32)
        if len(page.word_lines):
            nearest, _ = nearest_prototypes(_middles(boxes), _middles(page.layout.boxes))
            lines = page.word_lines[nearest]
        return np.lexsort((boxes[:, 1], lines)), lines

    def _evened(self, words: NDArray[np.float32]) -> NDArray[np.float32]:
        """Bring features to like scales: sizes and counts vary by factors, shares do not."""
        own = len(self._own_names())
        return np.hstack([np.log1p(words[:, :own]), 4 * words[:, own:]])

    def _prepared(self, words: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._evened(words) if self.scaling == "discriminant" else words

    @one_blas_thread
    def _training_set(
        self, pages: Sequence[NDArray[np.float32]], writers: NDArray[np.intp]
    ) -> tuple[Model, NDArray[np.float32], NDArray[np.intp]]:
        """Fit the scaling to the words of some pages: it, the scaled words, and their writers."""
        words = np.concatenate(pages)
        labels = np.repeat(writers, [len(page) for page in pages])
        order = np.lexsort((np.random.default_rng(self.seed).random(len(labels)), labels))
        chosen = order[places_by_writer(labels[order]) < MOST_WORDS]
        words, labels = words[chosen], labels[chosen]
        names = self.feature_names
        pen = names.index(self._PEN) if self._PEN in names else None
        scaling = fit_scaling(self.scaling, self._prepared(words), labels, pen)
        return scaling, self._scaled(scaling, words), labels

    def _scaled(self, model: Model, words: NDArray[np.float32]) -> NDArray[np.float32]:
        scaled: NDArray[np.float32] = (self._prepared(words) - model["centre"]) @ model["axes"]
        return scaled


def _middles(boxes: NDArray[np.int32]) -> NDArray[np.float64]:
    middles: NDArray[np.float64] = (boxes[:, :2] + boxes[:, 2:]) / 2
    return middles * (_ROW_WEIGHT, 1)


def segments_in_scan(flat: NDArray[np.float32], page: Page) -> NDArray[np.float32]:
    """Shape the ends of segments as (segment, end, row or column), in the whole scan's pixels."""
    return page.points_in_scan(flat.reshape(-1, 2, 2))
