import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from hwfast import _core
from tests.handwriting.sheets import (
    assert_same_writing,
    astray,
    cleaned,
    count_components,
    overlap,
    printed,
    rules,
    scan,
    writing,
)

SHEET = (900, 1300)


@pytest.mark.parametrize(("pen", "paper"), [(0, 255), (255, 0), (66, 243), (0, 1), (200, 30)])
def test_any_two_tones_give_the_same_ink(pen, paper, simd_level):
    ink = cleaned(scan(writing(), pen, paper))
    assert np.array_equal(ink, cleaned(scan(writing())))
    assert overlap(ink, writing()) > 0.999


def test_a_grey_negative_gives_the_same_ink():
    grey = scan(writing(), 60, 220, blur=0.8, noise=3)
    assert np.array_equal(cleaned(255 - grey), cleaned(grey))


@pytest.mark.parametrize("noise", [0, 2])
def test_a_small_sheet_on_a_black_lid_is_no_negative(noise):
    ink = np.pad(writing(), 700)
    paper = np.pad(np.full(writing().shape, 235), 700, constant_values=10)
    assert_same_writing(cleaned(scan(ink, 10, paper, noise=noise)), ink)


@pytest.mark.parametrize("shadow", ["ramp", "vignette", "hard edge"])
def test_shadows_hide_no_writing_and_add_none(shadow):
    height, width = writing().shape
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    light = {
        "ramp": 0.6 + 0.35 * x,
        "vignette": 1 - 0.35 * (x * x + y * y),
        "hard edge": np.where(x + y / 3 > 0.2, 0.45, 1),
    }[shadow]
    grey = scan(writing(), 60, 240, light=light, blur=0.8, noise=3)
    assert_same_writing(cleaned(grey), writing(), 0.01)


def test_strokes_are_whole_and_as_wide_whatever_the_pen():
    black = cleaned(scan(writing(), 0, 245, blur=1, noise=1.5))
    for pen in (120, 180, 210):
        faint = cleaned(scan(writing(), pen, 245, blur=1, noise=1.5))
        assert faint.sum() == pytest.approx(black.sum(), rel=0.05)
        assert count_components(faint) == pytest.approx(count_components(black), rel=0.05)


def test_a_pen_that_fades_along_the_line_stays_whole():
    pen = 95 + 75 * np.sin(np.arange(writing().shape[1]) / 20)
    assert_same_writing(cleaned(scan(writing(), pen, 245, blur=0.8, noise=2)), writing())


def test_heavy_noise_is_no_ink():
    assert_same_writing(cleaned(scan(writing(), 70, 190, blur=0.8, noise=16)), writing(), 0.01)


@pytest.mark.parametrize("level", [205, 180])
def test_show_through_is_left_out(level):
    paper = np.where(np.roll(writing()[:, ::-1], 30, axis=0), level, 235)
    assert_same_writing(cleaned(scan(writing(), 40, paper, blur=1, noise=2)), writing(), 0.02)


def test_pencil_is_found_beside_black_print_and_rules():
    ink = np.pad(writing(), ((200, 0), (0, 0)))
    form = printed(ink.shape) | np.pad(rules(writing().shape), ((200, 0), (0, 0)))
    found = cleaned(scan(form | ink, np.where(form, 10, 185), 245, blur=0.7, noise=2))
    assert astray(found, ink, slack=2) < 0.03
    assert astray(ink, found, slack=2) < 0.03


@pytest.mark.parametrize("dpi", [150, 300, 600, 1200])
def test_any_resolution(dpi):
    ink = writing(lines=1, dpi=dpi)
    light = np.linspace(0.5, 1, ink.shape[1], dtype=np.float32)
    assert overlap(cleaned(scan(ink, 50, 240, light=light, blur=dpi / 500, noise=2)), ink) > 0.85


def blank_sheets():
    random = np.random.default_rng(0)
    nothing = np.zeros(SHEET, bool)
    frame = np.pad(nothing[40:-40, 40:-40], 40, constant_values=True)
    yield "white", scan(nothing)
    yield "black", scan(~nothing)
    yield "one pixel", np.zeros((1, 1), np.uint8)
    yield "fine noise", scan(nothing, paper=245, noise=2)
    yield "clipped noise", scan(nothing, paper=258, noise=8)
    yield "dark noise", scan(nothing, paper=3, noise=4)
    yield "coarse noise", scan(nothing, paper=random.normal(200, 40, SHEET), blur=1.5)
    yield "shadow", scan(nothing, light=np.linspace(0.3, 0.95, SHEET[1]), noise=3)
    yield "static", random.integers(0, 256, SHEET, np.uint8)
    yield "two-tone static", scan(random.random(SHEET) < 0.5)
    yield "dust", scan(random.random(SHEET) < 0.01)
    yield "border", scan(frame)
    yield "grey border", scan(frame, 15, 230, blur=2, noise=3)
    yield "ruled", scan(rules(SHEET))
    yield "squared", scan(rules(SHEET, width=2, squared=True), 150, 240, blur=0.8, noise=2)
    yield "typed", scan(printed((300, 1800)))
    yield "back of a letter", scan(writing(), 228, 240, blur=1.5, noise=2)


@pytest.mark.parametrize("grey", [pytest.param(grey, id=name) for name, grey in blank_sheets()])
def test_blank_sheets_have_no_ink(grey):
    assert not cleaned(grey).any()


@given(
    height=st.integers(1, 140),
    width=st.integers(1, 280) | st.sampled_from([63, 64, 65, 128]),
    noise=st.sampled_from([0, 3, 60]),
    is_negative=st.booleans(),
)
def test_every_size_gives_one_result_at_every_level(height, width, noise, is_negative):
    ink = writing()[130 : 130 + height, 110 : 110 + width]
    grey = scan(ink, *((230, 20) if is_negative else (20, 230)), noise=noise)
    before = _core.simd_level()
    found = cleaned(grey)
    _core.set_simd_level("baseline")
    try:
        assert np.array_equal(cleaned(grey), found)
    finally:
        _core.set_simd_level(before)
    assert found.shape == (height, width)
    if noise == 0:
        assert not (found & ink).any() or not (found & ~ink).any()


def test_dirt_is_no_writing_and_hides_none():
    words = np.pad(writing(lines=1, words=2), ((0, 1200), (0, 0)))
    stains = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=words.shape), 2)
    stains[:900] = 0
    paper = 240 - (90 * stains).clip(0)
    assert not cleaned(scan(np.zeros_like(words), paper=paper)).any()
    assert_same_writing(cleaned(scan(words, 130, paper, blur=0.7)), words, 0.02)
