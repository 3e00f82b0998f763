import math
import shutil
from dataclasses import replace
from itertools import combinations
from unittest import mock

import numpy as np
import pytest
from PIL import Image

import hwfast
from hwfast import Gallery, explain
from hwfast.errors import GalleryError
from hwfast.explanation.forms import CUTTING_IN_SPOTS
from hwfast.explanation.measures import compare_measures, measure_lines
from hwfast.explanation.samples import Sample
from hwfast.report.score_map import draw_map
from hwfast.scans import ReadOptions, ScanFile, to_scan
from hwfast.synthetic import write_collection, write_page
from hwfast.synthetic.hand import hand_of


def assert_adds_up(shares, score):
    assert shares.score == pytest.approx(score, abs=1e-4)
    parts = shares.values.sum(), shares.texture, shares.size_and_pen, shares.rest
    assert sum(parts) == pytest.approx(score, abs=1e-4)
    assert abs(shares.rest) < 0.01


def middle(cutting):
    return np.reshape(cutting.box, (2, 2)).mean(axis=0)


def sample_of(pixels, dpi=None):
    return Sample(scan := to_scan(pixels), hwfast.Page(scan), dpi)


def medians(sample):
    return {one.name: one.known.median for one in compare_measures([], [measure_lines(sample)])}


def explained_whole(gallery, pixels):
    """As if the second hand had not been seen, so that it has its shares too."""
    with mock.patch("hwfast.page_hands.find_hands", return_value=[]):
        (answer,) = gallery.identify([pixels], jobs=1)
        return explain(answer, gallery, "writer-01", sources=[pixels])


@pytest.fixture(scope="module")
def mixed(gallery):
    """A page whose upper half is by writer-01 and lower half by writer-02, and where they meet."""
    upper, lower = (write_page(writer, 7, lines=3) for writer in (1, 2))
    pixels = np.vstack([upper, lower])
    return pixels, len(upper), explained_whole(gallery, pixels)


def test_the_shares_add_up_to_the_score_of_each_kind_of_answer(gallery, queries):
    (answer,) = gallery.identify(queries[0])
    assert_adds_up(explain(answer, gallery).shares, answer.candidates[0].score)
    (check,) = gallery.check_claims(queries[0], "writer-09")
    assert_adds_up(explain(check, gallery).shares, check.score)
    pair = gallery.verify(*queries[:2], jobs=1)
    assert_adds_up(explain(pair, gallery).shares, pair.score)


def test_the_shares_and_the_forms_lie_where_the_writer_wrote(mixed):
    _, border, why = mixed
    is_own = why.shares.points[:, 0] < border
    assert why.shares.values[is_own].sum() > 3 * abs(why.shares.values[~is_own].sum())
    assert [middle(form.questioned)[0] < border for form in why.agreeing] == [True] * 4
    assert middle(why.differing[0].questioned)[0] > border


def test_a_form_s_share_is_that_of_its_spot_and_no_spot_is_shown_twice(mixed):
    *_, why = mixed
    forms = why.agreeing + why.differing
    side = (forms[0].questioned.box[3] - forms[0].questioned.box[1]) / CUTTING_IN_SPOTS[1]
    for form in forms:
        distances = np.abs(why.shares.points + 0.5 - middle(form.questioned)).max(axis=1)
        sure, doubtful = distances < side / 2 - 1, np.abs(distances - side / 2) <= 1
        error = abs(why.shares.values[sure].sum() - form.share)
        assert error <= np.abs(why.shares.values[doubtful]).sum() + 1e-6
    cuttings = [one for form in forms for one in (form.questioned, *form.known)]
    for a, b in combinations(cuttings, 2):
        assert a.file != b.file or np.abs(middle(a) - middle(b)).max() > side / 2


