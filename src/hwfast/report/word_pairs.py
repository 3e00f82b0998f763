"""Finds the words of two hands that look most alike, for a person to compare.

It stands in where a score cannot be shared out, and no score rests on it. Words are matched by the
directions of their strokes on a coarse grid, which tends to pair a word with the same word, or
with one that shares a run of letters.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from hwfast.explanation.samples import Sample

_USUAL_WORD_HEIGHT = 72  # pixels
_MOST_WORDS = 150
_GRID = (3, 10)
_CELL, _BLOCK = 8, 4  # pixels
_DIRECTIONS = 8
_HEIGHT, _WIDTH = (_CELL * cells for cells in _GRID)
_ROWS_IN_DEVIATIONS = 2.2  # of the ink, on each side of its centre
_LENGTH_PENALTY = 0.15  # for a word e times as long as the other


def alike_words(
    questioned: Sample, known: Sequence[Sample], count: int
) -> list[tuple[Image.Image, Image.Image]]:
    """Up to `count` pairs, cut from the scans and scaled to a like size."""
    if not known:
        return []
    samples = [questioned, *known]
    boxes = [_telling_words(one.page.layout.boxes) for one in samples]
    own, *others = map(shape_words, (one.ink for one in samples), boxes)
    words = [(one, some, box) for one, some in zip(samples, boxes, strict=True) for box in some]
    pairs = best_pairs(own, np.concatenate(others), count)
    return [(_cut_word(*words[a]), _cut_word(*words[len(own) + b])) for a, b in pairs]


def shape_words(ink: NDArray[np.bool_], boxes: NDArray[np.int32]) -> NDArray[np.float32]:
    """A row for each word: how much stroke runs in each direction in each cell, then its length."""
    if not len(boxes):
        return np.empty((0, _GRID[0] * _GRID[1] * _DIRECTIONS + 1), np.float32)
    words = np.stack([_stretch(ink[top:bottom, left:right]) for top, left, bottom, right in boxes])
    down, across = np.gradient(words.astype(np.float32), axis=(1, 2))
    turns = np.arctan2(down, across) * (_DIRECTIONS / (2 * np.pi))
    directions = np.rint(turns).astype(np.intp) % _DIRECTIONS
    # Counted in small blocks first, since sharing out each pixel by itself is slow.
    shape = (len(boxes), _HEIGHT // _BLOCK, _WIDTH // _BLOCK, _DIRECTIONS)
    word, row, column = np.ogrid[: len(boxes), :_HEIGHT, :_WIDTH]
    bins = ((word * shape[1] + row // _BLOCK) * shape[2] + column // _BLOCK) * shape[3] + directions
    strengths = np.sqrt(down * down + across * across)
    blocks = np.bincount(bins.ravel(), strengths.ravel(), math.prod(shape)).reshape(shape)
    cells = _pooling(_GRID[1]) @ (_pooling(_GRID[0]) @ blocks.swapaxes(1, 2)).swapaxes(1, 2)
    lengths = np.log((boxes[:, 3] - boxes[:, 1]) / np.median(boxes[:, 2] - boxes[:, 0]))
    return np.column_stack([np.sqrt(cells).reshape(len(boxes), -1), lengths]).astype(np.float32)


def best_pairs(
    first: NDArray[np.float32], second: NDArray[np.float32], count: int
) -> list[tuple[int, int]]:
    """Up to `count` pairs of rows from two `shape_words`, best first, using no word twice."""
    if not len(first) or not len(second):
        return []
    # What all words share says nothing about any pair.
    usual = np.concatenate([first, second])[:, :-1].mean(axis=0)
    a, b = (shapes[:, :-1] - usual for shapes in (first, second))
    similarity = a @ b.T / (np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1)) + 1e-6)
    similarity -= _LENGTH_PENALTY * np.abs(first[:, -1:] - second[:, -1])
    pairs = []
    for _ in range(min(count, len(first), len(second))):
        row, column = divmod(int(similarity.argmax()), len(second))
        pairs.append((row, column))
        similarity[row] = similarity[:, column] = -np.inf
    return pairs


def _telling_words(boxes: NDArray[np.int32]) -> NDArray[np.int32]:
    """Leaves out single letters and marks, which look alike in any hand, and merged lines."""
    if not len(boxes):
        return boxes
    heights, widths = (boxes[:, 2:] - boxes[:, :2]).T
    usual = np.median(heights)
    long_enough = widths >= min(1.5 * usual, np.median(widths))
    kept: NDArray[np.int32] = boxes[long_enough & (heights > 0.4 * usual) & (heights < 2.5 * usual)]
    return kept[:_MOST_WORDS]


def _cut_word(sample: Sample, boxes: NDArray[np.int32], box: NDArray[np.int32]) -> Image.Image:
    """Scaled so that the usual one of the page's `boxes` is as tall as any other page's."""
    usual = float(np.median(boxes[:, 2] - boxes[:, 0])) * sample.magnification
    padded = sample.page.in_scan(box[None])[0] + round(usual / 12) * np.array([-1, -1, 1, 1])
    return sample.cut(tuple(padded.tolist()), _USUAL_WORD_HEIGHT / usual).image


def _stretch(word: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Fits the word to the grid by the spread of its ink, which one long tail hardly moves."""
    rows, weights = np.arange(len(word)), np.count_nonzero(word, axis=1) + 1e-6
    weights /= weights.sum()
    centre = rows @ weights
    reach = 1 + _ROWS_IN_DEVIATIONS * math.sqrt((rows - centre) ** 2 @ weights)
    band = (0, round(centre - reach), word.shape[1], round(centre + reach))
    image = Image.fromarray(word * np.uint8(255)).crop(band)
    image = image.resize((_WIDTH, _HEIGHT), Image.Resampling.BOX)
    return np.asarray(image.filter(ImageFilter.BoxBlur(1)))


def _pooling(cells: int) -> NDArray[np.float32]:
    """The matrix that shares each block of an axis between its two nearest cells."""
    centres = np.arange(_BLOCK / 2, cells * _CELL, _BLOCK) / _CELL
    distances = centres - (np.arange(cells)[:, None] + 0.5)
    weights: NDArray[np.float32] = np.maximum(1 - np.abs(distances), 0).astype(np.float32)
    return weights
