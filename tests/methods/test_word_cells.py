import numpy as np
import pytest

from hwfast.methods.word_lvq import WordLvq
from tests.handwriting.sheets import drawn
from tests.methods.shapes import measured, page_of, strokes

AS_DRAWN = WordLvq(standard_pose=False)
KINDS = "isolated", "crossings", "branches", "ends"
SHAPES = {
    "+": ([(60, 10, 60, 110), (10, 60, 110, 60)], (0, 1, 0, 4)),
    "X": ([(10, 10, 110, 110), (10, 110, 110, 10)], (0, 1, 0, 4)),
    "narrow X": ([(30, 10, 91, 110), (30, 110, 91, 10)], (0, 1, 0, 4)),
    "T": ([(10, 10, 110, 10), (60, 10, 60, 110)], (0, 0, 1, 3)),
    "Y": ([(20, 10, 60, 60, 100, 10), (60, 60, 60, 110)], (0, 0, 1, 3)),
    "H": ([(20, 10, 20, 110), (100, 10, 100, 110), (20, 60, 100, 60)], (0, 0, 2, 4)),
    "/": ([(20, 110, 80, 10)], (0, 0, 0, 2)),
}


def total(features, kind):
    return sum(value for name, value in features.items() if name.endswith(f"_{kind}"))


def test_the_paper_has_76_features_and_the_grid_is_an_option():
    names = WordLvq(features="paper").feature_names
    assert len(set(names)) == 76
    assert WordLvq().feature_names[:76] == names
    other = WordLvq(features="paper", cell_columns=2, cell_rows=5, standard_pose=False)
    assert len(measured(other, strokes(*SHAPES["X"][0]))) == 4 + 6 * 10


@pytest.mark.parametrize("width", [1, 2, 5, 8])
@pytest.mark.parametrize("shape", SHAPES)
def test_nodes_of_drawn_letters(shape, width):
    paths, expected = SHAPES[shape]
    features = measured(AS_DRAWN, strokes(*paths, width=width))
    assert tuple(total(features, kind) for kind in KINDS) == expected


def test_nodes_fall_in_their_cells():
    features = measured(AS_DRAWN, strokes((10, 20, 110, 20), (45, 20, 45, 110)))
    nodes = {name for name, count in features.items() if count and name.endswith(KINDS)}
    ends = {"row1_column1_ends", "row1_column4_ends", "row3_column2_ends"}
    assert nodes == ends | {"row1_column2_branches"}


def test_a_dot_is_an_isolated_point():
    ink = strokes((60, 40, 60, 110), (35, 110, 105, 110))
    ink[26:31, 58:63] = True
    assert measured(AS_DRAWN, ink)["row1_column2_isolated"] == 1


def test_corners_are_at_bends_only():
    assert total(measured(AS_DRAWN, strokes((20, 110, 80, 10))), "corners") == 0
    features = measured(AS_DRAWN, strokes((10, 10, 50, 110, 110, 10), width=1))
    assert features["row3_column2_corners"] == total(features, "corners") > 0


def test_pressure_depth_and_density_of_a_bar():
    ink = np.zeros((140, 30), bool)
    ink[10:130, 10:17] = True
    features = measured(AS_DRAWN, ink)
    assert features["depth"] == 4
    assert features["aspect_ratio"] == pytest.approx(7 / 120)
    assert features["pressure_medial"] == pytest.approx(4 * 114 / (7 * 120))
    assert features["pressure_thin"] == pytest.approx(7 * 120 / 114, rel=0.02)
    assert [features[f"row2_column{i}_density"] for i in (1, 2, 3, 4)] == [0, 0.5, 0, 0]


def test_only_the_papers_opening_erases_a_fine_stroke():
    ink = strokes((20, 10, 20, 110)) | strokes((20, 60, 110, 60), width=2)
    blunt = WordLvq(standard_pose=False, keep_fine_strokes=False)
    assert measured(AS_DRAWN, ink)["aspect_ratio"] > 0.9
    assert measured(blunt, ink)["aspect_ratio"] == pytest.approx(5 / 101)


def test_the_opening_removes_roughness():
    ink = strokes((20, 10, 20, 110))
    rough = ink.copy()
    rough[30:100:7, 23] = True
    assert measured(AS_DRAWN, rough) == measured(AS_DRAWN, ink)


@pytest.mark.parametrize(("degrees", "end"), [(90, (20, 10)), (45, (120, 10)), (60, (78, 10))])
def test_a_straight_stroke_has_its_heading(degrees, end):
    features = measured(AS_DRAWN, strokes((20, 110, *end)))
    assert features[f"short_heading_{degrees}"] ** 2 > 0.8
    assert features["short_bend_0"] ** 2 > 0.7


def test_a_disc_bulges_evenly_and_has_no_hollows():
    features = measured(AS_DRAWN, drawn((60, 60), lambda pen: pen.ellipse((10, 10, 50, 50), 255)))
    bulges = [value**2 for name, value in features.items() if "long_bulge" in name]
    assert bulges == pytest.approx([1 / 8] * 8, abs=0.04)
    assert not any(value for name, value in features.items() if "hollow" in name)


def test_cell_borders_divide_the_box():
    ink = np.zeros((100, 100), bool)
    ink[10:70, 20:60] = True
    across = [[(y, 20), (y, 60)] for y in (10, 30, 50, 70)]
    down = [[(10, x), (70, x)] for x in (20, 30, 40, 50, 60)]
    np.testing.assert_allclose(AS_DRAWN.cell_borders(page_of(ink)), across + down, atol=1e-3)
