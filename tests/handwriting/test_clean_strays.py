import numpy as np
import pytest
from scipy import ndimage

from tests.handwriting.sheets import (
    assert_same_writing,
    astray,
    cleaned,
    drawn,
    overlap,
    printed,
    scan,
    turned,
    writing,
)

LOOKS = [
    pytest.param({}, id="two tones"),
    pytest.param({"pen": 25, "paper": 225, "blur": 0.8, "noise": 3}, id="grey"),
]


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("width", [6, 30, 150])
def test_dark_borders_go(width, look):
    ink = np.pad(writing(), width)
    y, x = np.indices(ink.shape)
    border = (x < width + y / 60) | (y > ink.shape[0] - width + 4 * np.sin(x / 30))
    assert_same_writing(cleaned(scan(ink | border, **look)), ink)


@pytest.mark.parametrize("look", LOOKS)
def test_punch_holes_go(look):
    holes = drawn(writing().shape, lambda pen: [pen.circle((45, y), 32, 255) for y in (200, 500)])
    assert_same_writing(cleaned(scan(writing() | holes, **look)), writing())


def test_writing_cut_by_the_edge_stays():
    ink = writing()[170:420, 300:1000]
    assert overlap(cleaned(scan(ink)), ink) > 0.99


@pytest.mark.parametrize(("size", "share"), [(1, 0.01), (2, 0.001), (3, 0.0003)])
def test_specks_go(size, share):
    ink = np.pad(writing(), ((0, 300), (0, 0)))
    specks = ndimage.maximum_filter(np.random.default_rng(0).random(ink.shape) < share, size)
    assert_same_writing(cleaned(scan(ink | specks)), ink, 0.02)


@pytest.mark.parametrize("look", LOOKS)
def test_dots_stay_near_writing_and_go_far_from_it(look):
    def draw(pen):
        for x in range(100, 700, 70):
            pen.arc([x, 100, x + 35 + x % 13, 140 + x % 17], 300, 250, 255, 5)
            pen.circle((x + 20, 75), 3, 255)
            pen.circle((x + 20, 175), 3, 255)
        pen.circle((400, 500), 3, 255)

    marks = drawn((600, 800), draw)
    found = cleaned(scan(marks, **look))
    assert astray(marks[:300], found[:300]) == 0
    assert not found[300:].any()


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("size", [22, 42, 50])
def test_print_goes(size, look):
    ink = np.pad(writing(), ((200, 100), (0, 0)))
    form = printed(ink.shape, size=size) | printed(ink.shape, (100, len(ink) - 90), ["Name:"], size)
    assert_same_writing(cleaned(scan(ink | form, **look)), ink)


@pytest.mark.parametrize("degrees", [2, -7])
def test_tilted_print_goes(degrees):
    ink = np.pad(writing(), ((200, 0), (0, 0)))
    grey = turned(ink | printed(ink.shape), degrees)
    assert_same_writing(cleaned(grey), turned(ink, degrees) < 128, 0.01)


def test_labels_go_and_the_answers_beside_them_stay():
    ink = np.pad(writing(words=3), ((0, 0), (420, 0)))
    labels = ["Candidate name:", "Street address:", "Date and place:", "Centre number:"]
    form = sum(printed(ink.shape, (190, 130 + 130 * i), [text]) for i, text in enumerate(labels))
    assert_same_writing(cleaned(scan(ink | (form > 0))), ink, 0.01)


@pytest.mark.parametrize("dpi", [150, 300])
def test_no_synthetic_hand_is_taken_for_print_or_rules(dpi):
    for writer in range(1, 21):
        ink = writing(writer, dpi=dpi)
        assert overlap(cleaned(scan(ink)), ink) > 0.99, writer


def test_writing_that_is_on_the_sheet_twice_is_no_print():
    ink = np.tile(writing(), (3, 2))
    assert overlap(cleaned(scan(ink)), ink) > 0.99
