"""Columns, openings, and single columns that only look like two."""

from functools import cache

import numpy as np
import pytest

import hwfast
from tests.handwriting.sheets import turned, writing
from tests.methods.shapes import page_of

PITCH = 70


@cache
def block(writer, lines, words=4, dpi=150):
    ink = writing(writer, lines=lines, words=words, dpi=dpi)
    rows, columns = (np.flatnonzero(ink.any(axis)) for axis in (1, 0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def laid_out(*placed):
    """A sheet with blocks at (top, left), and the boxes of their own lines, block after block."""
    corner = np.max([np.add(ink.shape, at) for ink, at in placed], axis=0)
    sheet, lines = np.zeros(corner + 20, bool), []
    for ink, (top, left) in placed:
        sheet[top : top + ink.shape[0], left : left + ink.shape[1]] |= ink
        lines += list(page_of(ink).lines + 2 * [top, left])
    return sheet, np.array(lines)


def in_a_row(*blocks, top=20, gutter=80, drop=0):
    lefts = np.cumsum([20, *(ink.shape[1] + gutter for ink in blocks)])
    return [(ink, (top + drop * i, lefts[i])) for i, ink in enumerate(blocks)]


def assert_read_in_order(*placed):
    sheet, lines = laid_out(*placed)
    found = page_of(sheet).lines
    assert len(found) == len(lines)
    assert np.abs(found - lines).max() <= 12


@pytest.mark.parametrize(
    ("lengths", "gutter", "drop"),
    [((8, 8), 80, 0), ((8, 8), 30, 30), ((5, 10), 400, 0), ((9, 9, 4), 80, 9), ((6,) * 4, 60, 0)],
)
def test_columns_are_read_one_after_another(lengths, gutter, drop):
    blocks = (block(1 + i % 2, lines) for i, lines in enumerate(lengths))
    assert_read_in_order(*in_a_row(*blocks, gutter=gutter, drop=drop))


def test_the_pages_of_an_opening_may_differ_in_size_and_slope():
    left, right = turned(block(1, 8), 3) < 128, turned(block(2, 11, dpi=110), -3) < 128
    assert_read_in_order(*in_a_row(left, right, gutter=200))


@pytest.mark.parametrize("degrees", [-10, 5])
def test_a_tilted_page_has_the_same_columns(degrees):
    sheet, _ = laid_out(*in_a_row(block(1, 8), block(2, 8)))
    page = hwfast.Page(turned(sheet, degrees))
    assert (page.lines[:, 1] > page.shape[1] / 3).tolist() == [False] * 8 + [True] * 8


def test_a_heading_and_a_paragraph_across_the_columns_stay_whole():
    heading, column, paragraph = block(1, 1, 6), block(1, 8), block(1, 3, 9)
    tops = np.cumsum([20, *(len(one) + 25 for one in (heading, column, paragraph))])
    assert_read_in_order(
        (heading, (tops[0], 300)),
        *in_a_row(column, column, top=tops[1]),
        (paragraph, (tops[2], 20)),
        *in_a_row(column, column, top=tops[3]),
    )


def test_a_flourish_in_the_gutter_does_not_end_the_columns():
    sheet, lines = laid_out(*in_a_row(block(1, 12), block(1, 12)))
    middle = lines[12:, 1].min() - 40
    for y in range(250, 550):
        sheet[y, middle + int(30 * np.sin(y / 9)) :][:6] = True
    lefts = page_of(sheet).lines[:, 1]
    assert (lefts > middle / 2).tolist() == [False] * 12 + [True] * 12


def test_initials_set_apart_stay_with_their_verses():
    verses = block(1, 12).copy()
    start = np.flatnonzero(verses.any(0))[0] + 35
    verses = np.insert(verses, [start] * 45, False, axis=1)
    assert_read_in_order(*in_a_row(verses, verses, gutter=60))


def words_at(lefts_by_line):
    words = [block(writer, 1, 1) for writer in range(1, 8)]
    return laid_out(
        *(
            (word, (PITCH * (line + 1) - len(word) // 2, left))
            for line, lefts in enumerate(lefts_by_line)
            for i, left in enumerate(lefts)
            for word in [words[(line + 3 * i) % 7][:, :130]]
        )
    )[0]


@pytest.mark.parametrize(
    "lefts_by_line",
    [
        [range(20, 1400, 280)] * 12,
        [[20, *range(320, 1200, 160)]] * 12,
        [range(20 + line % 3 * 330, 1400, 160) for line in range(12)],
        [[*range(20, 600, 160), *range(700 + line % 4 // 3 * 300, 1500, 160)] for line in range(4)],
    ],
    ids=["wide gaps in line", "a list", "indents", "a hole"],
)
def test_white_within_a_column_does_not_part_it(lefts_by_line):
    assert len(page_of(words_at(lefts_by_line)).lines) == len(lefts_by_line)


def test_long_labels_stay_with_longer_entries():
    labels, entries = block(2, 12, 2), block(2, 12, 14)
    assert len(page_of(laid_out(*in_a_row(labels, entries, gutter=40))[0]).lines) == 12
