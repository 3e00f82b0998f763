"""Draws what was found on a page."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from hwfast._core.bitmap import Bitmap
from hwfast._core.page import Handwriting

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {
    "ink": "#000000",
    "removed": "#d55e00",
    "skeleton": "#f0e442",
    "cells": "#56b4e9",
    "baselines": "#cc79a7",
    "words": "#009e73",
    "lines": "#0072b2",
}
_FADED = [255 - (255 - level) // 3 for level in range(256)]


def draw_findings(
    handwriting: Handwriting,
    *,
    grey: NDArray[np.uint8] | None = None,
    lines: NDArray[np.int32] | None = None,
    words: NDArray[np.int32] | None = None,
    cells: NDArray[np.float32] | None = None,
    baselines: NDArray[np.float32] | None = None,
    skeleton: Bitmap | None = None,
) -> Image.Image:
    """The ink kept and removed, and whatever else is given, pixel for pixel, with a key below.

    `grey` is the scan, shown faded so that writing which never became ink can be seen. `lines` and
    `words` are boxes; `cells` and `baselines` are segments, each two (row, column) ends.
    """
    height, width = handwriting.ink.shape
    paper = Image.new("L", (width, height), 255) if grey is None else Image.fromarray(grey)
    picture = paper.point(_FADED).convert("RGB")
    draw = ImageDraw.Draw(picture)
    pen = 1 + max(height, width) // 1500
    key = {}

    masks = {"ink": handwriting.ink, "removed": handwriting.removed, "skeleton": skeleton}
    for name, mask in masks.items():
        if mask is not None:
            picture.paste(COLOURS[name], Image.fromarray(np.asarray(mask)))
            key[name] = name
    for name, segments, thickness in [("cells", cells, 1), ("baselines", baselines, 2 * pen - 1)]:
        if segments is not None:
            for ends in segments[:, :, ::-1].tolist():
                draw.line(ends, COLOURS[name], thickness)
            key[name] = name
    for name, boxes, margin in [("words", words, pen), ("lines", lines, 4 * pen)]:
        if boxes is not None:
            for top, left, bottom, right in boxes.tolist():
                corners = (left - margin, top - margin, right + margin - 1, bottom + margin - 1)
                draw.rectangle(corners, outline=COLOURS[name], width=pen)
            key[name] = f"{name}: {len(boxes)}"
    return _with_key(picture, key)


def to_png(picture: Image.Image, longest_side: int | None = None) -> bytes:
    """The picture as a PNG file, shrunk if it is larger than `longest_side`."""
    if longest_side is not None:
        picture = picture.reduce(-(-max(picture.size) // longest_side))
    file = BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _with_key(picture: Image.Image, key: dict[str, str]) -> Image.Image:
    size = max(12, picture.width // 60)
    font = ImageFont.load_default(size)
    entry_widths = [font.getlength(text) + 3 * size for text in key.values()]
    width = max(picture.width, round(sum(entry_widths)))
    framed = Image.new("RGB", (width, picture.height + 3 * size), "#eeeeee")
    framed.paste(picture)
    draw = ImageDraw.Draw(framed)
    left, top = float(size), picture.height + size
    for (name, text), entry_width in zip(key.items(), entry_widths, strict=True):
        draw.rectangle((left, top, left + size, top + size), COLOURS[name])
        draw.text((left + 1.4 * size, top + size / 2), text, "black", font, anchor="lm")
        left += entry_width
    return framed
