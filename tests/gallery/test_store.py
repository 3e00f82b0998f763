"""Enrolling, listing, removing and renaming."""

import hashlib
import os
import shutil
import sqlite3
from contextlib import closing
from io import BytesIO
from itertools import repeat
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.gallery_kills import contents
from hwfast import Gallery, WriterIdentifier, evaluate, read_page
from hwfast.errors import BlankPageError, GalleryError, LabelError, UnreadableScanError
from hwfast.gallery import fitted, snapshot
from hwfast.gallery.fitted import FittedGallery
from hwfast.methods.allograph import Allograph
from hwfast.methods.contour import Contour
from hwfast.methods.fragments import Fragments
from hwfast.scans import ReadOptions, Scan, label_scans
from hwfast.synthetic import write_page
from tests.gallery.world import LINES, WRITERS, save_document


@pytest.fixture
def empty(tmp_path):
    with Gallery(tmp_path / "new.db") as opened:
        yield opened


def nearest(gallery, source):
    return gallery.identify(source, jobs=1)[0].candidates[0].writer


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"{name} was called"))


def test_pages_are_listed_with_their_origin(gallery, world):
    assert gallery.writers() == dict.fromkeys(world.writers, 2)
    assert [(page.file, page.page, page.writer) for page in gallery.pages()] == [
        (file, 1, writer) for file, writer in zip(world.files, world.writers, strict=True)
    ]
    assert [page.file for page in gallery.pages("writer-02")] == world.files[2:4]


def test_enrolling_again_describes_and_changes_nothing(enrolled, world, monkeypatch):
    before = enrolled.read_bytes()
    forbid(monkeypatch, Contour, "describe")
    with Gallery(enrolled) as gallery:
        again = gallery.enroll(world.files, world.writers, jobs=1)
    assert (again.added, again.already_enrolled) == (0, len(world.files))
    assert enrolled.read_bytes() == before


def test_adding_pages_needs_no_old_scan_and_equals_one_enrolment(world, tmp_path):
    first = shutil.copytree(world.known / "writer-01", tmp_path / "first")
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(first, "writer-01")
    shutil.rmtree(first)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(world.files[2:], world.writers[2:])
    assert contents(tmp_path / "g.db")["model"] == contents(world.folder / "writers.db")["model"]


def test_a_query_uses_the_stored_model(gallery, world, monkeypatch):
    forbid(monkeypatch, FittedGallery, "_fit_ranking")
    assert nearest(gallery, world.queries[0]) == "writer-01"


def test_a_query_sees_what_another_handle_has_just_enrolled(gallery, enrolled):
    query = write_page(200, 2, lines=LINES)
    assert nearest(gallery, query) != "newcomer"
    with Gallery(enrolled) as other:
        other.enroll(write_page(200, 1, lines=LINES), "newcomer")
        assert not contents(enrolled)["model"]
        assert nearest(gallery, query) == "newcomer"
        assert contents(enrolled)["model"]


def test_another_version_s_model_is_fitted_again(enrolled, world):
    expected = contents(enrolled)
    with closing(sqlite3.connect(enrolled)) as sql, sql:
        sql.execute("UPDATE model SET fitted_by = '0.0.1', data = x'00'")
    with Gallery(enrolled) as gallery:
        assert nearest(gallery, world.queries[0]) == "writer-01"
    assert contents(enrolled) == expected


def test_bad_pages_are_reported_and_the_rest_enrolled(empty, world):
    done = empty.enroll([world.blank, world.files[0], world.broken], "anna")
    assert done.added == 1
    assert [(page.source, page.file, type(page.error)) for page in done.failed] == [
        (0, world.blank, BlankPageError),
        (2, world.broken, UnreadableScanError),
    ]
    assert empty.enroll([world.blank], ["ben"]).added == 0
    assert empty.writers() == {"anna": 1}


@pytest.mark.parametrize("copy", ["copy.png", "saved-again.bmp"])
def test_the_same_scan_under_two_writers_is_reported(gallery, world, tmp_path, copy):
    if copy.endswith(".png"):
        shutil.copy(world.files[0], tmp_path / copy)
    else:
        Image.open(world.files[0]).save(tmp_path / copy)
    (conflict,) = gallery.enroll(tmp_path / copy, "impostor").conflicts
    assert (conflict.writer, conflict.enrolled.writer) == ("impostor", "writer-01")
    assert conflict.enrolled.file == world.files[0]
    assert "impostor" not in gallery.writers()
    assert gallery.enroll(tmp_path / copy, "writer-01").already_enrolled == 1


