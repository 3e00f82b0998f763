"""Each image kernel against its plain twin, at every instruction-set level."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwfast import kernels
from tests.kernels.images import CALL_NAMES, CALLS, assert_gives, blots, inks, picture, run
from tests.reference import images as reference

each_call = pytest.mark.parametrize(("name", "options"), CALLS, ids=CALL_NAMES)

SHAPES = [(0, 0), (0, 5), (5, 0), (1, 1), (1, 70), (70, 1), (2, 2), (9, 64), (3, 128)]
AWKWARD = [
    *[np.full(shape, value) for shape in SHAPES for value in (False, True)],
    *[blots((3, width), seed=width) for width in (63, 64, 65, 255, 256, 257)],
    blots((1, 200)),
    blots((200, 1)),
    blots((3, 4200), share=0.1, blur=2),
    np.pad(np.zeros((5, 62), bool), 1, constant_values=True),
    np.indices((6, 66)).sum(0) % 2 == 0,
    picture("....", ".##.", ".##.", "...."),
    np.eye(12, dtype=bool) | np.eye(12, k=1, dtype=bool),
]


def assert_matches_twin(name, ink, **options):
    assert_gives(getattr(reference, name)(ink, **options), run, name, ink, **options)


@each_call
@settings(max_examples=30)
@given(ink=inks())
def test_random_ink(name, options, ink):
    assert_matches_twin(name, ink, **options)


@each_call
def test_awkward_ink(name, options):
    for ink in AWKWARD:
        assert_matches_twin(name, ink, **options)


@pytest.mark.parametrize("name", ["erode", "dilate", "opening", "closing"])
@settings(max_examples=30)
@given(
    ink=inks(),
    size=st.tuples(st.integers(1, 8), st.integers(1, 8))
    | st.tuples(st.integers(1, 2), st.sampled_from([28, 63, 64, 65, 66, 130, 200]))
    | st.tuples(st.integers(9, 70), st.integers(1, 2)),
)
def test_any_element(name, ink, size):
    assert_matches_twin(name, ink, size=size)


@settings(max_examples=20)
@given(ink=inks(), threshold=st.floats(0.01, 6))
def test_any_corner_threshold(ink, threshold):
    assert_matches_twin("facet_corners", ink, threshold=threshold)


@given(
    shape=st.tuples(st.integers(0, 12), st.integers(0, 150)),
    levels=st.lists(st.integers(0, 255), min_size=1, max_size=30),
    paper_share=st.sampled_from([0, 0.5, 0.97]),
)
def test_threshold(shape, levels, paper_share):
    random = np.random.default_rng(levels)
    grey = random.choice(levels, shape).astype(np.uint8)
    grey[random.random(shape) < paper_share] = levels[0]
    level = reference.otsu_threshold(grey)
    assert_gives(level, kernels.otsu_threshold, grey)
    assert_gives(grey <= level, kernels.binarize, grey)
    assert_gives(grey <= level, lambda: np.asarray(kernels.binarize(grey, packed=True)))


@pytest.mark.parametrize("grain", [0.1, 0.6, 3, 12])
def test_threshold_of_a_page_with_any_grain(grain):
    page = np.where(blots((701, 803), share=0.1), 150, 200)
    grey = np.random.default_rng(1).normal(page, grain).round().clip(0, 255).astype(np.uint8)
    assert_gives(reference.otsu_threshold(grey), kernels.otsu_threshold, grey)
