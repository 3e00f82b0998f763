"""Draws where on a page its score came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageOps

from hwfast.explanation import Form, Shares
from hwfast.explanation.forms import CUTTING_IN_SPOTS, SPOT
from hwfast.explanation.samples import Box, Sample

_LONGEST_SIDE, _LARGEST_SPOT = 1000, 100  # pixels
_CELLS_A_SPOT = 8
_KERNEL = np.array([1, 4, 8, 10, 8, 4, 1]) / 36
_RAISED, _LOWERED = (70, 160, 240), (250, 125, 40)  # as in report.css


@dataclass(frozen=True)
class ScoreMap:
    picture: Image.Image
    frames: list[tuple[float, ...]]
    """The top, left, height and width of each form's spot, in hundredths of the picture."""


def draw_map(sample: Sample, shares: Shares, forms: Sequence[Form]) -> ScoreMap:
    """The written part of the page in grey, under a wash that is as strong as the shares are."""
    spot = SPOT * sample.outline.scale * sample.magnification
    corners = [shares.points.min(axis=0) - 0.8 * spot, shares.points.max(axis=0) + 0.8 * spot]
    top, left, bottom, right = np.rint(corners).astype(int).ravel().tolist()
    box = top, left, bottom, right
    zoom = min(_LONGEST_SIDE / max(bottom - top, right - left), _LARGEST_SPOT / spot)
    scan = ImageOps.autocontrast(sample.cut(box, zoom).image.convert("L"), cutoff=(0.2, 50))
    wash = _wash(shares, box, spot).rotate(-sample.page.turn, expand=True)
    picture = ImageChops.multiply(
        scan.point(lambda level: 50 + level * 205 // 255).convert("RGB"),
        wash.resize(scan.size, Image.Resampling.BILINEAR),
    )
    return ScoreMap(picture, [_frame(form.questioned.box, box, sample.page.turn) for form in forms])


def _wash(shares: Shares, box: Box, spot: float) -> Image.Image:
    extent = np.reshape(box, (2, 2)).T
    cells = np.ceil(np.diff(extent).ravel() * _CELLS_A_SPOT / spot).astype(int)
    heat, _ = np.histogramdd(shares.points, cells, extent.tolist(), weights=shares.values)
    heat = _blurred(_blurred(heat).T).T
    # One scale for both colours, which a few peaks do not set.
    full = np.percentile(np.abs(heat[heat != 0]), 98) if heat.any() else 1
    strength = np.minimum(np.abs(heat) / full, 1)[..., None]
    colours = np.where(heat[..., None] > 0, _RAISED, _LOWERED)
    return Image.fromarray((255 - strength * (255 - colours)).astype(np.uint8))


def _blurred(values: NDArray[np.float64]) -> NDArray[np.float64]:
    padded = np.pad(values, [(len(_KERNEL) // 2,) * 2, (0, 0)])
    return np.asarray(sum(w * padded[n : n + len(values)] for n, w in enumerate(_KERNEL)))


def _frame(cutting: Box, whole: Box, turn: int) -> tuple[float, ...]:
    start, end = np.reshape(whole, (2, 2))
    corners = 100 * (np.reshape(cutting, (2, 2)) - start) / (end - start)
    for _ in range(turn // 90):
        corners = np.column_stack([corners[:, 1], 100 - corners[:, 0]])
    size = np.ptp(corners, axis=0) / CUTTING_IN_SPOTS
    return tuple(np.round([*corners.mean(axis=0) - size / 2, *size], 2).tolist())
