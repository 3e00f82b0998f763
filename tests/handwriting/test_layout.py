import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import hwfast
from benchmarks import layout as measured
from hwfast import kernels
from hwfast._core.words import PageWords
from hwfast.synthetic import draw_page
from tests.handwriting.sheets import turned, writing
from tests.methods.shapes import page_of


@pytest.mark.parametrize(("writer", "dpi"), [(1, 300), (2, 300), (3, 150), (4, 100), (5, 600)])
def test_lines_and_words_are_those_written(writer, dpi):
    truth = draw_page(writer, 1, lines=5, dpi=dpi)
    page = hwfast.Page(truth.grey)
    assert len(page.lines) == measured.matches(page.lines, truth.lines) == 5
    assert measured.word_f1([page.words], [truth.words]) > 0.95


def assert_like_the_straight_page(page):
    """Resampling may tip one doubtful gap."""
    counts, expected = np.bincount(page.word_lines), np.bincount(page_of(writing()).word_lines)
    assert len(counts) == len(expected)
    assert np.abs(counts - expected).sum() <= 1


@pytest.mark.parametrize("degrees", [-15, 4, 12])
def test_a_tilted_page_has_the_same_lines(degrees):
    assert_like_the_straight_page(hwfast.Page(turned(writing(), degrees)))


def test_lines_may_bend_by_more_than_their_distance():
    ink = np.pad(writing(), ((0, 200), (0, 0)))
    for x in range(ink.shape[1]):
        ink[:, x] = np.roll(ink[:, x], int(160 * (2 * x / ink.shape[1] - 1) ** 2))
    assert_like_the_straight_page(page_of(ink))


def test_words_joined_across_lines_are_cut_apart():
    clean = page_of(writing())
    upper, lower = (clean.words[clean.word_lines == line][0] for line in (1, 2))
    ink = writing().copy()
    x = max(upper[1], lower[1]) + 20
    ink[(upper[0] + upper[2]) // 2 : (lower[0] + lower[2]) // 2, x : x + 5] = True
    assert kernels.label(ink)[1] < kernels.label(writing())[1]
    assert page_of(ink).word_lines.tolist() == clean.word_lines.tolist()


@pytest.mark.parametrize("writer", [1, 2, 3, 5])
def test_lines_so_close_that_they_touch_are_told_apart(writer):
    pitch = int(0.45 * np.diff(page_of(writing(writer, dpi=150)).lines[:, 0]).mean())
    ink = np.zeros((600, 2500), bool)
    for number in range(4):
        line = writing(writer, lines=1, dpi=150, words=8 + number % 3)
        ink[number * pitch :, number * 53 :][: len(line), : line.shape[1]] |= line
    assert len(page_of(ink).lines) == 4


def test_a_short_last_line_counts_and_stray_marks_do_not():
    ink = np.pad(np.vstack([writing(), writing(lines=1, words=1)]), ((0, 400), (0, 300)))
    before = page_of(ink)
    assert np.bincount(before.word_lines)[5:].tolist() == [1]
    ink[-100:-94, 300:306] = ink[200:500, -20:-16] = True
    assert page_of(ink).words.tolist() == before.words.tolist()


def test_words_share_out_the_ink():
    page = page_of(writing())
    pictures = map(np.asarray, PageWords(page.handwriting, page.layout, False).draw_words(False))
    counts = np.zeros(page.shape, int)
    for (top, left, bottom, right), picture in zip(page.words, pictures, strict=True):
        counts[top:bottom, left:right] += picture
    assert np.all(counts <= writing())
    assert counts.sum() > 0.99 * writing().sum()


@given(
    st.integers(1, 200), st.integers(1, 300), st.floats(0, 1), st.integers(0, 3), st.integers(0, 99)
)
def test_any_ink_gives_tight_boxes_in_order(height, width, share, blur, seed):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((height, width)), blur)
    ink = noise < np.quantile(noise, share)
    page = page_of(ink)
    assert np.all(np.diff(page.word_lines) >= 0)
    for number, line in enumerate(page.lines):
        words = page.words[page.word_lines == number]
        assert [*words[:, :2].min(axis=0), *words[:, 2:].max(axis=0)] == line.tolist()
    for top, left, bottom, right in page.words:
        inside = ink[top:bottom, left:right]
        assert all(side.any() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))


def test_the_column_count_is_the_most_closed_components_in_a_column():
    for ink in writing(), writing(2), np.zeros((9, 9), bool):
        loop = kernels.loop_size(ink)[0]
        closed = kernels.closing(ink, (max(1, loop // 2), max(1, 2 * loop)))
        labels = ndimage.label(closed, np.ones((3, 3)))[0]
        most = max(len(set(column.tolist()) - {0}) for column in labels.T)
        assert page_of(ink).count_lines_by_column() == most


@pytest.mark.parametrize(
    "name", measured.LINE_TARGETS | measured.NEAR_LINE_TARGETS | measured.WORD_TARGETS
)
def test_real_pages_meet_the_targets(real_data, name):
    truths = measured.SETS[name](real_data)
    pages = [hwfast.read_page(truth.file) for truth in truths]
    counts = [len(page.lines) for page in pages]
    assert measured.share_within(0, counts, truths) >= measured.LINE_TARGETS.get(name, 0)
    assert measured.share_within(0.1, counts, truths) >= measured.NEAR_LINE_TARGETS.get(name, 0)
    if name in measured.WORD_TARGETS:
        f1 = measured.word_f1([page.words for page in pages], [truth.words for truth in truths])
        assert f1 >= measured.WORD_TARGETS[name]
