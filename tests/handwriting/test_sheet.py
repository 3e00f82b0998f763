"""The sheet is found on any desk, seen square on, and none of its writing is cut off."""

import pickle
from functools import cache

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.spatial.transform import Rotation

from hwfast import Page
from tests.handwriting.sheets import (
    assert_same_writing,
    astray,
    cleaned,
    drawn,
    overlap,
    scan,
    writing,
)

PEN, PAPER = 50, 215


@cache
def text(writer=1):
    """A small page with bare margins."""
    return np.pad(writing(writer, lines=5)[:, :900], ((40, 40), (0, 90)))


def grain(shape, cell, mean, spread):
    coarse = np.random.default_rng(1).normal(mean, spread, np.array(shape) // cell)
    return np.array(Image.fromarray(coarse.astype(np.float32)).resize(shape[::-1], Image.BICUBIC))


DESKS = {
    "cloth": lambda shape: grain(shape, (4, 4), 110, 30),
    "cloth as light as the paper": lambda shape: grain(shape, (5, 5), 205, 28),
    "wood": lambda shape: grain(shape, (60, 3), 140, 22),
    "marble": lambda shape: 170 - 110 * np.exp(-(grain(shape, (40, 40), 0, 9) ** 2)),
    "light dots": lambda shape: 50 + 170 * (np.indices(shape) % 36 < 7).all(axis=0),
}


def laid_on(desk, ink, margins=((150, 130), (170, 140)), pen=PEN, paper=PAPER):
    """The photograph, and where it has writing."""
    is_sheet, ink = np.pad(np.ones_like(ink), margins), np.pad(ink, margins)
    return scan(ink, pen, np.where(is_sheet, paper, desk(ink.shape)), blur=0.6, noise=2), ink


@pytest.mark.parametrize("desk", DESKS)
def test_the_desk_is_left_out(desk):
    photo, ink = laid_on(DESKS[desk], text())
    assert_same_writing(cleaned(photo), ink)


@pytest.mark.parametrize(
    "margins", [((0, 0), (400, 0)), ((0, 300), (0, 300)), ((250, 250), (0, 0))]
)
def test_the_desk_may_show_on_some_sides_only(margins):
    photo, ink = laid_on(DESKS["cloth"], text(), margins)
    assert_same_writing(cleaned(photo), ink)


@pytest.mark.parametrize("desk", ["cloth", "marble"])
def test_a_blank_sheet_on_a_desk_is_blank(desk):
    assert Page(laid_on(DESKS[desk], np.zeros((700, 600), bool))[0]).is_blank


def test_a_square_sheet_is_cut_and_not_resampled():
    photo, _ = laid_on(DESKS["wood"], text())
    page = Page(photo)
    to_scan = np.array(page.handwriting.placement.to_scan)
    top, left = to_scan[:2, 2]
    assert (to_scan[:, :2] == np.eye(3, 2)).all()
    assert 150 <= top <= 175
    assert 170 <= left <= 195
    assert (pickle.loads(pickle.dumps(page)).ink == page.ink).all()


def photographed(sheet, tilt, shape, fill):
    """Through a pinhole; `tilt` is a rotation vector in degrees."""
    focal = 0.8 * np.hypot(*shape)
    axes = Rotation.from_rotvec(tilt, degrees=True).as_matrix()[:, :2]
    corner = np.array([0, 0, focal]) - axes @ (np.array(sheet.shape[::-1]) / 2)
    lens = np.array([[focal, 0, shape[1] / 2], [0, focal, shape[0] / 2], [0, 0, 1]])
    back = np.linalg.inv(lens @ np.column_stack([axes, corner]))
    view = shape[::-1], Image.PERSPECTIVE, (back / back[2, 2]).ravel()[:8], Image.BICUBIC
    return np.asarray(Image.fromarray(sheet).transform(*view, fillcolor=fill))


@pytest.mark.parametrize(
    ("tilt", "rows"),
    [((28, 0, 0), None), ((-20, 22, 8), None), ((0, 0, 25), None), ((25, 0, 2), -90)],
)
def test_perspective_is_undone(tilt, rows):
    ink = np.pad(text(), ((0, 260), (0, 0)))
    shape = (ink.shape[0] + 100, 1500) if rows else (1500, 1500)
    seen = photographed(scan(ink, PEN, PAPER, blur=0.6), tilt, shape, 0)
    is_sheet = photographed(np.full(ink.shape, 255, np.uint8), tilt, shape, 0) > 250
    photo = np.where(is_sheet, seen, DESKS["cloth"](shape).clip(0, 255)).astype(np.uint8)[:rows]
    page = Page(np.dstack([photo, photo, photo - photo // 9]))
    assert_same_writing(page.ink, (is_sheet & (seen < (PEN + PAPER) / 2))[:rows], 0.01)

    def trimmed(bits):
        return bits[ndimage.find_objects(bits.view(np.uint8))[0]]

    found, truth = trimmed(np.asarray(page.handwriting.ink)), trimmed(ink)
    down, across = np.divide(found.shape, truth.shape)
    assert across / down == pytest.approx(1, abs=0.03)
    found = np.asarray(Image.fromarray(found).resize(truth.shape[::-1]))
    assert astray(found, truth, 3) < 0.02
    assert found.mean() == pytest.approx(truth.mean(), rel=0.1), "the pen has changed its width"


def test_a_ruler_a_colour_card_and_a_finger_are_left_out():
    photo, ink = laid_on(lambda shape: 40, text())
    photo[20:80, 200:1000] = 240
    photo[20:50, 200:1000][:, np.arange(800) % 9 < 2] = 0
    photo[60:75, 200:1000] = scan(text(2)[130:145, 100:900], 0, 240)
    photo[200:680, 30:100] = np.arange(480)[:, None] // 60 * 97 % 256
    finger = drawn(ink.shape, lambda pen: pen.ellipse((1080, 300, 1400, 380), 255))
    photo[finger] = grain(ink.shape, (3, 3), 120, 15)[finger]
    assert_same_writing(cleaned(photo), ink)


LIGHTS = {
    "shadow": lambda y, x: np.where(x + 0.3 * y > 700, 0.4, 1),
    "stain": lambda y, x: np.where(np.hypot(x - 500, y - 350) < 220, 0.7, 1),
    "slip": lambda y, x: np.where((abs(x - 520) < 300) & (abs(y - 350) < 200), 1.15, 0.85),
    "fold": lambda y, x: 1 - 0.3 * np.exp(-(((x - 300) / 30) ** 2)),
}


@pytest.mark.parametrize("light", LIGHTS)
def test_no_writing_is_cut_off_at(light):
    sheet = scan(text(), PEN, PAPER, light=LIGHTS[light](*np.indices(text().shape)), blur=0.6)
    photo = DESKS["cloth"](np.add(sheet.shape, 320)).clip(0, 255).astype(np.uint8)
    photo[160:-160, 160:-160] = sheet
    assert astray(text(), cleaned(sheet), 2) < 0.03
    assert overlap(cleaned(photo)[160:-160, 160:-160], cleaned(sheet)) > 0.97


def test_a_lone_word_in_a_shadow_is_kept():
    word = np.zeros((400, text().shape[1]), bool)
    word[200:320, 300:600] = text()[100:220, 300:600]
    photo, ink = laid_on(DESKS["wood"], np.vstack([text(), word]))
    photo[-460:] //= 2
    assert astray(ink[-460:], cleaned(photo)[-460:]) < 0.1


def test_a_broad_pen_at_the_side_of_the_scan_is_no_finger():
    ink = ndimage.maximum_filter(np.kron(text()[130:420, 200:560], np.ones((3, 3), bool)), 15)
    assert astray(ink, cleaned(scan(ink, PEN, PAPER, blur=1, noise=2))) < 0.01


def opening(facing_width):
    facing = np.pad(text(2), ((0, 400), (0, 0)))[: len(text()), :facing_width]
    ink = np.hstack([text(), np.zeros((len(facing), 40), bool), facing])
    gutter = 1 - 0.7 * np.exp(-(((np.arange(ink.shape[1]) - text().shape[1] - 20) / 9) ** 2))
    return ink, gutter


def test_an_opening_keeps_both_pages():
    ink, gutter = opening(None)
    photo, ink = laid_on(DESKS["wood"], ink, paper=PAPER * np.pad(gutter, (170, 140)))
    assert_same_writing(cleaned(photo), ink)


def test_the_sliver_of_a_facing_page_is_left_out():
    ink, gutter = opening(260)
    photo = scan(ink, PEN, PAPER, light=gutter, blur=0.6, noise=2)
    assert ink[:, -260:].sum() > 0.05 * ink.sum()
    ink[:, -260:] = False
    assert_same_writing(cleaned(photo), ink)


@pytest.mark.parametrize("margins", [((500, 500), (600, 600)), ((0, 0), (700, 700))])
def test_a_negative_in_clear_film_is_read_the_right_way_round(margins):
    film, ink = laid_on(lambda shape: 250, text(), margins, pen=225, paper=35)
    assert_same_writing(cleaned(film), ink)
    assert_same_writing(cleaned(np.where(film > 130, 255, 0).astype(np.uint8)), ink)


@pytest.mark.parametrize("shape", [(200, 200), (200, 1004), (1203, 241), (407, 333)])
def test_any_picture_is_safe(shape):
    random = np.random.default_rng(0)
    for cell in 1, 7, 60:
        coarse = random.integers(0, 256, (*(np.array(shape) // cell), 3), np.uint8)
        picture = Image.fromarray(coarse).resize(shape[::-1], Image.NEAREST)
        assert Page(picture).ink.shape == shape
