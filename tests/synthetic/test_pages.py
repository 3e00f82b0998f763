import numpy as np
import pytest
from PIL import Image

from hwfast.synthetic import draw_page, write_collection, write_page
from hwfast.synthetic.pages import PAPER


def test_a_page_depends_on_its_writer_and_number_alone():
    first = write_page(3, 1, lines=2)
    assert not np.array_equal(first, write_page(3, 2, lines=2))
    assert not np.array_equal(first, write_page(4, 1, lines=2))
    assert np.array_equal(first, write_page(3, 1, lines=2))


@pytest.mark.parametrize("writer", range(12))
def test_boxes_hold_the_ink(writer):
    page = draw_page(writer, 1, lines=3)
    assert len(page.lines) == len(page.text.splitlines()) == 3
    assert len(page.words) == len(page.text.split())
    for boxes in (page.lines, page.words):
        outside = page.grey < 128
        for top, left, bottom, right in boxes:
            assert outside[top:bottom, left:right].any()
            outside[top:bottom, left:right] = False
        assert not outside.any()


def test_resolution_changes_only_the_scale():
    normal, fine = (draw_page(5, 1, lines=2, dpi=dpi) for dpi in (300, 600))
    assert fine.text == normal.text
    assert np.abs(fine.words / 2 - normal.words).max() <= 2


def test_short_and_blank_pages():
    assert len(draw_page(1, 1, lines=1, words=2).words) == 2
    assert (write_page(1, 1, lines=0) == PAPER).all()


def test_a_collection_has_a_folder_for_each_writer(tmp_path):
    files, writers = write_collection(tmp_path, [7, 9], 2, lines=1)
    assert writers == ["writer-07", "writer-07", "writer-09", "writer-09"]
    assert files[1] == tmp_path / "writer-07" / "page-2.png"
    assert np.array_equal(Image.open(files[1]), write_page(7, 2, lines=1))
