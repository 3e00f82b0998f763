import pickle
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from threading import Event

import numpy as np
import pytest
from PIL import Image

import hwfast
from hwfast.errors import BlankPageError
from hwfast.kernels import binarize
from hwfast.methods.word_geometry import WordGeometry
from hwfast.methods.word_lvq import WordLvq
from hwfast.scans import Crop, ReadOptions
from hwfast.synthetic import draw_page, write_page

DRAWN = draw_page(1, 1, lines=3)
BLANK = np.full_like(DRAWN.grey, 250)


def save(path, *greys):
    first, *others = map(Image.fromarray, greys)
    first.save(path, save_all=True, append_images=others)
    return path


def test_arrays_images_and_files_give_the_same_page(tmp_path):
    file = save(tmp_path / "letter.tif", DRAWN.grey)
    page = hwfast.read_page(file)
    assert (page.file, page.number, page.shape) == (str(file), 1, DRAWN.grey.shape)
    assert page.ink.dtype == bool
    assert "letter.tif" in repr(page)
    colour = np.dstack([DRAWN.grey] * 3)
    for source in (DRAWN.grey, np.asfortranarray(DRAWN.grey), colour, Image.fromarray(colour)):
        assert np.array_equal(hwfast.Page(source).ink, page.ink)


def test_lines_and_words_are_found_only_when_asked_for(monkeypatch):
    calls, find_layout = [], hwfast.page.find_layout
    monkeypatch.setattr(hwfast.page, "find_layout", lambda x: calls.append(x) or find_layout(x))
    page = hwfast.Page(DRAWN.grey)
    assert page.ink.any()
    assert not calls
    assert np.abs(page.lines - DRAWN.lines).max() <= 3
    assert page.words.shape == (len(page.word_lines), 4)
    assert len(calls) == 1


def test_the_methods_share_one_segmentation_with_the_page(monkeypatch):
    calls, find_layout = [], hwfast.page.find_layout
    monkeypatch.setattr(hwfast.page, "find_layout", lambda x: calls.append(x) or find_layout(x))
    page = hwfast.Page(DRAWN.grey)
    assert len(WordLvq().describe(page)) == len(WordLvq().word_boxes(page)[0]) == len(page.words)
    assert len(WordLvq().cell_borders(page)) == 9 * len(page.words)
    assert len(WordGeometry().baselines(page)) == 2 * len(page.words)
    assert len(calls) == 1


def test_nobody_waits_for_a_thread_that_is_segmenting():
    """So a child that is forked meanwhile cannot hang either."""
    page, started, go_on = hwfast.Page(DRAWN.grey), Event(), Event()

    def segmenter(handwriting):
        if not started.is_set():
            started.set()
            assert go_on.wait(30)
        return hwfast.page.find_layout(handwriting)

    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(page.segmented, segmenter)
        assert started.wait(30)
        quick = page.segmented(segmenter)
        go_on.set()
        assert slow.result() is quick


def test_the_uncleaned_page_keeps_its_rules():
    grey = DRAWN.grey.copy()
    grey[20:23] = grey.min()
    page = hwfast.Page(grey, otsu=True)
    assert not page.ink[21].any()
    for same in page, pickle.loads(pickle.dumps(page)):
        assert np.array_equal(same.uncleaned.ink, binarize(grey))
    assert np.array_equal(
        page.cropped(Crop.parse("0,0,200,300")).uncleaned.ink[:200, :300],
        binarize(grey)[:200, :300],
    )
    assert hwfast.Page(grey).uncleaned.ink[21].all()
    black_on_white = np.where(binarize(grey), 0, 255).astype(np.uint8)
    assert np.array_equal(hwfast.Page(black_on_white).uncleaned.ink, binarize(grey))


def test_a_cropped_page_keeps_the_scans_pixels(tmp_path):
    file = save(tmp_path / "letter.tif", DRAWN.grey)
    top = (DRAWN.lines[0, 2] + DRAWN.lines[1, 0]) // 2
    page = hwfast.read_page(file, read=ReadOptions(crop=f"{top},40,{len(BLANK)},1790"))
    assert page.origin == (top, 40)
    assert page.ink.shape == DRAWN.grey.shape
    assert not page.ink[:top].any()
    assert (DRAWN.grey[page.ink] < 240).all()
    assert np.abs(page.lines - DRAWN.lines[1:]).max() <= 3
    assert page.words[:, 0].min() == page.lines[0, 0]


def test_a_page_pickles_small_and_whole(tmp_path):
    file = save(tmp_path / "letter.tif", DRAWN.grey)
    page = hwfast.read_page(file, read=ReadOptions(crop="0.05,0.01,1,1"))
    ink = page.ink
    stored = pickle.dumps(page)
    assert len(stored) < DRAWN.grey.size / 3
    again = pickle.loads(stored)
    assert (again.file, again.origin) == (page.file, page.origin)
    assert np.array_equal(again.ink, ink)
    assert np.array_equal(again.words, page.words)


def test_read_page_reports_a_blank_page_and_read_pages_goes_on(tmp_path):
    file = save(tmp_path / "pile.tif", DRAWN.grey, BLANK, DRAWN.grey)
    with pytest.raises(BlankPageError, match=r"pile\.tif, page 2: blank"):
        hwfast.read_page(file, 2)
    pages = list(hwfast.read_pages(file))
    assert [page.is_blank for page in pages] == [False, True, False]
    assert pages[1].lines.shape == pages[1].words.shape == (0, 4)
    assert [page.number for page in hwfast.read_pages(file, ReadOptions(pages="2-"))] == [2, 3]


def test_a_tick_is_too_little_to_judge():
    grey = BLANK.copy()
    grey[100:140, 100:105] = grey[135:140, 100:130] = 0
    page = hwfast.Page(grey)
    assert page.ink.any()
    with pytest.raises(BlankPageError, match="too little writing"):
        page.require_writing()


@pytest.mark.parametrize("dpi", [150, 300, 600])
def test_two_words_are_enough_to_judge(dpi):
    for writer in range(1, 9):
        assert not hwfast.Page(write_page(writer, 1, lines=1, words=2, dpi=dpi)).is_blank


@pytest.mark.parametrize("grey", [DRAWN.grey, BLANK], ids=["written", "blank"])
def test_a_page_shows_itself_in_a_notebook(grey):
    picture = Image.open(BytesIO(hwfast.Page(grey)._repr_png_()))
    assert picture.format == "PNG"
    assert 600 <= picture.width <= 1200


def test_a_short_word_is_enough_in_a_cutting_but_is_a_stray_mark_on_a_page():
    drawn = draw_page(3, 1, lines=1)
    top, left, bottom, _ = drawn.words[np.argmax(drawn.words[:, 3] - drawn.words[:, 1])]
    word = drawn.grey[top - 5 : bottom + 5, left - 5 : left + 85]
    cutting = hwfast.Page(word)
    assert cutting.handwriting.letters < 3
    assert not cutting.is_blank
    assert hwfast.Page(np.pad(word, 600, constant_values=word.max())).is_blank
