"""What the two methods that measure words have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from hwfast.blas import one_blas_thread
from hwfast.errors import BlankPageError
from hwfast.matching.embeddings import places_by_writer
from hwfast.methods.base import Description, Method, Model
from hwfast.methods.word_space import fit_scaling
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

MOST_WORDS = 1000
"""Of a writer with more words, a random sample of this many is learnt."""


@dataclass(frozen=True, kw_only=True)
class WordMethod(Method):
    """A method that describes a page by one row of named features for each word.

    Options:
        features: "paper" for the published ones alone, "extended" for more of their kind as well.
        standard_pose: Whether words are turned level and brought to one size of writing first.
        scaling: How features are weighed: "discriminant" by how well they part the writers,
            "standard" to unit variance, or "none".
    """

    PAPER: ClassVar[dict[str, Any]]
    """The options that give the method as it was published."""
    _PEN: ClassVar[str]
    """The feature that is the width of the pen."""

    features: Literal["extended", "paper"] = "extended"
    standard_pose: bool = True
    scaling: Literal["discriminant", "standard", "none"] = "discriminant"

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The names of the columns of `measure_words`."""
        return self._own_names() + (STROKE_NAMES if self.features == "extended" else ())

    def word_boxes(self, page: Page) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Give the box of each row of `measure_words`, and the number of its line from 0."""
        return page.words, page.word_lines

    def measure_words(self, page: Page) -> NDArray[np.float32]:
        """Give one row of features for each row of `page.words`."""
        return self._measure(page).reshape(-1, len(self.feature_names))

    def describe(self, page: Page) -> Description:
        page.require_writing()
        words = self.measure_words(page)
        if len(words) == 0:
            raise BlankPageError("no words found", page.file, page.number)
        return words

    def summarise(self, description: Description) -> NDArray[np.float32]:
        summary: NDArray[np.float32] = self._evened(description).mean(axis=0)
        return summary

    @abstractmethod
    def _own_names(self) -> tuple[str, ...]:
        """Name the features that come before the measures of strokes."""

    @abstractmethod
    def _measure(self, page: Page) -> NDArray[np.float32]:
        """Give the features of all words, flat."""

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


def segments_in_scan(flat: NDArray[np.float32], page: Page) -> NDArray[np.float32]:
    """Shape the ends of segments as (segment, end, row or column), in the whole scan's pixels."""
    return flat.reshape(-1, 2, 2) + np.array(page.origin, np.float32)
