"""Draws what was found on a page."""

from collections.abc import Iterable
from io import BytesIO
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFont

from hwfast._core.bitmap import Bitmap
from hwfast._core.page import Handwriting

# From Okabe and Ito's palette and Tol's, which colour-blind readers can tell apart.
COLOURS = {
    "ink": "#000000",
    "removed": "#d55e00",
    "skeleton": "#f0e442",
    "cells": "#56b4e9",
    "baselines": "#cc79a7",
    "words": "#009e73",
    "lines": "#0072b2",
}
# For each reason of the cleaning's: its colour, and its words in the key.
REASONS = {
    "rule": (COLOURS["removed"], "rule or grid"),
    "border": ("#882255", "border or blot"),
    "speck": ("#e69f00", "speck"),
    "print": ("#aa4499", "print"),
    "show-through": ("#999933", "show-through"),
    "picture": ("#ee7799", "picture, initial or stamp"),
    "other pen": ("#ee2222", "another pen"),
    "outside regions": ("#44aa99", "outside the regions"),
}
_HAND_COLOURS = "#0072b2", "#d55e00", "#009e73", "#aa4499", "#999933", "#882255"
_OFF_THE_SHEET = "#b8c4e0", "not the sheet"
_FADED = [255 - (255 - level) // 3 for level in range(256)]


def left_out(handwriting: Handwriting) -> dict[str, NDArray[np.bool_]]:
    """The ink removed for each reason that applies, on the upright sheet."""
    removed = np.asarray(handwriting.removed)
    if not removed.any():
        return {}
    names, reasons = list(REASONS), np.zeros(removed.shape, np.uint8)
    by_size = sorted(handwriting.left_out, key=lambda one: (one[1] - one[3]) * (one[4] - one[2]))
    for reason, top, left, bottom, right in by_size:  # so that the smallest box counts
        reasons[top:bottom, left:right] = names.index(reason)
    return {names[n]: removed & (reasons == n) for n in np.unique(reasons[removed])}


def draw_findings(
    handwriting: Handwriting,
    *,
    grey: NDArray[np.uint8] | None = None,
    origin: tuple[int, int] = (0, 0),
    lines: NDArray[np.int32] | None = None,
    words: NDArray[np.int32] | None = None,
    cells: NDArray[np.float32] | None = None,
    baselines: NDArray[np.float32] | None = None,
    skeleton: Bitmap | None = None,
) -> Image.Image:
    """The ink kept and left out, and whatever else is given, as the scan lies, with a key below.

    `grey` is the scan, shown faded so that writing which never became ink can be seen. `lines` and
    `words` are boxes; `cells` and `baselines` are segments, each two (row, column) ends. Both are
    in the pixels of the whole scan, of which the picture starts at `origin`.
    """
    placement = handwriting.placement
    picture, draw, pen = _faded(
        np.full(placement.scan_shape, 255, np.uint8) if grey is None else grey
    )
    key = [(COLOURS["ink"], "writing" + (f", turned {placement.turn}" if placement.turn else ""))]

    def in_scan(mask: Bitmap | NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(placement.in_scan(mask if isinstance(mask, Bitmap) else Bitmap(mask)))

    if (surround := ~in_scan(np.ones(handwriting.ink.shape, np.bool_))).any():
        tint = Image.new("RGB", picture.size, _OFF_THE_SHEET[0])
        picture.paste(ImageChops.multiply(picture, tint), Image.fromarray(surround))
        key.append(_OFF_THE_SHEET)
    for name, segments, thickness in [("cells", cells, 1), ("baselines", baselines, 2 * pen - 1)]:
        if segments is not None:
            for ends in (segments - origin)[:, :, ::-1].tolist():
                draw.line(ends, COLOURS[name], thickness)
            key.append((COLOURS[name], name))
    for name, boxes, margin in [("words", words, pen), ("lines", lines, 4 * pen)]:
        if boxes is not None:
            _draw_boxes(draw, boxes - np.tile(origin, 2), COLOURS[name], margin, pen)
            key.append((COLOURS[name], f"{name}: {len(boxes)}"))
    # The ink comes after the layers, so that none buries it.
    for reason, mask in left_out(handwriting).items():
        colour, words_for_it = REASONS[reason]
        picture.paste(colour, Image.fromarray(in_scan(mask)))
        key.append((colour, f"left out: {words_for_it}"))
    picture.paste(COLOURS["ink"], Image.fromarray(in_scan(handwriting.ink)))
    if skeleton is not None:
        picture.paste(COLOURS["skeleton"], Image.fromarray(in_scan(skeleton)))
        key.append((COLOURS["skeleton"], "skeleton"))
    return _with_key(picture, key)


def draw_hands(
    hands: Iterable[tuple[str, Handwriting, NDArray[np.int32]]],
    grey: NDArray[np.uint8],
    origin: tuple[int, int] = (0, 0),
) -> Image.Image:
    """Each hand's ink and lines in a colour of its own, over the faded scan, with a key below.

    A hand is its words in the key, its writing alone, and its lines' boxes in the whole scan.
    """
    picture, draw, pen = _faded(grey)
    key = []
    for (label, own, lines), colour in zip(hands, cycle(_HAND_COLOURS)):
        _draw_boxes(draw, lines - np.tile(origin, 2), colour, 2 * pen, pen)
        picture.paste(colour, Image.fromarray(np.asarray(own.placement.in_scan(own.ink))))
        key.append((colour, label))
    return _with_key(picture, key)


def to_png(picture: Image.Image, longest_side: int | None = None) -> bytes:
    """The picture as a PNG file, shrunk if it is larger than `longest_side`."""
    if longest_side is not None:
        picture = picture.reduce(-(-max(picture.size) // longest_side))
    file = BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _faded(grey: NDArray[np.uint8]) -> tuple[Image.Image, ImageDraw.ImageDraw, int]:
    """The scan to draw on, and a width of pen that suits its size."""
    picture = Image.fromarray(grey).point(_FADED).convert("RGB")
    return picture, ImageDraw.Draw(picture), 1 + max(picture.size) // 1500


def _draw_boxes(
    draw: ImageDraw.ImageDraw, boxes: NDArray[np.integer], colour: str, margin: int, pen: int
) -> None:
    for top, left, bottom, right in boxes.tolist():
        corners = (left - margin, top - margin, right + margin - 1, bottom + margin - 1)
        draw.rectangle(corners, outline=colour, width=pen)


def _with_key(picture: Image.Image, key: list[tuple[str, str]]) -> Image.Image:
    size = max(12, picture.width // 60)
    font = ImageFont.load_default(size)
    lengths = [font.getlength(text) + 3 * size for _, text in key]
    width = max(picture.width, round(max(lengths)))
    corners: list[tuple[float, int]] = []
    left, top = float(size), picture.height + size
    for length in lengths:
        if corners and left + length > width + size:
            left, top = size, top + 2 * size
        corners.append((left, top))
        left += length
    framed = Image.new("RGB", (width, top + 2 * size), "#eeeeee")
    framed.paste(picture)
    draw = ImageDraw.Draw(framed)
    for (colour, text), (left, top) in zip(key, corners, strict=True):
        draw.rectangle((left, top, left + size, top + size), colour)
        draw.text((left + 1.4 * size, top + size / 2), text, "black", font, anchor="lm")
    return framed
