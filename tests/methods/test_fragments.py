import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import minimum_filter

from hwfast import Bitmap, Page, read_page
from hwfast._core.fragments import count_patterns, cut_windows
from hwfast.errors import BlankPageError
from hwfast.methods.fragments import MOST_WINDOWS, Fragments
from hwfast.synthetic import write_page
from tests.reference import fragments as twin
from tests.reference.learning import binary_correlation

WRITERS = np.arange(3)


def windows_of(ink, size):
    packed = cut_windows(Bitmap(ink), size)
    return np.unpackbits(packed, axis=1, count=size * size, bitorder="little").astype(bool)


def pack(windows):
    return np.packbits(windows.reshape(len(windows), -1), axis=1, bitorder="little")


@pytest.fixture(scope="module")
def pages():
    return [[Page(write_page(writer + 1, page, lines=6)) for writer in WRITERS] for page in (1, 2)]


def test_windows_slide_to_the_first_ink_and_show_one_component():
    ink = np.zeros((14, 24), bool)
    ink[1, 2:22] = True  # a bar, which takes three windows of 8
    ink[1:12, 15] = True  # with a stem that reaches into the second band
    ink[4, 4] = True  # and a dot under it
    wanted = np.zeros((5, 8, 8), bool)
    wanted[0, 0] = wanted[1, 0] = wanted[1, :, 5] = wanted[2, 0, :4] = True
    wanted[3, :3, 0] = wanted[4, 0, 0] = True
    assert_array_equal(windows_of(ink, 8).reshape(-1, 8, 8), wanted)


@given(
    st.tuples(st.integers(1, 70), st.sampled_from([1, 30, 63, 64, 65, 150])),
    st.sampled_from([0, 0.01, 0.38, 0.6, 1]),
    st.sampled_from([8, 9, 30, 40, 56]),
)
def test_windows_and_patterns_equal_the_twin(shape, density, size):
    ink = np.random.default_rng(shape).random(shape) < density
    windows = windows_of(ink, size)
    assert_array_equal(windows, twin.cut_windows(ink, size))
    assert windows.sum() == ink.sum()
    assert_array_equal(
        count_patterns(Bitmap(windows[:9]), size), twin.count_patterns(windows[:9], size)
    )


def test_a_real_page_equals_the_twin(real_data):
    page = read_page(min((real_data / "iam").glob("*/*")))
    found = Fragments(**Fragments.PAPER).describe(page)
    assert_array_equal(found, pack(twin.cut_windows(page.ink, 30)))


def test_the_papers_score_is_the_mean_best_correlation():
    # With fewer windows than shapes, each window is a shape.
    first, second, query = (np.random.default_rng(n).random((n, 8, 8)) < 0.3 for n in (3, 4, 5))
    method = Fragments(window=8, **Fragments.PAPER)
    scores = method.score(method.fit([pack(first), pack(second)], np.arange(2)), [pack(query)])
    wanted = [binary_correlation(query, own).max(axis=1).mean() for own in (first, second)]
    assert_allclose(scores, [wanted], rtol=1e-5)


def test_the_euclidean_score_falls_with_the_distance():
    query = np.zeros((1, 8, 8), bool)
    near, far = query.copy(), query.copy()
    near[0, 0, :4] = far[0, :2] = True
    method = Fragments(window=8, measure="euclidean", **Fragments.PAPER)
    scores = method.score(method.fit([pack(far), pack(near)], np.array([1, 0])), [pack(query)])
    assert_allclose(scores, [[1 - 2 / 8, 1 - 4 / 8]])


@pytest.mark.parametrize(
    "options", [{}, Fragments.PAPER, {"window": 40, "shapes": 20, "measure": "euclidean"}]
)
def test_writers_are_told_apart_whatever_is_scored_beside_them(options, pages):
    method = Fragments(**options)
    known, queries = ([method.describe(page) for page in row] for row in pages)
    model = method.fit(known, WRITERS)
    scores = method.score(model, queries)
    assert_array_equal(scores.argmax(axis=1), WRITERS)
    assert_allclose(method.score(method.fit(known, WRITERS), queries[2:]), scores[2:], atol=1e-5)


def test_the_standard_pen_makes_up_for_a_thicker_one(pages):
    thick = [Page(minimum_filter(write_page(writer + 1, 2, lines=6), 3)) for writer in WRITERS]

    def loss(method):
        known, *queries = (list(map(method.describe, row)) for row in (*pages, thick))
        model = method.fit(known, WRITERS)
        usual, thickened = (method.score(model, row).trace() for row in queries)
        return usual - thickened

    assert loss(Fragments()) < loss(Fragments(standard_pen=False)) / 2


def test_writers_past_the_first_block_keep_their_columns():
    known = [pack(one) for one in np.random.default_rng(0).random((90, 2, 8, 8)) < 0.3]
    method = Fragments(window=8, **Fragments.PAPER)
    scores = method.score(method.fit(known, np.arange(90)), known)
    assert_array_equal(scores.argmax(axis=1), np.arange(90))


def test_a_description_is_bounded_and_a_blank_page_has_none():
    assert len(Fragments(window=8).describe(Page(write_page(1, 1, lines=12)))) == MOST_WINDOWS
    with pytest.raises(BlankPageError):
        Fragments().describe(Page(write_page(1, 1, lines=0)))


@pytest.mark.parametrize(
    ("name", "value"),
    [("window", 57), ("shapes", 0), ("shapes", 2.5), ("measure", "cosine"), ("patterns", "no")],
)
def test_bad_options_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        Fragments(**{name: value})
