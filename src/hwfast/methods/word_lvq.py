"""Dey's method: features of each word's skeleton, cell by cell, and LVQ prototypes that vote."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from hwfast._core.layout import Words, find_words_by_closing
from hwfast._core.words import CellOptions, PageWords
from hwfast.blas import one_blas_thread
from hwfast.methods.base import Description, Model
from hwfast.methods.word_scaling import squared_distances
from hwfast.methods.words import WordMethod, segments_in_scan
from hwfast.options import check_count, check_positive, check_rate
from hwfast.page import Page
from hwfast.prototypes import train_prototypes

_WORD_NAMES = ("pressure_thin", "pressure_medial", "aspect_ratio", "depth")
_CELL_NAMES = ("isolated", "corners", "crossings", "branches", "ends", "density")


@dataclass(frozen=True, kw_only=True)
class WordLvq(WordMethod):
    """Identifies writers by the prototypes that their words lie nearest to.

    Options, beside those of WordMethod:
        cell_columns, cell_rows: The grid over each word.
        corner_threshold: The facet model's threshold.
        keep_fine_strokes: Whether the 3x3 opening spares strokes finer than itself.
        thinning: "mended" is `thin`, less its spurs; "paper" is `zhang_suen`.
        own_ink: Whether each word is measured by itself. If not, the page is thinned whole, and
            what reaches into a word's box counts too; `standard_pose` must then be false.
        clusters: K, the k-means clusters of each writer's words.
        kept: q, how many of the tightest clusters become prototypes; None for all.
        epochs, learning_rate: Passes of LVQ1, and the rate that it starts from.
        vote: "soft" goes by the words' mean distance to each writer's nearest prototype; "sum"
            gives each word to the writer of its nearest prototype; "prototype" counts only each
            writer's most-hit prototype.
    """

    name = "word-lvq"
    PAPER: ClassVar[dict[str, Any]] = {
        "features": "paper",
        "standard_pose": False,
        "scaling": "none",
        "keep_fine_strokes": False,
        "clusters": 50,
        "vote": "prototype",
    }
    presets: ClassVar = {
        "paper": PAPER
        | {"cleaning": False, "segmenter": "paper", "thinning": "paper", "own_ink": False}
    }
    fitting_options = ("seed", "scaling", "clusters", "kept", "epochs", "learning_rate", "vote")
    _PEN = "pressure_thin"

    cell_columns: int = 4
    cell_rows: int = 3
    corner_threshold: float = 0.9
    keep_fine_strokes: bool = True
    thinning: Literal["mended", "paper"] = "mended"
    own_ink: bool = True
    clusters: int = 5
    kept: int | None = None
    epochs: int = 10
    learning_rate: float = 0.01
    vote: Literal["soft", "sum", "prototype"] = "soft"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("cell_columns", self.cell_columns, most=32)
        check_count("cell_rows", self.cell_rows, most=32)
        check_positive("corner_threshold", self.corner_threshold)
        if self.standard_pose and not self.own_ink:
            raise ValueError("standard_pose redraws each word by itself, so it needs own_ink=true")
        check_count("clusters", self.clusters)
        if self.kept is not None:
            check_count("kept", self.kept, most=self.clusters)
        check_count("epochs", self.epochs, least=0, most=10_000)
        check_rate("learning_rate", self.learning_rate)

    def cell_borders(self, page: Page) -> NDArray[np.float32]:
        """Give the lines of each word's grid as (n, 2, 2): two (row, column) ends in the scan."""
        return segments_in_scan(self._page_words(page).draw_cells(self._cell_options()), page)

    @one_blas_thread
    def fit(self, descriptions: Sequence[Description], writers: NDArray[np.intp]) -> Model:
        return deque(self.fit_epochs(descriptions, writers), maxlen=1).pop()

    def fit_epochs(
        self, descriptions: Sequence[Description], writers: NDArray[np.intp]
    ) -> Iterator[Model]:
        """Yield the model that k-means gives, and then the model after each epoch."""
        scaling, words, labels = self._training_set(list(descriptions), writers)
        for prototypes, owners in train_prototypes(
            words,
            labels,
            clusters=self.clusters,
            keep=self.kept,
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            seed=self.seed,
        ):
            yield scaling | {"prototypes": prototypes.copy(), "owners": owners}

    @one_blas_thread
    def score(self, model: Model, descriptions: Sequence[Description]) -> NDArray[np.float32]:
        prototypes = model["prototypes"]
        firsts = np.flatnonzero(np.diff(model["owners"], prepend=-1))
        scores = np.empty((len(descriptions), len(firsts)), np.float32)
        for row, description in zip(scores, descriptions, strict=True):
            words = self._scaled(model, description)
            distances = squared_distances(words, prototypes)
            to_writers = np.sqrt(np.minimum.reduceat(distances, firsts, axis=1))
            row[:] = 1 / (1 + to_writers.mean(axis=0))
            if self.vote != "soft" and len(firsts) > 1:
                hits = np.bincount(distances.argmin(axis=1), minlength=len(prototypes))
                votes = (np.add if self.vote == "sum" else np.maximum).reduceat(hits, firsts)
                # Nearness is worth less than a vote: it breaks ties, and ranks writers with none.
                row[:] = (votes + row) / (len(words) + 1)
        return scores

    def _own_names(self) -> tuple[str, ...]:
        return _WORD_NAMES + tuple(
            f"row{row + 1}_column{column + 1}_{name}"
            for row in range(self.cell_rows)
            for column in range(self.cell_columns)
            for name in _CELL_NAMES
        )

    def _evened(self, words: NDArray[np.float32]) -> NDArray[np.float32]:
        # Densities are a few hundredths, where the other features are a few units.
        gains = [30 if name.endswith("density") else 1 for name in self.feature_names]
        return super()._evened(words * np.array(gains, np.float32))

    def _find_words_as_published(self, page: Page) -> Words:
        return page.segmented(find_words_by_closing, self.keep_fine_strokes)

    def _measure(self, words: PageWords) -> NDArray[np.float32]:
        return words.measure_cells(self._cell_options())

    def _cell_options(self) -> CellOptions:
        return CellOptions(
            columns=self.cell_columns,
            rows=self.cell_rows,
            corner_threshold=self.corner_threshold,
            keep_fine_strokes=self.keep_fine_strokes,
            extended=self.features == "extended",
            mended_thinning=self.thinning == "mended",
            own_ink=self.own_ink,
        )
