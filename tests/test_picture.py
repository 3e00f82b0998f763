from io import BytesIO

import numpy as np
from PIL import Image, ImageColor

from hwfast._core.page import Handwriting
from hwfast.kernels import Bitmap
from hwfast.picture import COLOURS, draw_findings, to_png


def where(picture, name, shape):
    pixels = np.asarray(picture)[: shape[0], : shape[1]]
    return (pixels == ImageColor.getrgb(COLOURS[name])).all(axis=2)


def test_each_finding_is_drawn_in_its_own_place():
    ink, removed = np.zeros((2, 100, 400), bool)
    ink[20:30, 50:90] = removed[80, :] = True
    picture = draw_findings(
        Handwriting.from_ink(Bitmap(ink), Bitmap(removed)),
        words=np.array([[20, 50, 30, 90]]),
        baselines=np.array([[[40.0, 50.0], [40.0, 89.0]]]),
    )
    assert np.array_equal(where(picture, "ink", ink.shape), ink)
    assert np.array_equal(where(picture, "removed", ink.shape), removed)
    outline = np.argwhere(where(picture, "words", ink.shape))
    assert [*outline.min(axis=0), *outline.max(axis=0)] == [19, 49, 30, 90]
    assert np.argwhere(where(picture, "baselines", ink.shape)).tolist() == [
        [40, column] for column in range(50, 90)
    ]


def test_a_large_picture_can_be_shrunk():
    picture = Image.new("RGB", (3000, 900))
    assert Image.open(BytesIO(to_png(picture))).size == (3000, 900)
    assert Image.open(BytesIO(to_png(picture, 1000))).size == (1000, 300)
