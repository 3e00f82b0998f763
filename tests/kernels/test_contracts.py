"""What the image kernels promise, checked without their twins."""

import doctest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from scipy import ndimage

from hwfast import Bitmap, kernels
from tests.kernels.images import CALLS, assert_same, blots, inks, picture, run

pytestmark = pytest.mark.usefixtures("simd_level")
SQUARE = np.ones((3, 3), bool)


def pieces_and_holes(ink):
    return ndimage.label(ink, SQUARE)[1], ndimage.label(~np.pad(ink, 1))[1] - 1


def neighbour_counts(ink):
    return ndimage.convolve(ink.astype(int), SQUARE, mode="constant") - ink


def assert_is_skeleton(skeleton, ink):
    assert not (skeleton & ~ink).any()
    assert pieces_and_holes(skeleton) == pieces_and_holes(ink)
    removable = kernels.connectivity_number(skeleton) == 1
    assert (neighbour_counts(skeleton)[removable] == 1).all()


@given(inks())
def test_thin_keeps_pieces_and_holes_and_leaves_nothing_spare(ink):
    assert_is_skeleton(kernels.thin(ink), ink)


def test_thin_keeps_the_topology_of_every_4x4_image():
    cells = (np.arange(2**16)[:, None] >> np.arange(16) & 1).astype(bool).reshape(-1, 4, 4)
    sheet = np.pad(cells, ((0, 0), (0, 1), (0, 0))).reshape(-1, 4)
    assert_is_skeleton(kernels.thin(sheet), sheet)


def test_zhang_suen_eats_a_block_and_thin_does_not():
    block = np.ones((2, 2), bool)
    assert kernels.zhang_suen(block).sum() == 0
    assert kernels.thin(block).sum() == 1


@pytest.mark.parametrize("turns", range(4))
def test_zhang_suen_eats_a_thick_diagonal_and_thin_does_not(turns):
    diagonal = np.rot90(np.eye(40, 41, dtype=bool) | np.eye(40, 41, 1, dtype=bool), turns)
    assert kernels.zhang_suen(diagonal).sum() <= 2
    assert kernels.thin(diagonal).sum() >= 39  # An end with two neighbours is a spare pixel.


@pytest.mark.parametrize("metric", ["chessboard", "cityblock"])
@given(ink=inks())
def test_the_discs_of_the_medial_axis_rebuild_the_ink(metric, ink):
    reach = np.pad(kernels.medial_axis(ink, metric=metric), 1)
    steps = ndimage.generate_binary_structure(2, 2 if metric == "chessboard" else 1)
    for _ in range(reach.max()):
        reach = np.maximum(reach, ndimage.maximum_filter(reach, footprint=steps) - 1)
    assert_same(reach > 0, np.pad(ink, 1))


def test_the_medial_axis_keeps_both_sides_of_a_tie():
    assert kernels.medial_axis(np.ones((4, 9), bool))[:, 4].tolist() == [0, 2, 2, 0]


@pytest.mark.parametrize("size", [(2, 2), (4, 6), (1, 8)])
def test_an_even_element_shifts_nothing(size):
    ink = np.zeros((20, 20), bool)
    ink[:8, 5:15] = True
    assert_same(kernels.opening(ink, size), ink)
    assert_same(kernels.closing(ink, size), ink)


@pytest.mark.parametrize("side", [50, 10**6, 10**30])
def test_an_element_larger_than_the_image(side):
    ink, size = picture("#..#.", ".....", "#..#."), (side, side)
    assert not kernels.erode(ink, size).any()
    assert not kernels.opening(ink, size).any()
    assert kernels.dilate(ink, size).all()
    assert_same(kernels.closing(ink, size), picture("####.", "####.", "####."))


def test_ninety_thousand_components():
    ink = np.zeros((600, 600), bool)
    ink[::2, ::2] = True
    labels, count = kernels.label(ink)
    assert count == len(kernels.contours(ink)) == 90_000
    assert_same(labels[ink], np.arange(1, 90_001))
    assert_same(kernels.components(ink).centroids, np.argwhere(ink))


@pytest.mark.parametrize("shape", [(5, 70_000), (70_000, 5)])
def test_sides_beyond_sixteen_bits(shape):
    ink = np.ones(shape, bool)
    rows, columns = (np.minimum(np.arange(side), np.arange(side)[::-1]) + 1 for side in shape)
    for metric in ("euclidean", "chessboard", "cityblock"):
        assert_same(kernels.distance_transform(ink, metric=metric), np.minimum.outer(rows, columns))
    assert kernels.components(ink).centroids.tolist() == [[(side - 1) / 2 for side in shape]]
    assert len(kernels.contours(ink).codes) == 2 * (sum(shape) - 2)


