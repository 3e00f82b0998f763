import numpy as np
import pytest

from hwfast import Page
from tests.handwriting.sheets import (
    assert_same_writing,
    astray,
    cleaned,
    count_components,
    drawn,
    overlap,
    rules,
    scan,
    turned,
    writing,
)


@pytest.mark.parametrize("writer", [1, 2, 3])
@pytest.mark.parametrize(
    "ruling",
    [{}, {"width": 1, "fall": 0}, {"width": 5, "fall": -40}, {"width": 2, "squared": True}],
    ids=["ruled", "hairlines", "thick and sloping", "squared"],
)
def test_rules_go_and_strokes_stay_whole(writer, ruling):
    ink = writing(writer)
    found = cleaned(scan(ink | rules(ink.shape, **ruling)))
    assert_same_writing(found, ink, 0.015)
    assert count_components(found) == pytest.approx(count_components(ink), rel=0.15)


@pytest.mark.parametrize("lean", [0, 25, -50])
def test_a_crossing_stroke_keeps_its_outline(lean):
    def draw(pen):
        for x in range(200, 1100, 150):
            pen.line([(x, x % 47), (x + lean, 130 + x % 53), (x + lean + 60, 160)], 255, 6)

    strokes = drawn((200, 1300), draw)
    found = cleaned(scan(strokes | rules(strokes.shape, pitch=200, fall=0)))
    assert count_components(found) == count_components(strokes)
    assert np.count_nonzero(found ^ strokes) <= 3 * count_components(strokes)


def test_what_is_erased_is_reported():
    marks = writing() | rules(writing().shape)
    handwriting = Page(scan(marks)).handwriting
    ink, removed = np.asarray(handwriting.ink), np.asarray(handwriting.removed)
    assert np.array_equal(ink | removed, marks)
    assert not (ink & removed).any()


@pytest.mark.parametrize("degrees", [3, -7, 15])
def test_tilted_squared_paper(degrees):
    grey = turned(writing() | rules(writing().shape, squared=True), degrees)
    assert_same_writing(cleaned(grey), turned(writing(), degrees) < 128, 0.02)


def test_rules_that_bend_in_a_photo():
    y, x = np.indices(writing().shape)
    bent = (y + 25 * np.sin(x / 600)) % 90 < 3
    assert_same_writing(cleaned(scan(writing() | bent)), writing(), 0.015)


@pytest.mark.parametrize(("dash", "period"), [(40, 55), (12, 20), (4, 12), (3, 10), (4, 15)])
def test_broken_dashed_and_dotted_rules(dash, period):
    dashes = rules(writing().shape) & (np.arange(writing().shape[1]) % period < dash)
    assert_same_writing(cleaned(scan(writing() | dashes)), writing(), 0.015)


@pytest.mark.parametrize("level", [100, 150, 175, 200])
def test_faint_rules(level):
    paper = np.where(rules(writing().shape, squared=True), level, 240)
    assert_same_writing(cleaned(scan(writing(), 40, paper, blur=0.8, noise=2)), writing(), 0.02)


@pytest.mark.parametrize("dpi", [150, 600, 1200])
def test_rules_at_any_resolution(dpi):
    ink = writing(lines=2, dpi=dpi)
    marks = ink | rules(ink.shape, pitch=dpi * 7 // 25, width=dpi // 100)
    assert overlap(cleaned(scan(marks)), ink) > 0.95


def test_rules_through_two_words():
    ink = writing(lines=1, words=2)[80:250, 50:750]
    assert_same_writing(cleaned(scan(ink | rules(ink.shape, pitch=60))), ink, 0.02)


def test_the_boxes_of_a_form():
    def draw(pen):
        pen.rectangle([60, 80, 1760, 330], None, 255, 3)
        pen.rectangle([300, 400, 900, 520], None, 255, 3)

    form = drawn(writing().shape, draw)
    assert_same_writing(cleaned(scan(writing() | form)), writing(), 0.015)


@pytest.mark.parametrize("side", [1, -1], ids=["headline", "baseline"])
def test_words_on_a_straight_line_of_their_own_stay(side):
    random = np.random.default_rng(0)

    def draw(pen):
        for y in range(100, 600, 130):
            left = 80
            while (right := left + 45 * random.integers(2, 8)) < 1750:
                pen.line([(left, y), (right, y)], 255, 4)
                for x in range(left + 35, right, 45):
                    depth = side * random.integers(35, 60)
                    bowl = (x - random.integers(15, 30), y + depth // 2)
                    pen.line([(x, y), (x, y + depth), bowl], 255, 4)
                left = right + random.integers(25, 60)

    words = drawn((700, 1800), draw)
    assert astray(words, cleaned(scan(words)), slack=0) == 0
