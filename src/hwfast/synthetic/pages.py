"""Lays words out on pages, and pages out in folders."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hwfast.synthetic.hand import hand_of, trace_word
from hwfast.synthetic.letters import VOCABULARY
from hwfast.synthetic.pen import ink_strokes

PAPER = 250
_WIDTH = 1800  # pixels at 300 dpi
_MARGIN = 100


@dataclass(frozen=True)
class SyntheticPage:
    """A page and the truth about it. Boxes are (top, left, bottom, right), in reading order."""

    grey: NDArray[np.uint8]
    lines: NDArray[np.int32]
    words: NDArray[np.int32]
    text: str


def draw_page(
    writer: int, page: int, *, lines: int = 8, words: int | None = None, dpi: float = 300
) -> SyntheticPage:
    """Page number `page` in the hand of writer number `writer`, the same on every call.

    The page is six inches wide and as tall as its `lines`. Each line is full, or has at most
    `words` words. Another `dpi` gives the same writing at that resolution.
    """
    hand = hand_of(writer)
    random = np.random.default_rng([1, writer, page])
    zoom = dpi / 300
    size = hand.x_height * random.normal(1, 0.025)
    pitch = hand.line_pitch * size
    pen = random.normal(1, 0.04) * zoom
    nib = (hand.nib[0] * pen, hand.nib[1] * pen)
    shape = (round((2 * _MARGIN + lines * pitch) * zoom), round(_WIDTH * zoom))
    grey = np.full(shape, PAPER, np.uint8)

    line_boxes, word_boxes, text = [], [], []
    for line in range(lines):
        left = _MARGIN + random.uniform(0, size)
        slope = random.normal(0, 0.004)
        boxes: list[tuple[int, int, int, int]] = []
        written = []
        while len(boxes) != words:
            word = VOCABULARY[random.integers(len(VOCABULARY))]
            strokes = trace_word(hand, word, random)
            xs = np.concatenate(strokes)[:, 0] * size
            if left + np.ptp(xs) > _WIDTH - _MARGIN / 2:
                break
            baseline = _MARGIN + (line + 0.6) * pitch + slope * left + random.normal(0, 1.5)
            origin = np.array([baseline, left - xs.min()])
            placed = [(origin + stroke[:, ::-1] * [-size, size]) * zoom for stroke in strokes]
            boxes.append(_press(grey, *ink_strokes(placed, nib, random), hand.ink_level))
            written.append(word)
            left += np.ptp(xs) + hand.word_gap * size * random.uniform(0.85, 1.2)
        corners = np.array(boxes)
        line_boxes.append([*corners[:, :2].min(axis=0), *corners[:, 2:].max(axis=0)])
        word_boxes += boxes
        text.append(" ".join(written))
    return SyntheticPage(
        grey,
        np.array(line_boxes, np.int32).reshape(-1, 4),
        np.array(word_boxes, np.int32).reshape(-1, 4),
        "\n".join(text),
    )


def write_page(
    writer: int, page: int, *, lines: int = 8, words: int | None = None, dpi: float = 300
) -> NDArray[np.uint8]:
    """The grey pixels of `draw_page`."""
    return draw_page(writer, page, lines=lines, words=words, dpi=dpi).grey


def write_collection(
    folder: str | os.PathLike[str],
    writers: int | Iterable[int],
    pages: int | Iterable[int],
    *,
    lines: int = 8,
) -> tuple[list[Path], list[str]]:
    """Saves `folder/writer-07/page-2.png` and so on; returns the files and the writer of each.

    `writers` and `pages` are the numbers to draw, or how many, counting from 1.
    """
    page_numbers = _numbers(pages)
    files = []
    for writer in _numbers(writers):
        home = Path(folder, f"writer-{writer:02}")
        home.mkdir(parents=True, exist_ok=True)
        for page in page_numbers:
            files.append(home / f"page-{page}.png")
            Image.fromarray(write_page(writer, page, lines=lines)).save(files[-1], compress_level=1)
    return files, [file.parent.name for file in files]


def _numbers(which: int | Iterable[int]) -> list[int]:
    return list(range(1, which + 1) if isinstance(which, int) else which)


def _press(
    grey: NDArray[np.uint8], coverage: NDArray[np.float32], top: int, left: int, ink_level: float
) -> tuple[int, int, int, int]:
    """Puts a tile of ink on the page and returns the box of what is at least half covered."""
    paper = grey[top : top + coverage.shape[0], left : left + coverage.shape[1]]
    np.minimum(paper, (PAPER - coverage * (PAPER - ink_level)).astype(np.uint8), out=paper)
    rows, columns = (np.flatnonzero(coverage.max(axis=axis) >= 0.5) for axis in (1, 0))
    return top + rows[0], left + columns[0], top + rows[-1] + 1, left + columns[-1] + 1
