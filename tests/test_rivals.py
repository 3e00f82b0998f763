"""A rival that is wrong would flatter hwfast."""

import math

import cv2
import numpy as np
import pytest

from benchmarks.rivals import hinge, sift
from hwfast.synthetic import write_collection, write_page


def test_the_hinge_is_the_textbook_one():
    grey = write_page(1, 1, lines=1, words=3)
    _, ink = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    counts = np.zeros((24, 24))

    def direction(x, y):
        return math.floor(round(math.degrees(math.atan2(y, x)), 6) / 15)

    for border in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        points = border[:, 0]
        if len(points) > 10:
            for index, point in enumerate(points):
                behind, ahead = points[index - 5], points[(index + 5) % len(points)]
                counts[direction(*(behind - point)), direction(*(ahead - point))] += 1
    assert hinge.describe_pixels(grey) == pytest.approx(counts.ravel() / counts.sum(), abs=1e-3)


@pytest.mark.parametrize("rival", [hinge, sift])
def test_each_tells_synthetic_writers_apart(rival, tmp_path):
    pages = [rival.describe(file) for file in write_collection(tmp_path, 3, 2, lines=2)[0]]
    assert rival.score(pages[::2], [0, 1, 2], pages[1::2]).argmax(axis=1).tolist() == [0, 1, 2]
