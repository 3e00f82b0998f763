"""Lighter pens, pens of other colours, highlighter and show-through."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from hwfast import Page
from tests.handwriting.sheets import (
    assert_same_writing,
    astray,
    cleaned,
    count_components,
    drawn,
    printed,
    scan,
    writing,
)

BLACK, PENCIL, BROWN = (30, 30, 30), (170, 170, 172), (110, 70, 35)
BLUE, RED, GREEN = (35, 50, 160), (205, 30, 40), (20, 130, 60)


def painted(*layers, paper=(250, 250, 246)):
    """A JPEG's pixels of see-through inks, each given as (where, colour)."""
    light = np.float32(paper)
    for where, colour in layers:
        cover = ndimage.gaussian_filter(where.astype(np.float32), 0.7)[..., None]
        light = light * (1 - cover * (1 - np.float32(colour) / 255))
    file = io.BytesIO()
    Image.fromarray(light.astype(np.uint8)).save(file, "JPEG", quality=88)
    return np.asarray(Image.open(file))


def stacked(*parts):
    """Each part in its place on one sheet, the first on top."""
    ends = np.cumsum([len(part) for part in parts])
    width = max(part.shape[1] for part in parts)
    return [
        np.pad(part, ((end - len(part), ends[-1] - end), (0, width - part.shape[1])))
        for part, end in zip(parts, ends, strict=True)
    ]


def ticks(shape):
    def draw(pen):
        for x in range(200, 1500, 230):
            pen.line([(x, 150), (x + 30, 195), (x + 130, 130)], 255, 6)

    return drawn(shape, draw)


def reasons(page):
    return {reason for reason, *_ in page.handwriting.left_out}


@pytest.mark.parametrize(
    ("main", "other"), [(BLUE, RED), (PENCIL, RED), (BLACK, GREEN), (RED, BLACK), (GREEN, BLUE)]
)
def test_a_markers_comment_and_ticks_are_left_out(main, other):
    answer, comment = stacked(writing(lines=3), writing(2, lines=2))
    page = Page(painted((answer, main), (comment | ticks(answer.shape), other)))
    assert_same_writing(page.ink, answer, 0.02)
    assert "other pen" in reasons(page)


def test_the_pen_that_wrote_most_is_kept_wherever_it_wrote():
    heading, text = stacked(writing(2, lines=1), writing(lines=3))
    assert_same_writing(cleaned(painted((heading, BLACK), (text, RED))), text, 0.02)


def test_ticks_give_away_a_marker_who_wrote_more():
    answer, comment = stacked(writing(lines=3), writing(2, lines=4))
    found = cleaned(painted((answer, BLACK), (comment | ticks(answer.shape), BLUE)))
    assert_same_writing(found, answer, 0.02)


def test_black_print_does_not_outvote_a_blue_pen():
    form, answer = stacked(np.tile(printed((160, 1800)), (4, 1)), writing(lines=1))
    assert_same_writing(cleaned(painted((form, BLACK), (answer, BLUE))), answer, 0.02)


@pytest.mark.parametrize("pen", [BLUE, PENCIL])
def test_words_that_a_long_cross_touches_stay(pen):
    def draw(marker):
        marker.line([(150, 120), (1500, 700)], 255, 7)
        marker.line([(150, 700), (1500, 120)], 255, 7)

    cross = drawn(writing().shape, draw)
    assert_same_writing(cleaned(painted((writing(), pen), (cross, RED))), writing(), 0.02)


def test_strokes_under_a_darker_tick_stay_whole():
    answer = writing(lines=3)
    crossed = cleaned(painted((answer, PENCIL), (ticks(answer.shape), RED)))
    cut = count_components(answer & ~ticks(answer.shape)) - count_components(answer)
    assert cut > 8
    assert count_components(crossed) - count_components(answer) <= cut / 3


@pytest.mark.parametrize("pen", [BROWN, BLUE, RED])
def test_fading_under_coloured_light_is_no_second_pen(pen):
    ink = writing(lines=3)
    height, width = ink.shape
    fading = np.linspace(1, 0.5, height)[:, None]
    light = np.linspace((245, 225, 170), (150, 160, 190), width)
    page = Page(painted((ink * fading, pen), paper=light))
    assert "other pen" not in reasons(page)
    assert_same_writing(page.ink, ink, 0.01)


@pytest.mark.parametrize(
    ("pen", "colour", "width"),
    [(PENCIL, (255, 110, 180), 60), (PENCIL, (255, 240, 60), 50), (RED, (100, 200, 255), 30)],
)
def test_highlighter_is_washed_off(pen, colour, width):
    ink = writing(lines=3)
    row = int(ink.sum(axis=1).argmax())
    band = drawn(ink.shape, lambda draw: draw.line([(200, row - 9), (1400, row + 9)], 255, width))
    page = Page(painted((ink, pen), (band, colour)))
    assert_same_writing(page.ink, ink, 0.01)
    assert "other pen" in reasons(page)


def test_a_darker_pen_erases_no_pencil_in_a_grey_scan():
    answer, comment = stacked(writing(lines=3), writing(2, lines=2))
    grey = scan(answer | comment, np.where(comment, 40, 185), 245, blur=0.7, noise=2)
    assert_same_writing(cleaned(grey), answer | comment, 0.01)


def test_ink_that_has_faded_word_by_word_comes_out_whole():
    ink = writing()
    labels, count = ndimage.label(ndimage.maximum_filter(ink, 5))
    pen = np.where(np.arange(count + 1) % 4 == 0, 205, 155)[labels]
    assert_same_writing(cleaned(scan(ink, pen, 240, blur=0.7, noise=1.5)), ink, 0.01)


def test_black_initials_erase_no_pale_ink():
    ink = np.pad(writing(lines=3), ((0, 300), (0, 0)))
    initials = printed(ink.shape, (100, len(ink) - 380), ["Q B D M"], 320)
    grey = scan(ink | initials, np.where(initials, 15, 175), 240, blur=0.7, noise=2)
    assert astray(ink, cleaned(grey)) < 0.01


@pytest.mark.parametrize(("level", "blur"), [(196, 2.1), (215, 2), (170, 3)])
def test_mere_show_through_is_a_blank_sheet(level, blur):
    page = Page(scan(writing()[:, ::-1], level, 245, blur=blur, noise=1))
    assert not page.ink.any()
    assert "show-through" in reasons(page)


def test_a_word_among_show_through_stays():
    word, behind = stacked(writing(lines=1, words=1), writing(2, lines=8)[:, ::-1])
    paper = scan(behind, 190, 245, blur=2.2)
    assert_same_writing(cleaned(np.minimum(paper, scan(word, 90, blur=0.7))), word, 0.02)


@pytest.mark.parametrize(("level", "blur"), [(205, 0.8), (40, 2.2)], ids=["faint", "soft"])
def test_writing_that_is_only_faint_or_only_soft_is_read(level, blur):
    assert astray(writing(), cleaned(scan(writing(), level, 245, blur=blur, noise=1))) < 0.02


@settings(max_examples=25)
@given(height=st.integers(1, 260), width=st.integers(1, 260), grain=st.sampled_from([1, 5, 60]))
def test_patches_of_any_colours_and_size_are_cleaned(height, width, grain):
    patches = np.random.default_rng(0).choice(
        np.uint8([40, 255, 255]), (260 // grain + 1,) * 2 + (3,)
    )
    pixels = patches[np.arange(height) // grain][:, np.arange(width) // grain]
    assert cleaned(pixels).shape == (height, width)
