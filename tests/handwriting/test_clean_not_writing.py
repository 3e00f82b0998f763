import numpy as np
import pytest
from PIL import Image, ImageFont
from scipy import ndimage

from hwfast import Page
from tests.handwriting.sheets import (
    assert_same_writing,
    astray,
    cleaned,
    drawn,
    printed,
    scan,
    writing,
)

SHAPE = 600, 900
GREY = {"pen": 25, "paper": 235, "blur": 0.7}


def relief(cell, shape=SHAPE):
    coarse = np.random.default_rng(cell).random((shape[0] // cell + 2, shape[1] // cell + 2))
    return np.asarray(Image.fromarray(coarse.astype(np.float32)).resize(shape[::-1], Image.BICUBIC))


def contour_map(shape=SHAPE):
    return ndimage.morphological_gradient(relief(200, shape) // 0.125, 3) > 0


def photograph(shape=SHAPE):
    """As a threshold leaves it: patches of all sizes."""
    return relief(60, shape) + relief(17, shape) + relief(7, shape) / 2 > 1.35


def diagram(shape=SHAPE):
    def draw(pen):
        for i in range(4):
            pen.ellipse([40 + 190 * i, 50 + 70 * i, 270 + 190 * i, 300 + 40 * i], None, 255, 4)
            pen.line([100 + 170 * i, 520, 180 + 150 * i, 330], 255, 4)

    return drawn(shape, draw)


def title(shape=SHAPE):
    return printed(shape, (40, 60), ["HISTORY Paper 2"], 105)


def cover(shape=SHAPE):
    lines = ["Answer all questions in black ink.", "Do not write outside the box."] * 2
    return title(shape) | printed(shape, (40, 280), lines, 40)


def dots(shape=SHAPE, pitch=59, degrees=0, corner=90):
    down, right = np.mgrid[-70:70, -70:70].reshape(2, -1)
    places = (
        pitch * np.exp(1j * np.radians(degrees)) * (right + down * np.exp(1j * np.radians(corner)))
    )
    near = places[abs(places) < np.hypot(*shape)] + 20 + 20j
    return drawn(shape, lambda pen: [pen.circle((z.real, z.imag), 2.6, 255) for z in near])


def stamp(shape=SHAPE):
    def draw(pen):
        pen.ellipse([300, 200, 540, 380], None, 255, 3)
        for i, letter in enumerate("NATIONALARCHIVES"):
            place = 420 + 92 * np.cos(i * np.pi / 8), 290 + 64 * np.sin(i * np.pi / 8)
            pen.text(place, letter, 255, ImageFont.load_default(24), "mm")

    return drawn(shape, draw)


def under(ink, make):
    """A sheet with something else below the writing, and the writing alone on that sheet."""
    other = make((SHAPE[0], ink.shape[1] - 200))
    return np.pad(other, ((len(ink), 60), (100, 100))), np.pad(ink, ((0, SHAPE[0] + 60), (0, 0)))


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("make", [contour_map, photograph, diagram, title, cover, dots, stamp])
def test_a_page_with_no_handwriting_is_blank_whichever_way_it_lies(make, quarters):
    marks = np.rot90(np.pad(make(), 40), quarters)
    assert Page(scan(marks, **GREY if quarters % 2 else {})).is_blank


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (contour_map, "picture"),
        (photograph, "picture"),
        (diagram, "picture"),
        (stamp, "picture"),
        (title, "print"),
    ],
)
@pytest.mark.parametrize("quarters", [0, 1])
def test_the_writing_beside_it_stays(make, reason, quarters):
    other, ink = (np.rot90(part, quarters) for part in under(writing(), make))
    page = Page(scan(ink | other))
    assert astray(ink, page.ink) < 0.005
    assert np.count_nonzero(page.ink & other) < 0.03 * np.count_nonzero(other)
    assert reason in {found for found, *_ in page.handwriting.left_out}


def test_an_initial_goes_and_the_lines_beside_it_stay():
    ink = np.pad(writing(), ((0, 0), (320, 0)))
    initial = np.zeros_like(ink)
    initial[120:460, 80:400] = relief(12, (340, 320)) > 0.45
    assert not (ink & initial).any()
    assert_same_writing(cleaned(scan(ink | initial)), ink, 0.01)


@pytest.mark.parametrize(
    "grid", [{}, {"pitch": 31.5, "degrees": 1}, {"pitch": 83, "degrees": -8}, {"corner": 60}]
)
def test_a_dot_grid_goes_also_where_it_touches_strokes(grid):
    ink = writing()
    marks = dots(ink.shape, **grid)
    labels = ndimage.label(marks)[0]
    bumps = np.isin(labels, labels[ink & marks]) & ~ndimage.maximum_filter(ink, 3)
    found = cleaned(scan(ink | marks))
    assert_same_writing(found, ink)
    assert np.count_nonzero(found & bumps) < 0.25 * np.count_nonzero(bumps)


def test_a_form_keeps_its_few_written_words():
    words = np.pad(writing(lines=1, words=2), ((SHAPE[0], 0), (0, 0)))
    assert_same_writing(cleaned(scan(words | cover(words.shape), **GREY)), words)


def test_a_word_circled_by_hand_stays():
    ink = writing()
    top, left, bottom, right = Page(scan(ink)).words[7]
    box = [left - 30, top - 25, right + 30, bottom + 25]
    ring = drawn(ink.shape, lambda pen: pen.ellipse(box, None, 255, 3))
    assert astray(ink, cleaned(scan(ink | ring))) < 0.005


@pytest.mark.parametrize("degrees", [20, 45, 100])
def test_steep_writing_stays(degrees):
    ink = np.asarray(Image.fromarray(writing()).rotate(degrees, expand=True))
    assert astray(ink, cleaned(scan(ink))) < 0.01


def test_lines_that_all_touch_stay():
    page = Page(scan(writing()))
    ink = np.zeros((500, writing().shape[1]), bool)
    for i, (top, _, bottom, _) in enumerate([*page.lines, *page.lines[::-1]]):
        ink[38 * i : 38 * i + bottom - top] |= np.roll(writing()[top:bottom], 13 * i, 1)
    assert astray(ink, cleaned(scan(ink))) < 0.02


@pytest.mark.parametrize("quarters", [0, 1])
def test_a_very_long_strip_keeps_its_writing_and_loses_its_picture(quarters):
    ink = np.pad(writing(lines=1), ((0, 0), (0, 30_000)))
    other = np.zeros_like(ink)
    other[10:-10, -600:-100] = photograph((len(ink) - 20, 500))
    found = np.rot90(cleaned(scan(np.rot90(ink | other, quarters))), -quarters)
    assert astray(ink, found) < 0.005
    assert np.count_nonzero(found & other) < 0.03 * np.count_nonzero(other)