def test_a_conflict_within_one_enrolment_is_reported(empty, world):
    done = empty.enroll(world.files[:1] * 3, ["a", "b", "a"])
    assert (done.added, done.already_enrolled, [one.source for one in done.conflicts]) == (
        1,
        1,
        [1],
    )


def test_an_unlabelled_page_can_gain_a_writer_but_not_lose_one(empty, world):
    empty.enroll(world.files[0])
    assert (empty.writers(), empty.pages()[0].writer) == ({}, None)
    assert empty.enroll(world.files[0], "anna").labelled == 1
    assert empty.enroll(world.files[0]).already_enrolled == 1
    assert empty.writers() == {"anna": 1}


def test_subfolders_name_the_writers(empty, world):
    assert {page.source for page in empty.iter_enroll(world.folder / "unknown")} == {0}
    assert empty.writers() == dict.fromkeys(world.query_writers, 2)


def test_a_moved_scan_is_followed(empty, world, tmp_path):
    old = Path(shutil.copy(world.files[0], tmp_path / "old.png"))
    empty.enroll(old, "anna")
    empty.enroll(world.files[0], "anna")
    assert empty.pages()[0].file == str(old)
    empty.enroll(old.rename(tmp_path / "new.png"), "anna")
    assert [page.file for page in empty.pages()] == [str(tmp_path / "new.png")]


def test_parts_of_a_file_can_have_their_own_writers(empty, tmp_path):
    file = save_document(tmp_path / "two.tif", (1, 1), (2, 1))
    empty.enroll(file, "anna", read=ReadOptions(pages="1"))
    empty.enroll(file, "ben", read=ReadOptions(pages="2", crop="0,0,0.5,1"))
    empty.enroll(file, "cleo", read=ReadOptions(pages="2", crop="0.5,0,1,1"))
    assert [(page.writer, page.page, page.crop) for page in empty.pages()] == [
        ("anna", 1, None),
        ("ben", 2, (0, 0, 0.5, 1)),
        ("cleo", 2, (0.5, 0, 1, 1)),
    ]


def test_pixels_and_numbered_writers(empty, world):
    images = [Image.open(world.files[0]), np.asarray(Image.open(world.files[2]))]
    empty.enroll([*images, read_page(world.files[4])], np.array([7, 8, 9]))
    assert list(empty.writers()) == ["7", "8", "9"]
    assert nearest(empty, np.asarray(Image.open(world.files[3]).convert("RGB"))) == "8"


@pytest.mark.parametrize(
    ("writers", "error"),
    [(["a"], ValueError), (["a", float("nan")], TypeError), (["a", " "], LabelError)],
)
def test_bad_writers_are_refused_before_anything_is_stored(empty, world, writers, error):
    with pytest.raises(error):
        empty.enroll(world.files[:2], writers)
    assert empty.pages() == []


def test_names_stay_as_they_are(empty, world, tmp_path):
    names = ["007", "7", "'); DROP TABLE pages; --", "جميلة", os.fsdecode(b"Ren\xe9"), "a\0b"]
    odd_file = str(shutil.copy(world.files[0], tmp_path / os.fsdecode(b"caf\xe9.png")))
    empty.enroll([odd_file, *world.files[1:6]], names)
    assert [page.writer for page in empty.pages()] == names
    assert empty.pages()[0].file == odd_file
    assert [empty.remove(name) for name in names] == [1] * 6


def test_a_removed_writer_leaves_no_trace(enrolled, world):
    without = contents(enrolled)
    with Gallery(enrolled) as gallery:
        gallery.enroll(world.strangers[:2], "Secret Person")
    held = contents(enrolled)
    traces = [b"Secret Person"]
    for page, description in zip(held["pages"][-2:], held["descriptions"][-2:], strict=True):
        data = description[-1]
        traces += [page[2].encode(), page[4].encode()]
        traces += [data[at : at + 64] for at in range(0, len(data), 512)]
    original = (world.folder / "writers.db").read_bytes()
    traces = [trace for trace in traces if trace in enrolled.read_bytes() and trace not in original]
    assert len(traces) > 8

    with Gallery(enrolled) as gallery:
        assert gallery.remove("Secret Person") == 2
        assert [trace for trace in traces if trace in enrolled.read_bytes()] == []
    assert contents(enrolled) == without
    assert list(enrolled.parent.iterdir()) == [enrolled]


