import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import hwfast
from hwfast import _core, kernels
from hwfast.errors import BlankPageError
from hwfast.methods import make_method
from hwfast.synthetic import write_page
from tests.reference import contour as reference

method = make_method("contour")


def describe(grey):
    return method.describe(hwfast.Page(grey))


@settings(max_examples=6)
@given(writer=st.integers(1, 99), dpi=st.sampled_from([150, 300, 600]), tilt=st.integers(-9, 9))
def test_summary_equals_the_plain_twin(simd_level, writer, dpi, tilt):
    grey = Image.fromarray(write_page(writer, 1, lines=2, dpi=dpi))
    page = hwfast.Page(grey.rotate(tilt, Image.Resampling.BILINEAR, expand=True, fillcolor=255))
    pose = page.handwriting.skew, page.handwriting.scale
    expected = reference.embedding(kernels.contours(page.ink), *pose)
    errors = abs(method.summarise(method.describe(page)) - np.minimum(expected, 255 / 32))
    # Rounding to a byte, and the odd hairpin turn that may count as either left or right.
    assert errors.mean() < 0.02
    assert np.quantile(errors, 0.98) < 0.1


def test_every_instruction_set_gives_the_same_bytes(simd_level):
    grey = write_page(3, 1)
    description = describe(grey)
    _core.set_simd_level("baseline")
    np.testing.assert_array_equal(describe(grey), description)


def test_first_contrast_is_half_the_difference_between_left_and_right():
    one, other = (write_page(writer, 1)[:800] for writer in (1, 2))
    contrast = method.contrasts(describe(np.hstack([one, other])))[0]
    difference = method.summarise(describe(one)) - method.summarise(describe(other))
    assert np.corrcoef(contrast, difference)[0, 1] > 0.7
    assert 0.3 < contrast @ difference / (difference @ difference) < 0.6


def test_a_blank_page_is_refused():
    with pytest.raises(BlankPageError):
        describe(np.full((300, 300), 255, np.uint8))


@pytest.mark.parametrize("writers", [[0], [0, 0], [0, 1], [0, 0, 1], [0, 1, 2]])
def test_the_smallest_galleries_give_finite_modest_scores(writers):
    known = [describe(write_page(1 + writer, page)) for page, writer in enumerate(writers, 1)]
    model = method.fit(known, np.array(writers))
    scores = method.score(model, [describe(write_page(1, 9)), describe(write_page(40, 1))])
    assert scores.shape == (2, max(writers) + 1)
    assert np.all(abs(scores) < 0.95)
    assert scores[0].argmax() == 0


def test_writers_of_identical_pages_tie():
    description = describe(write_page(1, 1))
    scores = method.score(method.fit([description] * 3, np.arange(3)), [description])
    assert np.isfinite(scores).all()
    assert np.ptp(scores) < 1e-6


@pytest.mark.parametrize(("folder", "least"), [("iam", 0.98), ("arabic", 0.99), ("csafe", 0.97)])
def test_real_writers_are_found_from_one_page(real_data, folder, least):
    files = sorted((real_data / folder).glob("*/*.png"))
    (result,) = hwfast.evaluate(files, [file.parent.name for file in files], protocol="first-page")
    assert result.top1 >= least
