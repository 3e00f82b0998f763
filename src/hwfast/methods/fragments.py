"""The method of Hasija and Jain: each writer's typical fragments of ink, matched by correlation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from hwfast._core.fragments import LARGEST_WINDOW, count_patterns, cut_windows
from hwfast.kernels import Bitmap, binary_correlation, dilate, kmeans, nearest_prototypes, thin
from hwfast.matching.embeddings import at_intervals, unit
from hwfast.methods.base import Description, Model
from hwfast.methods.published import PublishedMethod
from hwfast.options import check_count
from hwfast.page import Page

MOST_WINDOWS = 4000
"""Of a page or a writer with more windows, this many are taken at even intervals."""

_NIB = 5, 5
_MOST_PAGES = 32
_ITERATIONS = 20
_SHAPES_A_BLOCK = 2048
_SHARE_OF_SHAPES = 2 / 3


@dataclass(frozen=True, kw_only=True)
class Fragments(PublishedMethod):
    """Identifies writers by the shapes that recur in small windows on their writing.

    A description has a row for each window: its pixels in raster order, eight to a byte.

    Options, beside those of PublishedMethod:
        window: The side of a window, in pixels.
        shapes: K, the k-means centres that stand for a writer, or for a page being scored.
        measure: How two shapes are matched: "correlation" or "euclidean".
        patterns: Whether the score also compares how often each small pattern of pixels occurs.
        standard_pen: Whether its strokes are redrawn along their middles at one width.
    """

    name = "fragments"
    PAPER: ClassVar[dict[str, Any]] = {
        "patterns": False,
        "standard_pose": False,
        "standard_pen": False,
    }

    presets: ClassVar = {"paper": PAPER | {"cleaning": False}}
    fitting_options = ("seed", "shapes", "measure", "patterns")

    window: int = 30
    shapes: int = 50
    measure: Literal["correlation", "euclidean"] = "correlation"
    patterns: bool = True
    standard_pen: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("window", self.window, least=8, most=LARGEST_WINDOW)
        check_count("shapes", self.shapes, most=1000)

    def describe(self, page: Page) -> Description:
        page.require_writing()
        return _at_most(MOST_WINDOWS, cut_windows(self._ink(page), self.window))

    def summarise(self, description: Description) -> NDArray[np.float32]:
        counts = count_patterns(Bitmap(self._pixels(description)), self.window)
        return unit(np.sqrt(counts.ravel(), dtype=np.float32))

    def fit(self, descriptions: Sequence[Description], writers: NDArray[np.intp]) -> Model:
        shapes = []
        for pages in np.split(
            np.argsort(writers, kind="stable"), np.bincount(writers).cumsum()[:-1]
        ):
            windows = np.concatenate(
                [descriptions[i] for i in _at_most(_MOST_PAGES, pages).tolist()]
            )
            own = self._find_shapes(_at_most(MOST_WINDOWS, windows))
            # Repeating shapes changes no best match, and gives every writer as many.
            shapes.append(np.resize(own, (self.shapes, own.shape[1])))
        model = super().fit(descriptions, writers) if self.patterns else {}
        return model | {"shapes": np.stack(shapes)}

    def score(self, model: Model, descriptions: Sequence[Description]) -> NDArray[np.float32]:
        pages = [self._find_shapes(description) for description in descriptions]
        sizes = np.array([len(page) for page in pages])
        shapes, writers = np.concatenate(pages), model["shapes"]
        step = _SHAPES_A_BLOCK // self.shapes
        sums = [
            np.add.reduceat(
                self._match(shapes, writers[first : first + step]), sizes.cumsum() - sizes
            )
            for first in range(0, len(writers), step)
        ]
        scores = np.hstack(sums) / sizes[:, None]
        if self.patterns:
            by_patterns = super().score(model, descriptions)
            scores = _SHARE_OF_SHAPES * scores + (1 - _SHARE_OF_SHAPES) * by_patterns
        return np.asarray(scores, np.float32)

    def _ink(self, page: Page) -> Bitmap:
        handwriting = self._seen(page).handwriting
        ink = handwriting.standard_ink() if self.standard_pose else handwriting.ink
        return dilate(thin(ink), _NIB) if self.standard_pen else ink

    def _pixels(self, packed: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.unpackbits(packed, axis=-1, count=self.window**2, bitorder="little")

    def _find_shapes(self, windows: Description) -> NDArray[np.uint8]:
        """Give the k-means centres: packed like windows for correlation, or else in 256 greys."""
        count = min(self.shapes, len(windows))
        centres, _ = kmeans(
            self._pixels(windows), count, seed=self.seed, max_iterations=_ITERATIONS
        )
        if self.measure == "correlation":
            return np.packbits(centres >= 0.5, axis=1, bitorder="little")
        return np.rint(255 * centres).astype(np.uint8)

    def _match(self, shapes: NDArray[np.uint8], writers: NDArray[np.uint8]) -> NDArray[np.floating]:
        """For each shape (row) and writer (column), how like it the writer's nearest shape is."""
        if self.measure == "euclidean":
            squares = np.column_stack([nearest_prototypes(shapes, own)[1] for own in writers])
            similarity: NDArray[np.floating] = 1 - np.sqrt(squares) / (255 * self.window)
        else:
            theirs = self._pixels(writers).reshape(-1, self.window**2)
            correlations = binary_correlation(self._pixels(shapes), theirs)
            similarity = correlations.reshape(len(shapes), len(writers), -1).max(axis=2)
        return similarity


def _at_most(count: int, rows: NDArray[Any]) -> NDArray[Any]:
    return rows[at_intervals(len(rows), count)]