def test_a_form_is_paired_with_its_own_copy(gallery, queries):
    pixels = np.asarray(Image.open(queries[0]))
    sources = [pixels, np.pad(pixels, [(37, 0), (90, 0)], "edge")]
    why = explain(gallery.verify(*sources, jobs=1), gallery, sources=sources)
    shifts = [middle(form.known[0]) - middle(form.questioned) for form in why.agreeing]
    assert np.abs(np.subtract(shifts, (37, 90))).max() < 8


def test_cuttings_are_in_colour_and_upright_from_a_turned_and_cropped_scan(gallery, tmp_path):
    grey = write_page(1, 8, lines=4)
    blue = np.dstack([grey, grey, np.maximum(grey, 170)])
    Image.fromarray(np.rot90(blue)).save(file := tmp_path / "turned.png", compress_level=1)
    read = ReadOptions(crop=(40, 30, 1790, 2000))
    (answer,) = gallery.identify(file, read=read)
    why = explain(answer, gallery, read=read)
    assert answer.turn == 90
    assert_adds_up(why.shares, answer.candidates[0].score)
    top, left, bottom, right = (cutting := why.agreeing[0].questioned).box
    expected = Image.open(file).crop((left, top, right, bottom)).rotate(-90, expand=True)
    difference = np.int16(expected.resize(cutting.image.size)) - np.asarray(cutting.image)
    assert np.abs(difference).mean() < 5
    assert np.ptp(np.asarray(cutting.image), axis=2).max() > 40


@pytest.mark.parametrize("quarters", [0, 1])
def test_the_map_colours_and_frames_the_places_of_the_shares(gallery, mixed, quarters):
    pixels = np.rot90(mixed[0], quarters)
    why = explained_whole(gallery, pixels)
    forms = why.agreeing[0], why.differing[0]
    drawn = draw_map(sample_of(pixels), why.shares, forms)
    red, _, blue = np.int16(drawn.picture).transpose(2, 0, 1)
    for form, (top, left, height, width) in zip(forms, drawn.frames, strict=True):
        edges = np.array([[top, left], [top + height, left + width]]) * red.shape / 100
        inside = tuple(map(slice, *edges.astype(int)))
        assert np.sign(form.share) * (blue - red)[inside].mean() > 5


def test_missing_scans_are_named_and_never_shown(queries, tmp_path):
    known, _ = write_collection(tmp_path, 2, 2, lines=2)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(known, ["a", "a", "b", "b"], jobs=1)
        (check,) = gallery.check_claims(queries[0], "a", digests=True)
        known[0].unlink()
        shutil.copy(known[2], known[1])
        why = explain(check, gallery)
        changed = explain(replace(check, digest="0" * 64), gallery, "b")
    assert [one.file for one in why.missing] == list(map(str, known[:2]))
    assert_adds_up(why.shares, check.score)
    assert {form.known for form in why.agreeing} == {()}
    assert {measure.known for measure in why.measures} == {None}
    assert (changed.shares, changed.agreeing, changed.known_pages) == (None, (), 2)
    assert changed.missing[0].file == check.file


