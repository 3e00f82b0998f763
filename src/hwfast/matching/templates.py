"""Scores page summaries against enrolled writers, with one linear filter for each.

Under hard whitening a writer's filter answers to that writer's pages and all but ignores the other
enrolled hands: it is a least-squares classifier of one against the rest.
"""

from abc import ABC
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.matching.embeddings import (
    Indices,
    Pages,
    Vectors,
    choose,
    sample_pages,
    summarise,
    summary_blocks,
)
from hwfast.matching.whitening import MOST_FITTED_PAGES, Projection, Space, unit
from hwfast.methods.base import Description, Method, Model

_RIDGE = 0.04


@one_blas_thread
def fit_hands(method: Method, descriptions: Sequence[Description], writers: Indices) -> Model:
    """Fit the whitening on a bounded sample, then pass once over all pages."""
    chosen = sample_pages(writers, MOST_FITTED_PAGES)
    sample = Pages.of(method, choose(descriptions, chosen))
    return enrol_hands(sample, writers[chosen], summary_blocks(method, descriptions), writers)


def enrol_hands(
    sample: Pages, sample_writers: Indices, blocks: Iterable[Vectors], writers: Indices
) -> Model:
    space = Space(sample, sample_writers, _RIDGE)
    model = space.projection(space.hands)
    project = Projection(model)
    sums = np.zeros((writers.max() + 1, len(model["axes"])), np.float32)
    done = 0
    for block in blocks:
        np.add.at(sums, writers[done : done + len(block)], project(block))
        done += len(block)
    return model | {"hands": unit(sums)}


class Hands:
    """A fitted model, ready to score."""

    def __init__(self, model: Model) -> None:
        self._project = Projection(model)
        self._hands = model["hands"]

    @one_blas_thread
    def score(self, summaries: Vectors) -> Vectors:
        """Give the cosine between each page and each writer, on the axes that the writers span."""
        scores: Vectors = self._project(summaries) @ self._hands.T
        return scores


@dataclass(frozen=True, kw_only=True)
class SummaryMethod(Method, ABC):
    """A method that scores by its summaries alone."""

    def fit(self, descriptions: Sequence[Description], writers: Indices) -> Model:
        return fit_hands(self, descriptions, writers)

    def score(self, model: Model, descriptions: Sequence[Description]) -> Vectors:
        return Hands(model).score(summarise(self, descriptions))
