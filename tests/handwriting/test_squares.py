"""Squared paper in a photograph goes, and the strokes on it stay whole."""

import numpy as np
import pytest

from hwfast import Page
from tests.handwriting.sheets import (
    assert_same_writing,
    astray,
    cleaned,
    count_components,
    drawn,
    scan,
    writing,
)


def light_through_grid(shape, pitch, darkness, slope=0.0, bend=0.0, oblong=1):
    y, x = np.ogrid[: shape[0], : shape[1]]
    light = np.ones(shape, np.float32)
    level = y + slope * x + bend * np.sin(x / 170), pitch
    upright = x - slope * y + bend * np.sin(y / 210), pitch * oblong
    for place, period in level, upright:
        distance = np.abs(place % period - period / 2)
        light *= 1 - darkness * np.exp(-((distance / (0.8 + pitch / 50)) ** 2))
    return light


@pytest.mark.parametrize(
    "grid",
    [
        {"pitch": 24, "darkness": 0.45, "bend": 5},
        {"pitch": 31.4, "darkness": 0.25, "slope": 0.14, "bend": 3},
        {"pitch": 59, "darkness": 0.4, "slope": -0.05, "bend": 6},
        {"pitch": 27, "darkness": 0.35, "slope": 0.02, "oblong": 2},
    ],
    ids=str,
)
def test_a_bent_grid_goes_and_the_strokes_stay_whole(grid):
    ink = writing(lines=4)[:, :1300]
    shading = np.linspace(0.7, 1, ink.shape[1])
    light = light_through_grid(ink.shape, **grid)
    plain = cleaned(scan(ink, 115, 225, light=shading, blur=0.6, noise=2))
    page = Page(scan(ink, 115, 225, light=shading * light, blur=0.6, noise=2))
    assert_same_writing(page.ink, plain, 0.01)
    assert count_components(page.ink & plain) <= 1.1 * count_components(plain)
    lines = (light < 1 - 0.8 * grid["darkness"]) & ~plain
    assert astray(lines, np.asarray(page.handwriting.removed)) < 0.05


def test_a_stroke_that_follows_a_line_stays():
    ink = writing(lines=4)[:, :1300].copy()
    bar = drawn(ink.shape, lambda pen: pen.line([(500, 195), (600, 195)], 255, 4))
    light = light_through_grid(ink.shape, 30, 0.25)
    assert cleaned(scan(ink | bar, 50, 225, light=light, blur=0.6))[bar].mean() > 0.9


def test_blank_squared_paper_is_blank():
    light = light_through_grid((700, 900), 26, 0.4, slope=0.04, bend=4)
    assert Page(scan(np.zeros(light.shape, bool), paper=215, light=light, noise=2)).is_blank
