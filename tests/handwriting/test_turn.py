import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.turn import CUES, SIGNS, handwriting
from hwfast import Page
from hwfast._core.turn import find_turn, measure_cues
from hwfast.methods import make_method
from hwfast.synthetic import write_page
from tests.handwriting.sheets import printed, scan, turned, writing

TURNS = (0, 90, 180, 270)


def needing(turn, pixels):
    return np.ascontiguousarray(np.rot90(pixels, turn // 90))


def turns_found(grey):
    return tuple(Page(needing(turn, grey)).turn for turn in TURNS)


def test_pages_are_turned_upright_or_left_alone():
    # The model is fitted on the first 80 writers.
    found = np.array([turns_found(write_page(writer, 1, dpi=150)) for writer in range(101, 121)])
    assert ((found == TURNS) | (found == 0)).all()
    assert (found == TURNS).mean(axis=0).min() >= 0.9


@pytest.mark.parametrize(("dpi", "degrees"), [(100, 0), (600, 0), (200, 19), (200, -19)])
def test_resolution_and_tilt_do_not_matter(dpi, degrees):
    assert turns_found(turned(writing(102, lines=6, dpi=dpi), degrees)) == TURNS


@pytest.mark.parametrize("turn", TURNS[1:])
def test_a_turned_form_is_described_as_the_upright_one(turn):
    ink = np.pad(writing(102), ((200, 0), (0, 0)))
    grey = scan(ink | printed(ink.shape))
    upright, page = Page(grey), Page(needing(turn, grey))
    assert (upright.turn, page.turn) == (0, turn)
    assert np.array_equal(page.ink, needing(turn, upright.ink))
    method = make_method()
    assert np.array_equal(method.describe(page), method.describe(upright))


def test_a_few_words_stay_as_they_lie():
    for writer in range(101, 106):
        assert turns_found(write_page(writer, 1, lines=1, words=2, dpi=150)) == (0, 0, 0, 0)


def test_upright_lines_and_narrow_columns_stay():
    for writer in range(101, 111):
        assert Page(write_page(writer, 1, lines=1, dpi=150)).turn == 0
        column = write_page(writer, 1, lines=25, words=1, dpi=150)
        assert Page(column).turn == 0
        assert Page(column[:, :110]).turn == 0


def test_a_half_turn_changes_the_sign_of_the_odd_cues_only():
    ink = writing(102, lines=3)
    upright, inverted = (
        np.array(measure_cues(handwriting(needing(turn, ink)), CUES)) for turn in (0, 180)
    )
    assert np.abs(upright[SIGNS < 0]).max() > 0.1
    assert inverted == pytest.approx(SIGNS * upright, abs=0.05)


def test_a_cue_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="no such"):
        measure_cues(handwriting(writing(102, lines=3)), [(0, 4, 1, 0, 0)])


@settings(max_examples=40)
@given(
    shape=st.sampled_from([(0, 0), (1, 1), (1, 30000), (30000, 3), (9, 9000), (300, 300)]),
    ink=st.floats(0, 1),
    seed=st.integers(0),
)
def test_noise_has_finite_cues_and_is_not_turned(shape, ink, seed):
    page = handwriting(noise := np.random.default_rng(seed).random(shape) < ink)
    assert np.isfinite(measure_cues(page, CUES[:20])).all()
    assert find_turn(page) in TURNS
    if shape[0] == shape[1]:
        assert Page(~noise).turn == 0
