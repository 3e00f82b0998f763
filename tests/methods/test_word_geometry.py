import numpy as np
import pytest

from hwfast.methods.word_geometry import WordGeometry
from tests.handwriting.sheets import turned
from tests.methods.shapes import measured, page_of

AS_DRAWN = WordGeometry(standard_pose=False)


def comb():
    """Twelve strokes 6 wide, 14 apart and 40 high, joined by a bar; one rises 30, one falls 22."""
    ink = np.zeros((160, 300), bool)
    for left in range(20, 260, 20):
        ink[60:100, left : left + 6] = True
    ink[77:83, 20:246] = ink[30:60, 60:66] = ink[100:122, 180:186] = True
    return ink


def test_the_ten_measures_of_a_comb():
    paper = WordGeometry(standard_pose=False, features="paper")
    # Smoothing takes 48 outer corners and fills 44 inner ones.
    assert measured(paper, comb()) == pytest.approx(
        {
            "length": 226,
            "ink": comb().sum() - 48 + 44,
            "letter_width": 16,  # The first busiest row is the top one, which lost its corners.
            "body_height": 40,
            "ascender_height": 30,
            "descender_height": 22,
            "ascender_to_body": 30 / 40,
            "descender_to_body": 22 / 40,
            "descender_to_ascender": 22 / 30,
            "body_to_letter_width": 40 / 16,
        },
        rel=0.02,
    )


def test_baselines_pass_over_the_body_and_not_the_ascender():
    expected = [[(60, 20), (60, 246)], [(100, 20), (100, 246)]]
    np.testing.assert_allclose(AS_DRAWN.baselines(page_of(comb())), expected, atol=0.01)


def test_baselines_need_not_be_parallel():
    ink = np.zeros((160, 300), bool)
    for i, left in enumerate(range(20, 260, 20)):
        ink[66 - i : 94 + i, left : left + 6] = True
    ink[77:83, 20:246] = True
    upper, lower = AS_DRAWN.baselines(page_of(ink))
    assert np.divide(*(upper[1] - upper[0])) == pytest.approx(-1 / 20, abs=0.002)
    assert np.divide(*(lower[1] - lower[0])) == pytest.approx(1 / 20, abs=0.002)
    assert measured(AS_DRAWN, ink)["body_height"] == pytest.approx(39, abs=0.1)


def test_punctuation_is_not_measured():
    ink = comb()
    ink[20:26, 120:126] = ink[95:110, 252:256] = True
    assert page_of(ink).words.tolist() == [[20, 20, 122, 256]]
    assert measured(AS_DRAWN, ink) == measured(AS_DRAWN, comb())


def test_loops_are_counted_and_filled():
    ink = comb()
    ink[60:66, 100:126] = True
    features = measured(AS_DRAWN, ink)
    assert features["loops_per_100"] == pytest.approx(100 / 226)
    assert features["loop_area"] == 14 * 11 - 4
    assert features["length_per_piece"] == 226


@pytest.mark.parametrize("degrees", [-4.3, 2.9])
def test_a_word_is_deskewed_by_itself(degrees):
    ink = np.tile(comb()[:, 20:240], 2)
    features = measured(AS_DRAWN, turned(ink, degrees) < 128)
    heights = [features[f"{zone}_height"] for zone in ("body", "ascender", "descender")]
    assert heights == pytest.approx([40, 30, 22], abs=2)
    lower = AS_DRAWN.baselines(page_of(turned(ink, degrees) < 128))[1]
    assert np.degrees(np.arctan2(*(lower[1] - lower[0]))) == pytest.approx(-degrees, abs=0.5)
