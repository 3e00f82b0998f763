"""Halftone and dither."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from tests.handwriting.sheets import assert_same_writing, cleaned, overlap, rules, scan, writing


def clustered(grey, cell, degrees=0):
    y, x = np.indices(grey.shape, np.float32) * np.float32(2 * np.pi / cell) + 0.3
    cos, sin = np.float32([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    spot = np.cos(x * cos + y * sin + 0.17) + np.cos(y * cos - x * sin)
    levels = np.quantile(spot[:120, :120], np.linspace(0, 1, 256))
    return scan(spot > levels[grey] + 0.01)


def bayer(grey):
    order = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
    y, x = np.indices(grey.shape, sparse=True)
    return scan(grey < 16 * order[y % 4, x % 4] + 8)


def diffused(grey):
    return np.asarray(Image.fromarray(grey).convert("1").convert("L"))


def rescanned(grey):
    return scan(clustered(grey, 5, 45) == 0, 30, 240, blur=0.7, noise=2)


SCREENS = {
    "clustered": lambda grey: clustered(grey, 4),
    "coarse": lambda grey: clustered(grey, 6),
    "rotated": lambda grey: clustered(grey, 4.5, 15),
    "bayer": bayer,
    "diffused": diffused,
    "rescanned": rescanned,
}


@pytest.mark.parametrize("screen", SCREENS)
def test_the_writing_is_read_and_the_screen_is_not(screen):
    ink = writing(lines=3)
    found = cleaned(SCREENS[screen](scan(ink, 40, 220, blur=0.7)))
    assert_same_writing(ndimage.binary_erosion(found) | found & ink, ink, 0.03)


@pytest.mark.parametrize("screen", ["clustered", "bayer", "diffused"])
def test_dotted_strokes_on_white_paper_are_joined(screen):
    ink = writing(lines=3)
    dots = SCREENS[screen](scan(ink, 120, 255))
    assert overlap(dots == 0, ink) < 0.6
    assert overlap(cleaned(dots), ink) > 0.7


@pytest.mark.parametrize("screen", SCREENS)
def test_a_screen_alone_is_a_blank_sheet(screen):
    assert not cleaned(SCREENS[screen](np.full((500, 700), 220, np.uint8))).any()


def test_small_writing_is_no_screen():
    ink = writing(dpi=100)
    assert overlap(cleaned(scan(ink)), ink) > 0.98


def test_fine_squares_are_no_screen():
    ink = writing(dpi=150)
    paper = np.where(rules(ink.shape, pitch=12, width=1, fall=0, squared=True), 200, 240)
    assert overlap(cleaned(scan(ink, 20, paper, blur=0.5)), ink) > 0.8