def test_known_pages_are_read_under_the_regions_of_their_enrolment(queries, tmp_path):
    width, height = Image.open(queries[1]).size
    lines = [(0, 20), (20, height // 2)]  # the first holds no writing
    marked = "".join(
        f'<TextLine HPOS="0" VPOS="{top}" WIDTH="{width}" HEIGHT="{bottom - top}"/>'
        for top, bottom in lines
    )
    (xml := tmp_path / "xml").mkdir()
    (xml / f"{queries[1].stem}.xml").write_text(
        f'<alto><Layout><Page WIDTH="{width}" HEIGHT="{height}">{marked}</Page></Layout></alto>'
    )
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(queries[1], "a", read=ReadOptions(regions=xml))
        (answer,) = gallery.identify(queries[0])
        rows = [middle(one)[0] for form in explain(answer, gallery).agreeing for one in form.known]
        assert max(rows) < height // 2 + 20
        shutil.rmtree(xml)
        assert "which is gone" in explain(answer, gallery).missing[0].cause


def test_sources_from_memory_must_be_those_that_were_scored(gallery, queries):
    for read in (lambda file: file.read_bytes(), Image.open):
        own, other = map(read, queries[:2])
        (answer,) = gallery.identify([own], digests=True)
        assert explain(answer, gallery, sources=[own]).missing == ()
        assert explain(answer, gallery, sources=[other]).shares is None


def test_what_cannot_be_explained_is_refused(gallery, queries):
    answers = gallery.identify(queries[0])
    with pytest.raises(TypeError, match="not list"):
        explain(answers, gallery)
    with pytest.raises(GalleryError, match="has no writer nobody"):
        explain(answers[0], gallery, "nobody")


@pytest.mark.parametrize(("writer", "dpi"), [(1, 300), (2, 300), (3, 200), (4, 450)])
def test_measures_are_those_that_the_page_was_drawn_with(writer, dpi):
    found = medians(sample := sample_of(write_page(writer, 1, lines=4, dpi=dpi), dpi))
    hand, pixel = hand_of(writer), 25.4 / 300
    assert found["body height"] == pytest.approx((hand.x_height + hand.nib[0]) * pixel, rel=0.2)
    crossings = sum(np.diff(sample.ink, axis=axis).sum() for axis in (0, 1))
    pen = 2 * sample.ink.sum() / (math.pi / 4 * crossings)  # Crofton's formula for the perimeter
    assert found["pen width"] == pytest.approx(pen * 25.4 / dpi, rel=0.1)
    pitch = found["line spacing"] * found["body height"]
    assert pitch == pytest.approx(hand.line_pitch * hand.x_height * pixel, rel=0.1)


def test_slant_and_spacing_follow_a_shear_and_a_stretch():
    page = Image.fromarray(write_page(3, 1, lines=4))
    plain, leaning, wide = (
        medians(sample_of(page.transform((2400, page.height), Image.AFFINE, way, fillcolor=255)))
        for way in [(1, 0, 0, 0, 1, 0), (1, 0.3, -300, 0, 1, 0), (0.8, 0, 0, 0, 1, 0)]
    )
    before, after = (math.tan(math.radians(one["slant"])) for one in (plain, leaning))
    assert after - before == pytest.approx(0.3, abs=0.04)
    for name, factor in {"stroke spacing": 1.25, "word spacing": 1.25, "full height": 1}.items():
        assert wide[name] / plain[name] == pytest.approx(factor, abs=0.1)


@pytest.mark.parametrize(("dpi", "unit"), [(300, "mm"), (None, "pixels"), (2400, "pixels")])
def test_sizes_are_in_mm_only_if_both_sides_are_believable(dpi, unit):
    pixels = write_page(1, 1, lines=6)
    sides = ([measure_lines(sample_of(pixels, one))] for one in (300, dpi))
    (body,) = (one for one in compare_measures(*sides) if one.name == "body height")
    assert (body.unit, body.is_within) == (unit, True if unit == "mm" else None)


def camera_tags():
    tags = Image.Exif()
    tags.get_ifd(0x8769)[0x920A] = 4.2
    return tags


@pytest.mark.parametrize(
    ("suffix", "options", "expected"),
    [
        *[(suffix, {"dpi": (200, 200)}, 200) for suffix in ("png", "jpg", "tif", "pdf")],
        *[(suffix, {}, None) for suffix in ("png", "jpg", "tif", "pdf")],
        ("png", {"dpi": (96, 96)}, None),
        ("jpg", {"dpi": (300, 300), "exif": camera_tags()}, None),
    ],
)
def test_the_stated_resolution(tmp_path, suffix, options, expected):
    Image.new("L", (300, 200), 255).save(file := tmp_path / f"scan.{suffix}", **options)
    with ScanFile(file, ReadOptions(crop=(0, 0, 0.5, 1))) as scans:
        assert scans.stated_dpi(scans.read(1)) == (expected and pytest.approx(expected, abs=0.1))
