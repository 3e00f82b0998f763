"""The method of Romero, Travieso, Alonso and Ferrer: the sizes of words and of their zones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from hwfast._core.layout import Words, find_words_by_boxes
from hwfast._core.words import PageWords
from hwfast.blas import one_blas_thread
from hwfast.methods import word_classifiers as classifiers
from hwfast.methods.base import Description, Model
from hwfast.methods.words import WordMethod, segments_in_scan
from hwfast.options import check_count, check_positive, check_rate
from hwfast.page import Page

_PAPER_NAMES = (
    *("length", "ink", "letter_width", "body_height", "ascender_height", "descender_height"),
    *("ascender_to_body", "descender_to_body", "descender_to_ascender", "body_to_letter_width"),
)
_MORE_NAMES = (
    *("stroke_width", "run_length", "border_to_length", "length_per_stroke", "length_per_piece"),
    *("loops_per_100", "loop_area", "peaks_per_100", "troughs_per_100"),
    *("upper_scatter", "lower_scatter"),
)
_FEWEST_WORDS = 8
"""However short they are, this many words of a page are heard."""


@dataclass(frozen=True, kw_only=True)
class WordGeometry(WordMethod):
    """Identifies writers by the proportions of their words, with networks or SVMs.

    Options, beside those of WordMethod:
        longest: The share of a page's words that is used, the longest first.
        classifier: "network", "linear-svm" or "rbf-svm".
        networks, hidden_units, epochs: How many networks vote, their size and their training.
        cost, gamma: The SVMs' C, and the RBF kernel's gamma; None suits it to the words' spread.
        vote: "sum" counts each word for the writer that most networks, or the SVMs, choose; "soft"
            averages their outputs.
    """

    name = "word-geometry"
    PAPER: ClassVar[dict[str, Any]] = {
        "features": "paper",
        "standard_pose": False,
        "scaling": "standard",
        "longest": 0.5,
        "vote": "sum",
    }
    presets: ClassVar = {"paper": PAPER | {"cleaning": False, "segmenter": "paper"}}
    fitting_options = (
        *("seed", "scaling", "longest", "classifier", "networks", "hidden_units", "epochs"),
        *("cost", "gamma", "vote"),
    )
    _PEN = "stroke_width"

    longest: float = 0.75
    classifier: Literal["network", "linear-svm", "rbf-svm"] = "network"
    networks: int = 10
    hidden_units: int = 42
    epochs: int = 20
    cost: float = 10.0
    gamma: float | None = None
    vote: Literal["soft", "sum"] = "soft"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_rate("longest", self.longest)
        for name in "networks", "hidden_units", "epochs":
            check_count(name, getattr(self, name), most=10_000)
        check_positive("cost", self.cost)
        if self.gamma is not None:
            check_positive("gamma", self.gamma)

    def baselines(self, page: Page) -> NDArray[np.float32]:
        """Give each word's upper and lower baseline as (2n, 2, 2): two (row, column) ends each."""
        return segments_in_scan(self._page_words(page).draw_baselines(), page)

    @one_blas_thread
    def fit(self, descriptions: Sequence[Description], writers: NDArray[np.intp]) -> Model:
        pages = [self._longer_words(description) for description in descriptions]
        scaling, words, labels = self._training_set(pages, writers)
        if labels.max() == 0:
            return scaling
        if self.classifier == "linear-svm":
            return scaling | classifiers.fit_linear_svms(words, labels, cost=self.cost)
        if self.classifier == "rbf-svm":
            return scaling | classifiers.fit_rbf_svms(
                words, labels, cost=self.cost, gamma=self.gamma
            )
        return scaling | classifiers.fit_networks(
            words,
            labels,
            count=self.networks,
            hidden_units=self.hidden_units,
            epochs=self.epochs,
            seed=self.seed,
        )

    @one_blas_thread
    def score(self, model: Model, descriptions: Sequence[Description]) -> NDArray[np.float32]:
        return np.array([self._score_page(model, page) for page in descriptions], np.float32)

    def _score_page(self, model: Model, description: Description) -> NDArray[np.floating]:
        words = self._scaled(model, self._longer_words(description))
        if "hidden" in model:
            outputs = classifiers.run_networks(model, words)
        elif "weights" in model:
            outputs = classifiers.run_svms(model, words)[None]
        else:  # One writer has nobody to be told from: say how near the page is to their words.
            return np.array([1 / (1 + np.linalg.norm(words.mean(axis=0)))])
        soft: NDArray[np.floating] = outputs.mean(axis=(0, 1))
        if self.vote == "soft":
            return soft
        # Outputs are worth less than a vote: they break ties, and rank writers with none.
        ballots = np.sum(outputs == outputs.max(axis=2, keepdims=True), axis=0)
        choices = np.argmax(ballots + _squeezed(outputs.mean(axis=0)), axis=1)
        return (np.bincount(choices, minlength=len(soft)) + _squeezed(soft)) / (len(words) + 1)

    def _longer_words(self, words: Description) -> NDArray[np.float32]:
        count = max(_FEWEST_WORDS, round(self.longest * len(words)))
        return words[np.argsort(-words[:, _PAPER_NAMES.index("length")], kind="stable")[:count]]

    def _own_names(self) -> tuple[str, ...]:
        return _PAPER_NAMES + (_MORE_NAMES if self.features == "extended" else ())

    def _find_words_as_published(self, page: Page) -> Words:
        return page.segmented(find_words_by_boxes)

    def _measure(self, words: PageWords) -> NDArray[np.float32]:
        return words.measure_geometry(self.features == "extended")


def _squeezed(outputs: NDArray[np.floating]) -> NDArray[np.floating]:
    """Map numbers into (0, 1), keeping their order."""
    squeezed: NDArray[np.floating] = 0.5 + np.arctan(outputs) / np.pi
    return squeezed
