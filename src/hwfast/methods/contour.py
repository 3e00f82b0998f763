"""The default method: the shapes of the ink's borders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwfast._core.contour import UNIT, VALUES, describe_borders
from hwfast.methods.base import Description, Method, Model
from hwfast.methods.space import fit_space, place, unit
from hwfast.page import Page


@dataclass(frozen=True, kw_only=True)
class Contour(Method):
    name = "contour"

    def describe(self, page: Page) -> Description:
        page.require_writing()
        return describe_borders(page.handwriting)

    def summarise(self, description: Description) -> NDArray[np.float32]:
        return description[:VALUES] * np.float32(UNIT)

    def fit(self, descriptions: Sequence[Description], writers: NDArray[np.intp]) -> Model:
        summaries = np.stack([self.summarise(one) for one in descriptions])
        space = fit_space(summaries[:: 1 + len(summaries) // 1000])
        hands = np.zeros((writers.max() + 1, len(space["axes"])), np.float32)
        np.add.at(hands, writers, place(space, summaries))
        return space | {"hands": unit(hands)}

    def score(self, model: Model, descriptions: Sequence[Description]) -> NDArray[np.float32]:
        summaries = np.stack([self.summarise(one) for one in descriptions])
        scores: NDArray[np.float32] = place(model, summaries) @ model["hands"].T
        return scores
