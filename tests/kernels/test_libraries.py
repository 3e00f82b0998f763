"""The image kernels against SciPy and OpenCV, on images too large for the plain twins."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from hwfast import kernels
from hwfast.synthetic import write_page
from tests.kernels.images import assert_gives, assert_same, at_each_level, blots
from tests.reference import images as reference

REAL_PAGES = ["iam/181/e01-055.png", "washington/270.jpg", "csafe/w0001/w0001_s01_pLND_r01.png"]
DRAWN = {
    "synthetic": lambda: write_page(1, 1, lines=3),
    "noise": lambda: np.random.default_rng(0).integers(0, 256, (120, 4200), np.uint8),
    "blots": lambda: ~blots((500, 700), share=0.8, blur=12) * np.uint8(255),
}


@pytest.fixture(scope="module", params=[*DRAWN, *REAL_PAGES])
def grey(request):
    if request.param in DRAWN:
        return DRAWN[request.param]()
    page = cv2.imread(str(request.getfixturevalue("real_data") / request.param), 0)
    return page[:700]


@pytest.fixture(scope="module")
def ink(grey):
    return kernels.binarize(grey)


def test_threshold(grey):
    level, expected = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    assert_gives(level, kernels.otsu_threshold, grey)
    assert_gives(expected, kernels.binarize, grey)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_labels_and_components(ink, connectivity):
    expected = ndimage.label(ink, ndimage.generate_binary_structure(2, connectivity // 4))
    assert_gives(expected, kernels.label, ink, connectivity=connectivity)
    _, labels, stats, centres = cv2.connectedComponentsWithStats(
        ink.view(np.uint8), connectivity=connectivity
    )
    order = np.empty(expected[1], int)
    order[expected[0][ink] - 1] = labels[ink]
    left, top, width, height, areas = stats[order].T
    for found in at_each_level(kernels.components, ink, connectivity=connectivity):
        assert_same(found.boxes, np.column_stack([top, left, top + height, left + width]))
        assert_same(found.areas, areas)
        assert_same(found.centroids, centres[order, ::-1])


@pytest.mark.parametrize("size", [(3, 3), (2, 4)])
def test_morphology_against_scipy(ink, size):
    element = np.ones(size, bool)
    assert_gives(ndimage.binary_erosion(ink, element), kernels.erode, ink, size)
    assert_gives(ndimage.binary_dilation(ink, element), kernels.dilate, ink, size)


@pytest.mark.parametrize("size", [(3, 3), (9, 31), (41, 1), (3, 139)])
def test_morphology_against_opencv(ink, size):
    sheet, element = np.pad(ink, 140).view(np.uint8), np.ones(size, np.uint8)
    for kernel, operation in (kernels.opening, cv2.MORPH_OPEN), (kernels.closing, cv2.MORPH_CLOSE):
        expected = cv2.morphologyEx(sheet, operation, element)[140:-140, 140:-140]
        assert_gives(expected, kernel, ink, size)


def test_zhang_suen(ink):
    expected = cv2.ximgproc.thinning(np.pad(ink, 1) * np.uint8(255))[1:-1, 1:-1] > 0
    assert_gives(expected, kernels.zhang_suen, ink)


def assert_distances_match_scipy(ink):
    sheet = np.pad(ink, 1)
    expected = ndimage.distance_transform_edt(sheet).astype(np.float32)
    assert_gives(expected[1:-1, 1:-1], kernels.distance_transform, ink)
    for metric, steps in ("cityblock", 1), ("chessboard", 2):
        expected = ndimage.distance_transform_cdt(sheet, metric)
        assert_gives(expected[1:-1, 1:-1], kernels.distance_transform, ink, metric=metric)
        around = ndimage.generate_binary_structure(2, steps)
        expected *= expected == ndimage.maximum_filter(expected, footprint=around)
        assert_gives(expected[1:-1, 1:-1], kernels.medial_axis, ink, metric=metric)


def test_distances(ink):
    assert_distances_match_scipy(ink)


@pytest.mark.parametrize("specks", [0, 1, 3, 10])
def test_distances_in_very_thick_ink(specks):
    ink = ~blots((520, 700), seed=specks, share=specks / (520 * 700))
    ink[:, 640 : 640 + specks] = False
    assert_distances_match_scipy(ink)


def test_connectivity_number(ink):
    assert_gives(reference.connectivity_number(ink[:200]), kernels.connectivity_number, ink[:200])


def test_contours(ink):
    contours, _ = cv2.findContours(ink[:300].view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    expected = sorted(contour[:, 0, ::-1].tobytes() for contour in contours)
    assert sorted(contour.points.tobytes() for contour in kernels.contours(ink[:300])) == expected