def test_removal_is_all_or_nothing(gallery, world):
    with pytest.raises(GalleryError, match="has no writer nobody"):
        gallery.remove("writer-01", "nobody")
    with pytest.raises(GalleryError, match="has no page of"):
        gallery.remove("writer-01", scans=[world.queries[0]])
    assert len(gallery.writers()) == WRITERS


def test_scans_are_removed_by_content_or_by_a_path_that_is_gone(gallery, world, tmp_path):
    assert gallery.remove(scans=[shutil.copy(world.files[0], tmp_path)]) == 1
    gone = Path(shutil.copy(world.strangers[0], tmp_path / "gone.png"))
    gallery.enroll(gone, "passing")
    gone.unlink()
    assert gallery.remove(scans=[gone, world.known / "writer-01" / "page-2.png"]) == 2
    assert gallery.writers().keys() == set(world.writers) - {"writer-01"}
    assert nearest(gallery, world.queries[2]) == "writer-02"


def test_removing_everybody_leaves_an_empty_gallery(gallery, world):
    gallery.remove(*gallery.writers())
    with pytest.raises(GalleryError, match="has no pages"):
        gallery.identify(world.queries)


def test_renaming_keeps_the_model(gallery, world, monkeypatch):
    assert nearest(gallery, world.queries[0]) == "writer-01"
    forbid(monkeypatch, FittedGallery, "_fit_ranking")
    gallery.rename("writer-01", "zoe")
    assert nearest(gallery, world.queries[0]) == "zoe"


def test_renaming_merges_only_when_told_to(gallery, world):
    with pytest.raises(GalleryError, match="already has a writer writer-05"):
        gallery.rename("writer-01", "writer-05")
    gallery.rename("writer-01", "writer-05", merge=True)
    assert gallery.writers()["writer-05"] == 4
    assert nearest(gallery, world.queries[0]) == "writer-05"


def test_options_of_describing_are_recorded_and_others_refused(world, tmp_path):
    path = tmp_path / "g.db"
    with (
        Gallery(path, "fragments", window=20) as early,
        Gallery(path, "fragments", window=np.int64(40)) as gallery,
    ):
        gallery.enroll(world.files[0], "anna")
        with pytest.raises(GalleryError, match="made with window=40, not window=20"):
            early.enroll(world.files[1], "anna")
    with Gallery(path, "fragments") as gallery:
        assert gallery.method == Fragments(window=40)
    with pytest.raises(GalleryError, match="made with window=40, not window=30"):
        Gallery(path, window=30)
    with pytest.raises(GalleryError, match="made with fragments, not word-lvq"):
        Gallery(path, "word-lvq")


def test_options_of_fitting_cost_a_refit_that_only_a_change_keeps(world, tmp_path):
    def answer(name, **options):
        with Gallery(tmp_path / name, **options) as gallery:
            return gallery.identify(world.queries[0], jobs=1)

    for name, clusters in ("one.db", 1), ("three.db", 3):
        with Gallery(tmp_path / name, "word-lvq", clusters=clusters) as gallery:
            gallery.enroll(world.files[:4], world.writers[:4], jobs=1)
    before = (tmp_path / "one.db").read_bytes()
    assert answer("one.db", clusters=3) == answer("three.db") != answer("one.db")
    assert (tmp_path / "one.db").read_bytes() == before
    with Gallery(tmp_path / "one.db") as early:
        with Gallery(tmp_path / "one.db", clusters=3) as gallery:
            gallery.fit()
        early.enroll(world.files[0], world.writers[0])  # must not bring its old options back
    assert contents(tmp_path / "one.db")["model"] == contents(tmp_path / "three.db")["model"]