@pytest.mark.parametrize("name", ["label", "distance_transform", "medial_axis"])
def test_a_page_sized_result_equals_that_of_its_strips(name):
    """Results of 12 MiB and more are written in another way."""
    strip = np.pad(blots((299, 2003), share=0.9, blur=9), ((0, 1), (0, 0)))
    strip[:270, 500:800] = True
    whole, part = run(name, np.tile(strip, (6, 1))), run(name, strip)
    if name == "label":
        whole, part = np.where(whole[0], (whole[0] - 1) % part[1] + 1, 0), part[0]
    assert_same(whole, np.tile(part, (6, 1)))


def test_loop_size_leaves_out_the_gaps_between_components():
    ring = np.pad(np.zeros((4, 7), bool), 2, constant_values=True)
    assert kernels.loop_size(np.tile(np.pad(ring, 9), (5, 5))) == (7, 4)


def test_connectivity_numbers_of_junctions():
    def centre(connectivity, *rows):
        return kernels.connectivity_number(picture(*rows), connectivity=connectivity)[1, 1]

    assert centre(8, "#.#", ".#.", "#.#") == centre(4, ".#.", "###", ".#.") == 4
    assert centre(8, "#.#", ".#.", ".#.") == centre(4, "...", "###", ".#.") == 3
    assert centre(8, ".#.", "###", ".#.") == centre(4, "###", "###", "###") == 5
    assert centre(8, "...", ".#.", "...") == centre(4, "#.#", ".#.", "#.#") == 0


def plane(degrees, offset=0.0):
    """Coordinates along and across a line through the middle of an 81 x 81 image."""
    y, x = np.indices((81, 81)) - 40 - offset
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return x * cos + y * sin, y * cos - x * sin, max(abs(cos), abs(sin))


def ray(degrees, offset=0.01):
    along, across, pixel = plane(degrees, offset)
    return (abs(across) <= pixel / 2) & (along > -0.5) & (along < 30)


def test_a_thin_straight_line_has_no_corner_even_at_its_ends():
    for degrees in np.arange(0, 360, 0.7):
        assert not kernels.facet_corners(ray(degrees, offset=degrees % 1)).any()


@pytest.mark.parametrize("thickness", [1.2, 1.5, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 6, 15])
def test_a_thick_straight_line_has_no_corner_along_it(thickness):
    for degrees in np.arange(0, 180, 0.7):
        _, across, _ = plane(degrees, offset=degrees % 1)
        assert not kernels.facet_corners(abs(across) < thickness / 2)[5:-5, 5:-5].any()


@pytest.mark.parametrize("angle", [45, 60, 90])
def test_a_corner_is_found_at_any_rotation(angle):
    for degrees in range(0, 360, 5):
        corners = np.argwhere(kernels.facet_corners(ray(degrees) | ray(degrees + angle)))
        assert len(corners) > 0
        assert abs(corners - 40).max() <= 5


@given(inks())
def test_contours_visit_just_the_ink_that_touches_paper(ink):
    contours, visited = kernels.contours(ink), np.zeros_like(ink)
    for contour in contours:
        visited[*contour.points.T] = True
    assert_same(visited, ink & ~ndimage.binary_erosion(ink))
    assert ((~contours.is_hole).sum(), contours.is_hole.sum()) == pieces_and_holes(ink)


def test_contours_are_a_sequence():
    contours = kernels.contours(picture("###.#", "#.#..", "###.."))
    assert [contour.start for contour in contours] == [(0, 0), (0, 4), (1, 0)]
    assert contours[-1].is_hole
    assert contours[1].points.tolist() == [[0, 4]]
    with pytest.raises(IndexError):
        contours[3]


def test_threads_may_share_a_bitmap():
    ink = Bitmap(blots((150, 300), blur=2))
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda call: run(call[0], ink, **call[1]), CALLS)
        for (name, options), result in zip(CALLS, results, strict=True):
            assert_same(result, run(name, ink, **options))


@pytest.mark.parametrize("module", ["ink", "regions", "skeleton"])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(getattr(kernels, module), extraglobs={"np": np})
    assert attempted > failed == 0
