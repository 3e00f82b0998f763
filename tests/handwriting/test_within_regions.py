"""Pages whose text lines are marked."""

import pickle
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import hwfast
from benchmarks.layout import matches, word_f1
from hwfast.batch import describe_pages
from hwfast.errors import BlankPageError
from hwfast.methods import make_method
from hwfast.scans import Crop, Scan, read_scan, to_scan
from hwfast.scans.regions import Regions
from hwfast.synthetic import draw_page
from tests.handwriting.sheets import assert_same_writing, printed, rules, scan, writing
from tests.methods.shapes import page_of
from tests.scans.test_regions import alto

CHOSEN = [3, 0, 1]


@cache
def truth():
    return draw_page(1, 1, lines=5, dpi=150)


def corners(boxes, margin=3):
    return (np.array(boxes) + margin * np.array([-1, -1, 1, 1]))[
        :, [[0, 1], [0, 3], [2, 3], [2, 1]]
    ]


def marked(image, polygons, **options):
    regions = Regions("a.xml", tuple(np.array(one, float) for one in polygons))
    return hwfast.Page(to_scan(image)._replace(regions=regions), **options)


@pytest.fixture
def files(tmp_path):
    """A scan, and options with XML that was made for one twice its size."""
    lines = "".join(
        f'<TextLine><Shape><Polygon POINTS="{" ".join(map(str, one.flat))}"/></Shape></TextLine>'
        for one in 2 * corners(truth().lines[CHOSEN])[..., ::-1]
    )
    height, width = truth().grey.shape
    (tmp_path / "a.xml").write_text(alto(lines, f'HEIGHT="{2 * height}" WIDTH="{2 * width}"'))
    Image.fromarray(truth().grey).save(tmp_path / "a.png")
    return tmp_path / "a.png", hwfast.ReadOptions(regions=tmp_path)


def assert_lines(page, boxes):
    assert len(page.lines) == len(boxes)
    assert np.abs(page.lines - boxes).max() <= 4


def test_only_the_marked_lines_are_read_in_their_order(files):
    whole = hwfast.read_page(files[0])
    page = hwfast.read_page(files[0], read=files[1])
    assert_lines(page, truth().lines[CHOSEN])
    assert word_f1([page.words], [whole.words[np.isin(whole.word_lines, CHOSEN)]]) > 0.95
    assert_same_writing(page.ink | np.asarray(page.handwriting.removed), whole.ink)
    assert "outside regions" in {reason for reason, *_ in page.handwriting.left_out}
    assert_same_writing(page.uncleaned.ink, page.ink)
    assert pickle.loads(pickle.dumps(page)).words.tolist() == page.words.tolist()


def test_a_crop_keeps_the_marked_lines_that_it_holds(files):
    file, read = files
    crop = (truth().lines[0, 2] + truth().lines[1, 0]) // 2, 9, 5000, 5000
    (page,) = hwfast.read_pages(file, hwfast.ReadOptions(crop, regions=read.regions))
    assert_lines(page, truth().lines[[3, 1]])
    assert_lines(hwfast.read_page(file, read=read).cropped(Crop(*crop)), truth().lines[[3, 1]])


def test_a_batch_never_reads_a_page_whole(files):
    file, read = files
    method, page = make_method("contour"), hwfast.read_page(file, read=read)
    Image.fromarray(truth().grey).save(other := file.with_stem("b"))
    good = [file, page, read_scan(file, read=read)]
    bad = [other, file.read_bytes(), truth().grey, hwfast.read_page(file)]
    outcomes = list(describe_pages(good + bad, method, read=read, jobs=1))
    assert all(np.array_equal(one.description, method.describe(page)) for one in outcomes[:3])
    assert ["no regions" in str(one.error) for one in outcomes[3:]] == [True] * 4


@pytest.mark.parametrize("otsu", [False, True])
def test_what_lies_outside_has_no_say(otsu):
    ink, boxes = writing(dpi=150), page_of(writing(dpi=150)).lines[:2]
    pencil = np.dstack([scan(ink, 185, 235, blur=0.6, noise=2)] * 3)
    spoilt, below = pencil.copy(), boxes[1, 2] + 6
    spoilt[below:] = np.where(ink[below:, :, None], (90, 0, 0), 250)
    page, other = (marked(one, corners(boxes), otsu=otsu) for one in (pencil, spoilt))
    assert np.array_equal(page.ink, other.ink)
    assert np.array_equal(page.uncleaned.ink, other.uncleaned.ink)
    assert_same_writing(page.ink[:below], ink[:below], 0.02)


