import numpy as np
import pytest

from hwfast.extraction import extract
from hwfast.methods import make_method
from hwfast.page import read_page
from hwfast.scans import ReadOptions, read_scan


def columns(table, names):
    return np.column_stack([table[name] for name in names])


BOX = ["top", "left", "bottom", "right"]


def test_a_page_gives_its_descriptor_lazily(collection):
    file, method = collection[0][0], make_method()
    pages = extract(iter(lambda: file, None), jobs=1)
    expected = method.summarise(method.describe(read_page(file)))
    np.testing.assert_array_equal(next(pages).table["descriptor"], [expected])
    np.testing.assert_array_equal(
        next(extract(read_scan(file).grey)).table["descriptor"], [expected]
    )


@pytest.mark.parametrize("name", ["word-lvq", "word-geometry"])
def test_words_have_boxes_and_named_features(collection, name):
    page, method = read_page(collection[0][0]), make_method(name, features="paper")
    (words,) = extract(page, "words", method=name, options={"features": "paper"})
    assert words.table.dtype.names == ("word", "line", *BOX, *method.feature_names)
    assert set(words.table["line"]) == {1, 2, 3}
    np.testing.assert_array_equal(columns(words.table, BOX), page.words)
    np.testing.assert_array_equal(columns(words.table, method.feature_names), method.describe(page))


def test_lines_under_a_crop_are_in_the_whole_scans_pixels(collection):
    whole = read_page(collection[0][0]).lines
    read = ReadOptions((whole[0, 0] - 15, whole[:, 1].min() - 15, 9999, 9999))
    (lines,) = extract(collection[0][0], "lines", read=read)
    np.testing.assert_allclose(columns(lines.table, BOX), whole, atol=3)


@pytest.mark.parametrize(
    ("what", "method"), [("x", None), ("words", "contour"), ("lines", "contour")]
)
def test_a_senseless_request_is_refused_at_once(what, method):
    with pytest.raises(ValueError, match=what):
        extract([], what, method=method)
