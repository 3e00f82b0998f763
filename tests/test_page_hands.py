from contextlib import suppress

import numpy as np
import pytest
from PIL import Image, ImageFilter

from hwfast import Page, kernels
from hwfast._core.pieces import PlacedShapes
from hwfast.batch import Journal, describe_pages
from hwfast.errors import BlankPageError
from hwfast.methods.contour import Contour
from hwfast.page_hands import describe_hands, find_hands
from hwfast.synthetic import draw_page, write_page
from tests.gallery.world import shared_page
from tests.reference.pieces import shapes_present


def rows_of(grey):
    return [np.flatnonzero(lines).tolist() for lines in find_hands(Page(grey))]


def test_pieces_agree_with_their_twin(simd_level):
    page = Page(write_page(3, 1, lines=1))
    writing, shapes = page.handwriting, PlacedShapes(page.handwriting)
    expected = np.corrcoef(shapes_present(kernels.contours(page.ink), writing.skew, writing.scale))
    for lines, correlations in shapes.by_band(), shapes.by_line(page.layout):
        assert lines.tolist() == [0] * len(expected)
        np.testing.assert_allclose(correlations, expected, atol=0.02)


def test_a_blank_page_has_no_pieces_and_no_hands():
    page = Page(np.full((300, 300), 255, np.uint8))
    shapes = PlacedShapes(page.handwriting)
    assert len(shapes.by_band()[0]) == len(shapes.by_line(page.layout)[0]) == 0
    assert find_hands(page) == []


@pytest.mark.parametrize(
    ("stretches", "expected"),
    [
        ([(2, 2), (1, 4)], [[2, 3, 4, 5], [0, 1]]),
        ([(1, 2), (3, 2), (1, 2)], [[0, 1, 4, 5], [2, 3]]),
        ([(1, 4), (2, 3), (3, 2)], [[0, 1, 2, 3], [4, 5, 6], [7, 8]]),
        ([(1, 4), (1, 2)], []),
    ],
)
def test_lines_go_to_their_hands_with_the_main_one_first(stretches, expected):
    assert rows_of(shared_page(*stretches)) == expected


def test_a_change_of_size_or_pen_is_no_second_hand():
    upper, lower = write_page(1, 1, lines=4), write_page(1, 2, lines=2)
    smaller = write_page(1, 2, lines=2, dpi=240)
    broader = Image.fromarray(lower).filter(ImageFilter.MinFilter(3))
    assert rows_of(np.vstack([upper, np.pad(smaller, [(0, 0), (0, 360)], "edge")])) == []
    assert rows_of(np.vstack([upper, broader])) == []


def test_a_marker_s_other_colour_is_no_second_hand():
    grey = shared_page((1, 4), (2, 2))
    marked = np.dstack([grey] * 3)
    marked[Page(grey).lines[3, 2] + 5 :, :, 0] = 250
    assert rows_of(marked) == []


def test_a_hand_s_page_has_its_ink_alone():
    drawn = draw_page(1, 1, lines=3)
    page = Page(drawn.grey)
    parts = [page.with_lines(np.arange(3) == line) for line in range(3)]
    np.testing.assert_array_equal(np.vstack([part.lines for part in parts]), page.lines)
    np.testing.assert_array_equal(sum(part.ink.astype(int) for part in parts), page.ink)
    with pytest.raises(ValueError, match="a choice for each line"):
        page.with_lines(np.ones(2, bool))


class Fussy(Contour):
    def describe(self, page):
        if len(page.lines) < 3:
            raise BlankPageError("too little")
        return super().describe(page)


def test_hands_are_described_on_request_through_workers_and_the_journal(tmp_path):
    greys = [shared_page((1, 4), (2, 2)), shared_page((1, 4), (1, 2))]
    files = [tmp_path / "two.png", tmp_path / "one.png"]
    for grey, file in zip(greys, files, strict=True):
        Image.fromarray(grey).save(file, compress_level=1)
    two, one, method = *map(Page, greys), Fussy()
    main = method.describe(two.with_lines(np.arange(6) < 4))

    for resumed in 0, 2:
        with suppress(KeyboardInterrupt), Journal(tmp_path / "out") as journal:
            found = list(
                describe_pages(files, method, hands="several", journal=journal, isolate=True)
            )
            raise KeyboardInterrupt
        assert journal.resumed == resumed
        np.testing.assert_array_equal(found[0].description, main)
        np.testing.assert_array_equal(found[0].hands[1].boxes, two.lines[4:])
        assert found[0].hands[1].description is None
        assert [page.other_hands for page in found] == [1, 0]
        assert found[1].hands == ()
    with Journal(tmp_path / "out") as journal:
        (plain,) = describe_pages(files[0], method, journal=journal)
    np.testing.assert_array_equal(plain.description, method.describe(two))
    assert describe_hands(method.describe, one, "all").hands[0].rows.tolist() == [*range(6)]


def test_the_hands_turn_round_with_the_page():
    (page,) = describe_pages(
        np.rot90(shared_page((1, 4), (2, 2))), Contour(), hands="several", both_ways=True
    )
    assert (page.turn, page.hands[1].rows.tolist()) == (90, [4, 5])
    other = page.other_way_up()
    assert (other.turn, other.hands[1].rows.tolist()) == (270, [0, 1])
    assert other.description is other.hands[0].description