def test_what_is_marked_is_not_thrown_out():
    ink = np.pad(writing(), ((200, 0), (0, 0)))
    text = printed(ink.shape)
    everything = corners([[0, 0, *ink.shape]])
    assert not (hwfast.Page(scan(ink | text)).ink & text).any()
    assert_same_writing(marked(scan(ink | text), everything).ink, ink | text)


def test_rules_still_go():
    ink = writing()
    page = marked(scan(ink | rules(ink.shape)), corners(page_of(ink).lines, margin=10))
    assert_same_writing(page.ink, ink, 0.03)


def test_a_marked_line_in_another_ink_is_kept():
    ink, boxes = writing(), page_of(writing()).lines
    colours = np.full((len(ink), 1, 3), 20)
    colours[boxes[2, 0] : boxes[2, 2]] = 220, 40, 40
    image = np.where(ink[..., None], colours, 245).astype(np.uint8)
    assert_same_writing(marked(image, corners(boxes)).ink, ink, 0.02)


def test_boxes_that_overlap_share_out_the_words():
    page = marked(truth().grey, corners(truth().lines, margin=30))
    assert_lines(page, truth().lines)
    assert matches(page.words, truth().words) > 0.95 * len(truth().words)


def test_an_empty_line_keeps_its_place_and_no_lines_make_a_blank_page():
    boxes = [truth().lines[1], [3, 3, 9, 90], truth().lines[0]]
    assert_lines(marked(truth().grey, corners(boxes)), boxes)
    with pytest.raises(BlankPageError, match=r"lines that a\.xml marks"):
        marked(truth().grey, []).require_writing()


@given(
    st.integers(1, 70),
    st.integers(1, 70),
    st.lists(st.lists(st.tuples(*[st.floats(-20, 90) | st.floats()] * 2), min_size=1), max_size=4),
)
def test_any_polygons_give_lines_on_the_page(height, width, polygons):
    grey = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
    page = hwfast.Page(Scan(grey, regions=Regions("a.xml", tuple(map(np.array, polygons)))))
    assert len(page.lines) <= len(polygons)
    assert np.all((page.lines[:, :2] < page.lines[:, 2:]) & (page.lines[:, 2:] <= grey.shape))


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_lines_marked_on_a_turned_scan_are_found_where_they_lie(quarters):
    grey, polygons = truth().grey, corners(truth().lines[CHOSEN], margin=0)
    upright = marked(grey, polygons)
    for _ in range(quarters):
        polygons = np.stack([grey.shape[1] - polygons[..., 1], polygons[..., 0]], -1)
        grey = np.rot90(grey)
    page = marked(grey, polygons)
    assert_lines(page, np.hstack([polygons.min(1), polygons.max(1)]))
    assert_same_writing(page.ink, np.rot90(upright.ink, quarters))


def photographed():
    """The page seen aslant on a dark desk, and its lines there."""
    height, width = truth().grey.shape
    flat = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = flat + np.float32([[330, 170], [230, 130], [300, 150], [260, 190]])
    view = cv2.getPerspectiveTransform(flat, seen)
    grey = cv2.warpPerspective(truth().grey, view, (width + 500, height + 500), borderValue=60)
    return grey, cv2.perspectiveTransform(corners(truth().lines)[..., ::-1] * 1.0, view)[..., ::-1]


def test_lines_marked_on_a_photograph_follow_the_rectified_sheet():
    grey, polygons = photographed()
    whole, page = hwfast.Page(grey), marked(grey, polygons[CHOSEN])
    assert page.handwriting.placement.to_scan == whole.handwriting.placement.to_scan
    assert page.handwriting.placement.to_scan[2] != [0, 0, 1]
    assert_lines(page, whole.lines[CHOSEN])


def test_a_marked_line_beside_the_sheet_is_read_too():
    grey, polygons = photographed()
    top, left, bottom, _ = truth().lines[0]
    slip = truth().grey[top - 8 : bottom + 8, left - 8 : left + 300]
    grey[-len(slip) :, : slip.shape[1]] = slip
    box = len(grey) - len(slip), 0, len(grey), slip.shape[1]
    assert not hwfast.Page(grey).ink[box[0] :].any()
    assert marked(grey, [polygons[0], *corners([box], margin=-4)]).word_lines.max() == 1
