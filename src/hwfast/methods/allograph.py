"""The default method: how a hand forms each part of a letter, beside the contours' texture.

A description is the contour method's, then one for each window, then size and pen, as
src/cpp/handwriting/features/allograph_descriptor.hpp lays them out.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwfast._core import contour
from hwfast._core.allograph import (
    AXES,
    GAIN,
    PARTS,
    SIZE_AND_PEN_UNIT,
    SIZE_AND_PEN_VALUES,
    STEP_UNIT,
    UNIT,
    WINDOWS,
    describe_allographs,
)
from hwfast.matching.embeddings import Block, Vectors, concentration
from hwfast.methods.base import Description, Method
from hwfast.methods.contour import Contour
from hwfast.page import Page

_TEXTURE = Contour()
_VALUES = PARTS * AXES
_WINDOW = np.dtype(
    [
        ("values", np.int8, _VALUES),
        ("contrasts", [("step", "<u2"), ("bits", np.uint8, _VALUES // 4)], 3),
    ]
)
_WINDOWS_END = -SIZE_AND_PEN_VALUES
_WINDOWS_START = _WINDOWS_END - len(WINDOWS) * _WINDOW.itemsize
_SHIFTS = np.array([[0], [2], [4], [6]], np.uint8)


@dataclass(frozen=True, kw_only=True)
class Allograph(Method):
    name = "allograph"
    drift = 45
    fitting_options = ("seed",)
    # Tuned on every second writer of IAM, KHATT, AHAWP and CEDAR's "and".
    # Size and pen help to rank, but are no evidence of a hand.
    blocks = (
        Block(contour.VALUES, 0.7, gain=0.2),
        Block(_VALUES, 1),
        Block(_VALUES, 1, gain=0.8),
        Block(SIZE_AND_PEN_VALUES, 0.25, gain=0),
    )

    def describe(self, page: Page) -> Description:
        texture = _TEXTURE.describe(page)
        return np.concatenate([texture, describe_allographs(page.handwriting)])

    def summarise(self, description: Description) -> Vectors:
        texture, windows, size_and_pen = _split(description)
        shapes = windows["values"].ravel() * np.float32(UNIT * GAIN)
        return np.concatenate(
            [_TEXTURE.summarise(texture), shapes, size_and_pen * np.float32(SIZE_AND_PEN_UNIT)]
        )

    def traits(self, embeddings: Vectors) -> Vectors:
        """A script that is unlike the codebook's shifts all parts alike, in every hand.

        That takes up the windows' fixed length, and so draws its hands together.
        """
        windows = embeddings[:, contour.VALUES : _WINDOWS_END].reshape(-1, 2, PARTS, AXES)
        small, large = windows.swapaxes(0, 1)
        common = np.square(large.mean(axis=1)).sum(axis=1)
        coarse = np.square(large[..., : AXES // 4]).sum(axis=(1, 2))
        shares = np.log(np.column_stack([common, coarse]) + 1e-6)
        return np.column_stack([_TEXTURE.traits(embeddings), concentration(small), shares])

    def halves(self, description: Description) -> tuple[Description, Description]:
        texture, windows, size_and_pen = _split(description)
        shift = _contrasts(windows)[:, 0] / UNIT

        def half(own_texture: Description, sign: int, quarters: int) -> Description:
            own = np.zeros_like(windows)  # nothing is kept of the eighths
            own["values"] = np.rint(windows["values"] + sign * shift).clip(-127, 127)
            own["contrasts"][:, 0] = windows["contrasts"][:, quarters]
            return np.concatenate([own_texture, own.view(np.uint8), size_and_pen])

        left, right = _TEXTURE.halves(texture)
        return half(left, 1, 1), half(right, -1, 2)

    def contrasts(self, description: Description) -> Vectors:
        texture, windows, size_and_pen = _split(description)
        steady = np.zeros((3, len(size_and_pen)), np.float32)
        return np.hstack(
            [_TEXTURE.contrasts(texture), *_contrasts(windows) * np.float32(GAIN), steady]
        )


def _split(description: Description) -> tuple[Description, NDArray[np.void], Description]:
    windows = np.ascontiguousarray(description[_WINDOWS_START:_WINDOWS_END])
    return description[:_WINDOWS_START], windows.view(_WINDOW), description[_WINDOWS_END:]


def _contrasts(windows: NDArray[np.void]) -> Vectors:
    """(window, contrast, value)."""
    packed = windows["contrasts"]
    levels = (packed["bits"][:, :, None] >> _SHIFTS & 3).reshape(len(windows), 3, _VALUES)
    steps = packed["step"][..., None] * np.float32(STEP_UNIT)
    contrasts: Vectors = (levels - np.float32(1.5)) * steps
    return contrasts
