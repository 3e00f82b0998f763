"""The fastest method: the shapes that chords make along the borders of the ink.

src/cpp/handwriting/features/contour_descriptor.hpp gives the layout of a description.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwfast._core.contour import DIFFERENCE_UNIT, UNIT, VALUES, describe_contours
from hwfast.matching.embeddings import Vectors, concentration
from hwfast.methods.base import Description, Method
from hwfast.page import Page

_NO_CONTRAST = 0x88
# The first values, as a table: the direction and first turn, by the other two turns.
_SHORT_CHORDS = 12 * 5, 5 * 5


@dataclass(frozen=True, kw_only=True)
class Contour(Method):
    name = "contour"
    drift = 30
    fitting_options = ("seed",)

    def describe(self, page: Page) -> Description:
        page.require_writing()
        return describe_contours(page.handwriting)

    def summarise(self, description: Description) -> NDArray[np.float32]:
        return description[:VALUES] * np.float32(UNIT)

    def traits(self, embeddings: Vectors) -> Vectors:
        """Hands whose short chords bend alike in every direction lie far apart."""
        shapes = embeddings[:, : math.prod(_SHORT_CHORDS)].reshape(-1, *_SHORT_CHORDS)
        return concentration(shapes)[:, None]

    def halves(self, description: Description) -> tuple[Description, Description]:
        summary, contrast = self.summarise(description), self.contrasts(description)[0]
        _, *own_contrasts = description[VALUES:].reshape(3, VALUES // 2)
        unknown = np.full(VALUES, _NO_CONTRAST, np.uint8)  # nothing is kept of the eighths
        left, right = (
            np.concatenate([np.rint(half / UNIT).clip(0, 255).astype(np.uint8), own, unknown])
            for half, own in zip(
                (summary + contrast, summary - contrast), own_contrasts, strict=True
            )
        )
        return left, right

    def contrasts(self, description: Description) -> NDArray[np.float32]:
        packed = description[VALUES:].reshape(3, VALUES // 2)
        steps = np.hstack([packed & 15, packed >> 4]).view(np.int8) - 8
        contrasts: NDArray[np.float32] = steps * (np.abs(steps) + 4) * np.float32(DIFFERENCE_UNIT)
        return contrasts
