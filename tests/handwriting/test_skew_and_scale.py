import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import hwfast
from hwfast import kernels
from hwfast._core.page import Handwriting
from hwfast.synthetic import write_page

writers = st.integers(1, 99)


def measure(grey):
    return hwfast.Page(grey).handwriting


@settings(max_examples=8)
@given(writer=writers, degrees=st.floats(-18, 18))
def test_skew_follows_a_turned_page(writer, degrees):
    grey = Image.fromarray(write_page(writer, 1, lines=4))
    straight = measure(grey)
    turned = measure(grey.rotate(degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=255))
    found = np.degrees(np.arctan(straight.skew) - np.arctan(turned.skew))
    assert found == pytest.approx(degrees, abs=0.8)
    assert turned.scale == pytest.approx(straight.scale, rel=0.12)


@settings(max_examples=8)
@given(writer=writers, dpi=st.sampled_from([150, 200, 400, 600]))
def test_scale_follows_the_resolution_and_the_amount_does_not(writer, dpi):
    usual, other = (measure(write_page(writer, 1, lines=3, dpi=one)) for one in (300, dpi))
    assert other.scale / usual.scale == pytest.approx(dpi / 300, rel=0.15)
    assert other.letters == pytest.approx(usual.letters, rel=0.25)


@pytest.mark.parametrize("dpi", [150, 300, 600])
def test_standard_ink_keeps_its_area_and_breaks_no_stroke(dpi):
    page = measure(write_page(5, 1, lines=3, dpi=dpi))
    standard = np.asarray(page.standard_ink())
    assert standard.sum() == pytest.approx(np.asarray(page.ink).sum() / page.scale**2, rel=0.25)
    assert 0.8 <= kernels.label(standard)[1] / kernels.label(page.ink)[1] <= 1
    assert measure(np.where(standard, 0, 255).astype(np.uint8)).scale == pytest.approx(1, abs=0.1)


@given(
    height=st.integers(0, 70), width=st.integers(0, 140), ink=st.floats(0, 1), seed=st.integers(0)
)
def test_any_ink_has_a_finite_skew_and_scale(height, width, ink, seed):
    bits = hwfast.Bitmap(np.random.default_rng(seed).random((height, width)) < ink)
    page = Handwriting.from_ink(bits, bits)
    assert abs(page.skew) < 0.5
    assert 0.19 < page.scale <= 20
    assert np.asarray(page.standard_ink()).any() == np.asarray(bits).any()
