"""Pages of drawn shapes, which the cleaning has not touched."""

import numpy as np

from hwfast import Bitmap, Page
from hwfast._core.page import Handwriting
from tests.handwriting.sheets import drawn


def page_of(ink):
    page = Page(np.full(ink.shape, 255, np.uint8))
    page.handwriting = Handwriting.from_ink(Bitmap(ink), Bitmap(np.zeros((0, 0), bool)))
    return page


def strokes(*paths, width=5, shape=(130, 130)):
    """Each path is x, y, x, y..."""
    return drawn(shape, lambda pen: [pen.line(path, 255, width, "curve") for path in paths])


def measured(method, ink):
    """The named features of ink that is one word."""
    (row,) = method.measure_words(page_of(ink))
    return dict(zip(method.feature_names, row.tolist(), strict=True))