def test_a_generator_may_refill_one_buffer(empty, world):
    pages = [write_page(writer, 1, lines=2)[:300, :1500] for writer in (1, 2, 3)]

    def frames(wrap=np.asarray):
        buffer = np.empty_like(pages[0])
        for page in pages:
            buffer[:] = page
            yield wrap(buffer)

    assert empty.enroll(frames(), iter("abc"), jobs=2).added == 3
    assert empty.enroll(frames(Scan), ["a", "b", "c"], jobs=2).already_enrolled == 3
    checks = empty.check_claims(frames(), ["a", "b", "c"], jobs=2)
    assert [check.candidates[0].writer for check in checks] == ["a", "b", "c"]
    assert WriterIdentifier().fit(frames(), [1, 2, 3]).predict(frames()).tolist() == [1, 2, 3]
    assert len(evaluate(frames(), "aab")[0].pages) == 3
    with pytest.raises(ValueError, match="the writers ended after 2"):
        empty.enroll(frames(), ["a", "b"])


def test_enrolment_draws_its_sources_as_it_goes(empty, world):
    endless = empty.iter_enroll(repeat(world.files[0]), repeat("anna"), jobs=1)
    assert next(endless).status == "added"


def test_a_file_s_contents_are_the_same_source_as_the_file(empty, world):
    data = Path(world.files[0]).read_bytes()
    assert empty.enroll(data, "anna").added == 1
    assert empty.pages()[0].digest == hashlib.sha256(data).hexdigest()
    with Path(world.files[0]).open("rb") as file:
        again = empty.enroll([world.files[0], bytearray(data), BytesIO(data), file], "anna")
    assert again.already_enrolled == 4


@pytest.mark.parametrize(
    "load",
    [read_page, Image.open, lambda file: Path(file).read_bytes()],
    ids=["page", "image", "bytes"],
)
def test_a_page_from_memory_is_removed_by_itself_or_by_its_record(empty, world, load):
    empty.enroll(list(map(load, world.files[:3])), "anna")
    first, second, third = empty.pages()
    assert empty.remove(scans=load(world.files[1])) == 1
    assert empty.pages() == [first, third]
    assert empty.remove(scans=[third]) == 1
    with pytest.raises(GalleryError, match="has no page of"):
        empty.remove(scans=[second])


def test_a_crop_applies_to_a_page_and_a_row_s_own_comes_first(empty, tmp_path):
    halves = [write_page(writer, 1, lines=3) for writer in (1, 2)]
    Image.fromarray(np.vstack(halves)).save(tmp_path / "both.png")
    middle, bottom = len(halves[0]), sum(map(len, halves))
    upper, lower = f"0,0,{middle},9999", f"{middle},0,{bottom},9999"
    (tmp_path / "labels.csv").write_text(
        f'file,writer,crop\nboth.png,a,"{upper}"\nboth.png,b,"{lower}"\n'
    )
    rows = label_scans(tmp_path, tmp_path / "labels.csv")
    assert empty.enroll(rows, read=ReadOptions(crop="0,0,9,9")).added == 2
    page = read_page(tmp_path / "both.png")
    for crop, writer in (upper, "a"), (lower, "b"):
        (answer,) = empty.identify(page, read=ReadOptions(crop=crop))
        assert (answer.candidates[0].writer, answer.crop) == (writer, empty.pages(writer)[0].crop)
        assert answer.candidates[0].score > 0.5


def test_pages_described_by_another_version_can_be_managed_but_not_compared(
    enrolled, world, monkeypatch
):
    monkeypatch.setattr(Allograph, "version", Allograph.version + 1)
    with Gallery(enrolled) as gallery:
        for use in (gallery.identify, gallery.search, gallery.cluster, gallery.enroll):
            with pytest.raises(GalleryError, match="described by version"):
                use(world.queries)
        assert gallery.remove("writer-01") == 2


def test_a_large_gallery_keeps_its_index_from_the_first_search_until_it_changes(
    enrolled, world, monkeypatch
):
    monkeypatch.setattr(snapshot, "_FEWEST_PAGES_FOR_A_STORED_INDEX", 10)
    fits, index_pages = [], fitted.index_pages
    monkeypatch.setattr(fitted, "index_pages", lambda pages: fits.append(1) or index_pages(pages))

    def search():
        with Gallery(enrolled) as gallery:
            return gallery.search(world.queries[0]), gallery.identify(world.queries[0])

    assert search() == search()
    assert len(fits) == 1
    with Gallery(enrolled) as gallery:
        gallery.enroll(world.queries[0], "writer-01")
    assert len(fits) == 1
    assert search()[0][0].matches[0].file == str(world.queries[0])
    assert len(fits) == 2
