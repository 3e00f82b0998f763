"""Each C function gives what its Python namesake gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal as assert_same

import hwfast
from hwfast import capi, kernels
from hwfast.methods import make_method
from hwfast.synthetic import write_page
from tests.capi import calls
from tests.capi.calls import Handle, call, pack, paint, pixels, unpack

VIEWS = {
    "dense": lambda image: image,
    "cut from a wider image": lambda image: np.pad(image, ((0, 0), (0, 5)))[:, :-5],
    "stored bottom up": lambda image: image[::-1].copy()[::-1],
}


@st.composite
def greys(draw):
    shape = draw(st.integers(0, 20)), draw(st.sampled_from([0, 1, 9, 63, 64, 65, 130]))
    grey = np.random.default_rng(draw(st.integers(0, 999))).integers(0, 256, shape, np.uint8)
    grey[grey < draw(st.integers(0, 256))] = 0
    return draw(st.sampled_from(list(VIEWS.values())))(grey)


@given(greys())
def test_threshold(grey):
    level = np.zeros(1, np.int32)
    call("otsu_threshold", *pixels(grey), level)
    assert level[0] == kernels.otsu_threshold(grey)
    assert_same(unpack(Handle("bitmap", "binarize", *pixels(grey))), kernels.binarize(grey))


@given(greys(), st.integers(1, 5), st.sampled_from([1, 2, 5, 2**31 - 1]))
def test_kernels_from_ink_to_ink(ink, height, width):
    def apply(name, *options):
        return unpack(Handle("bitmap", name, pack(ink), *options))

    for name in ("erode", "dilate", "opening", "closing"):
        assert_same(apply(name, height, width), getattr(kernels, name)(ink, (height, width)))
    assert_same(apply("thin"), kernels.thin(ink))
    assert_same(apply("zhang_suen"), kernels.zhang_suen(ink))
    assert_same(apply("facet_corners", 0.7), kernels.facet_corners(ink, threshold=0.7))


@given(greys(), st.sampled_from(["euclidean", "chessboard", "cityblock"]))
def test_distances(ink, metric):
    code = getattr(capi, f"HWFAST_{metric.upper()}")
    distances = paint("distance_transform", pack(ink), np.float32, code)
    assert_same(distances, kernels.distance_transform(ink, metric=metric))
    if metric != "euclidean":
        axis = paint("medial_axis", pack(ink), np.int32, code)
        assert_same(axis, kernels.medial_axis(ink, metric=metric))


@given(greys(), st.sampled_from([4, 8]))
def test_regions(ink, connectivity):
    bitmap, count = pack(ink), np.zeros(1, np.int32)
    labels, expected_count = kernels.label(ink, connectivity=connectivity)
    assert_same(paint("label", bitmap, np.int32, connectivity, after=[count]), labels)
    regions = Handle("regions", "components", bitmap, connectivity)
    expected = kernels.components(ink, connectivity=connectivity)
    assert count[0] == regions.get("count") == expected_count
    assert_same(regions.array("boxes", np.int32, expected_count, 4), expected.boxes)
    assert_same(regions.array("areas", np.int64, expected_count), expected.areas)
    assert_same(regions.array("centroids", np.float64, expected_count, 2), expected.centroids)
    numbers = paint("connectivity_number", bitmap, np.int8, connectivity)
    assert_same(numbers, kernels.connectivity_number(ink, connectivity=connectivity))


@given(greys())
def test_sizes(ink):
    size, area = np.zeros(2, np.int32), np.zeros(1, np.int64)
    call("loop_size", pack(ink), size, size[1:])
    call("bitmap_count", pack(ink), area)
    assert tuple(size) == kernels.loop_size(ink)
    assert area[0] == np.count_nonzero(ink)


@given(greys())
def test_contours(ink):
    contours, expected = Handle("borders", "contours", pack(ink)), kernels.contours(ink)
    count = contours.get("count")
    offsets = contours.array("offsets", np.int64, count + 1)
    assert_same(offsets, expected.offsets)
    assert_same(contours.array("codes", np.uint8, offsets[-1]), expected.codes)
    assert_same(contours.array("starts", np.int32, count, 2), expected.starts)
    assert_same(contours.array("is_hole", bool, count), expected.is_hole)


def test_learning_kernels():
    random = np.random.default_rng(0)
    samples, start = random.random((90, 7), np.float32), random.random((5, 7), np.float32)
    indices, distances = np.empty(90, np.int64), np.empty(90)
    call("nearest_prototypes", samples, 90, start, 5, 7, indices, distances)
    assert_same((indices, distances), kernels.nearest_prototypes(samples, start))

    centres = start.copy()
    call("kmeans_from", samples, 90, 7, 5, 2, centres, indices)
    np.testing.assert_equal(
        (centres, indices), kernels.kmeans(samples, 5, start=start, max_iterations=2)
    )
    call("kmeans", samples, 90, 7, 5, 2**63 + 1, 300, centres, indices)
    np.testing.assert_equal((centres, indices), kernels.kmeans(samples, 5, seed=2**63 + 1))

    labels, classes, moved = random.integers(0, 3, 90), np.arange(5) % 3, start.copy()
    call("lvq_epoch", samples, labels, 90, moved, classes, 5, 7, 0.2, 0.05)
    kernels.lvq_epoch(samples, labels, start, classes, learning_rate=0.2, final_rate=0.05)
    assert_same(moved, start)


def test_correlation():
    a, b = np.split(np.random.default_rng(0).random((20, 100)) < 0.4, [7])
    table, best, indices = np.empty((7, 13), np.float32), np.empty(7, np.float32), np.empty(7, int)
    call("binary_correlation", pack(a), pack(b), table, table.size)
    call("best_correlation", pack(a), pack(b), best, indices, 7)
    assert_same(table, kernels.binary_correlation(a, b))
    assert_same((best, indices), kernels.best_correlation(a, b))


@pytest.mark.parametrize("view", VIEWS)
def test_page(view):
    grey = write_page(3, 1, lines=3)
    page, expected = calls.clean(VIEWS[view](grey)), hwfast.Page(grey)
    assert not page.get("is_blank")
    assert_same(unpack(Handle("bitmap", "page_ink", page)), expected.ink)
    for method in map(make_method, calls.DESCRIPTORS):
        embedding = method.summarise(method.describe(expected))
        assert calls.descriptor(page, method.name).tobytes() == embedding.tobytes()
    np.testing.assert_equal(
        calls.layout(page), (expected.lines, expected.words, expected.word_lines)
    )


def test_the_same_pages_are_blank():
    grey = write_page(3, 1, lines=1)
    left = hwfast.Page(grey).words[0, 1]
    parts = [grey[:, : left + width] for width in range(-10, 300, 10)]
    verdicts = [hwfast.Page(part).is_blank for part in parts]
    assert [calls.clean(part).get("is_blank") for part in parts] == verdicts
    assert set(verdicts) == {True, False}


def test_version():
    number = capi.hwfast_version()
    assert f"{number // 10000}.{number // 100 % 100}.{number % 100}" == hwfast.__version__
