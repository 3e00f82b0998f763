"""A page with its pixels: its shapes, its main text, and pieces cut from its scan."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hwfast._core.allograph import WINDOWS, Outline
from hwfast.lazy import lazy_property
from hwfast.matching.embeddings import Vectors
from hwfast.page import Page
from hwfast.scans import Scan

Box: TypeAlias = tuple[int, int, int, int]

_FULL_LINE = 0.6  # of the page's usual line; chosen by eye on wills and medieval manuscripts


class Cutting(NamedTuple):
    """A piece of a scan."""

    file: str | None
    page: int
    box: Box
    """Top, left, bottom and right in the scan's pixels. It may reach past the scan's edge."""
    image: Image.Image
    """In the scan's own colours, and turned as the page was read."""


@dataclass(eq=False)
class Sample:
    """A page as it was scored, with its pixels."""

    scan: Scan
    page: Page
    dpi: float | None = None

    @lazy_property
    def outline(self) -> Outline:
        return Outline(self.page.handwriting)

    @lazy_property
    def keys(self) -> Vectors:
        """The (row, column) on the sheet of each point at which a shape is taken."""
        return self.outline.keys_on_sheet()

    @lazy_property
    def shapes(self) -> list[tuple[Vectors, Vectors]]:
        """For each window, the keys' coordinates and their shares in the letter parts."""
        return [self.outline.sorted_shapes(window) for window in range(len(WINDOWS))]

    @lazy_property
    def ink(self) -> NDArray[np.bool_]:
        """On the sheet."""
        return np.asarray(self.page.handwriting.ink)

    @lazy_property
    def text_lines(self) -> list[NDArray[np.int32]]:
        """The words' boxes in each line of the main text.

        Page numbers, ornaments and clerks' notes make lines too, but for their height they hold
        little that is like the page's mean shape.
        """
        layout = self.page.layout
        lines = [layout.boxes[layout.word_lines == line] for line in np.unique(layout.word_lines)]
        members = np.reshape([self.keys_in(words) for words in lines], (len(lines), len(self.keys)))
        if not members.any():
            return []
        likeness = sum(shapes @ shapes.mean(axis=0) for shapes, _ in self.shapes)
        sizes = ((words[:, 2:] - words[:, :2]).T for words in lines)
        fullness = members @ likeness / [np.average(tall, weights=wide) for tall, wide in sizes]
        usual = np.median(fullness.repeat(members.sum(axis=1)))
        return list(compress(lines, fullness >= _FULL_LINE * usual))

    def keys_in(self, boxes: NDArray[np.int32]) -> NDArray[np.bool_]:
        """Which keys lie in any of these boxes on the sheet. Keys may lie just off the ink."""
        (rows, columns), slack = self.keys.T.copy(), 2 * self.outline.scale
        top, left, bottom, right = boxes.T.astype(np.float32)[..., None]
        is_level = (top - slack <= rows) & (rows <= bottom + slack)
        return np.asarray(
            (is_level & (left - slack <= columns) & (columns <= right + slack)).any(0)
        )

    @lazy_property
    def magnification(self) -> float:
        """The scan's pixels for each of the sheet's, at its middle."""
        steps = np.array([[0, 0], [0, 16], [16, 0]]) + np.divide(self.page.handwriting.ink.shape, 2)
        middle, *others = self.page.points_in_scan(steps.astype(np.float32))
        return float(np.sqrt(abs(np.linalg.det(others - middle))) / 16)

    @property
    def box(self) -> Box:
        """What was read of the scan."""
        (top, left), (height, width) = self.scan.origin, self.scan.grey.shape
        return top, left, top + height, left + width

    def cut(self, box: Box, zoom: float) -> Cutting:
        top, left, bottom, right = box
        size = max(round(zoom * (right - left)), 1), max(round(zoom * (bottom - top)), 1)
        edges = np.subtract(box, 2 * self.scan.origin)
        image = _cut_plane(self.scan.grey, edges, size, 255)
        if self.scan.chroma is not None:
            colours = [_cut_plane(plane, edges / 2, size, 128) for plane in self.scan.chroma]
            image = Image.merge("YCbCr", [image, *colours]).convert("RGB")
        upright = image.rotate(-self.page.turn, expand=True)
        return Cutting(self.scan.file, self.scan.page, box, upright)


def _cut_plane(
    plane: NDArray[np.uint8], edges: NDArray[np.float64], size: tuple[int, int], blank: int
) -> Image.Image:
    top, left = np.floor(edges[:2]).astype(int).tolist()
    bottom, right = np.ceil(edges[2:]).astype(int).tolist()
    piece = Image.new("L", (right - left, bottom - top), blank)
    inside = plane[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    piece.paste(Image.fromarray(inside), (max(-left, 0), max(-top, 0)))
    box = edges[1] - left, edges[0] - top, edges[3] - left, edges[2] - top
    return piece.resize(size, Image.Resampling.BILINEAR, box, reducing_gap=1)
