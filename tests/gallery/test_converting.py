"""Describing a gallery's pages again."""

import os
import pickle
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from hwfast import Gallery, ReadOptions, read_page
from hwfast.errors import BlankPageError, ConversionError, GalleryError
from hwfast.gallery.database import Tables
from hwfast.methods.contour import Contour
from hwfast.scans import Crop, LabelledScan, read_scan
from tests.gallery.world import save_document


@dataclass(frozen=True, kw_only=True)
class Reversed(Contour):
    """Its descriptions have the shape of contour's, so that mixing the two would go unnoticed."""

    def describe(self, page):
        if Path(page.file).stem == "refused":
            raise BlankPageError("too little writing to judge")
        return super().describe(page)[::-1].copy()


@pytest.fixture
def scans(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()
    return [shutil.copy(file, f"scans/{n}.png") for n, file in enumerate(world.files[:8:2])]


@pytest.fixture
def small(scans):
    with Gallery("g.db", "contour") as gallery:
        gallery.enroll(scans[:3], ["anna", None, "ben"], jobs=1)
    with Gallery("g.db") as gallery:
        yield gallery


def stored(gallery):
    with gallery._database.reading() as tables:
        pages = tables.pages()
        return tables.method(), [(pages[n], tables.description(n).tobytes()) for n in pages]


def test_it_ends_as_an_enrolment_by_the_new_method_would(scans, monkeypatch):
    document = save_document("two.tif", (5, 1), (6, 1))
    sources = [
        LabelledScan(document, "cleo", 2),
        LabelledScan(scans[0], "anna", 1, Crop(0, 0, 0.7, 1)),
        LabelledScan(document, None, 1),
    ]
    with Gallery("g.db", "contour") as gallery, Gallery("new.db", "fragments", window=40) as new:
        for one in gallery, new:
            one.enroll(sources, jobs=1)
        monkeypatch.chdir("scans")
        seen = []
        assert gallery.convert("fragments", options={"window": 40}, progress=seen.append) == 3
        assert seen == [0, 1, 2]
        assert stored(gallery) == stored(new)
        assert gallery.identify("0.png") == new.identify("0.png")
        gallery.convert()
        assert stored(gallery) == stored(new)


def test_every_scan_that_is_lacking_is_named_and_moved_ones_are_found(small, scans):
    small.enroll([Path(scans[3]).read_bytes()], "cleo")
    small.fit()
    before, pages = Path("g.db").read_bytes(), small.pages()
    shutil.copytree("scans", "moved")
    Path(scans[0]).unlink()
    shutil.copy(scans[1], scans[2])
    with pytest.raises(ConversionError) as raised:
        small.convert(Reversed)
    assert pickle.loads(pickle.dumps(raised.value)).causes == {
        pages[0]: "is missing",
        pages[2]: "has changed since it was enrolled",
        pages[3]: "came from memory, so it has no path",
    }
    assert f"{pages[2].file}: has changed" in str(raised.value)
    assert Path("g.db").read_bytes() == before

    assert small.convert(Reversed, look_in="moved", jobs=1) == 4
    places = ["moved/0.png", "scans/1.png", "moved/2.png", "moved/3.png"]
    assert [page.file for page in small.pages()] == list(map(os.path.realpath, places))
    assert [page.digest for page in small.pages()] == [page.digest for page in pages]


def test_a_refused_page_stops_it_until_it_is_removed(small, scans):
    small.enroll(shutil.copy(scans[3], "refused.png"))
    before = stored(small)
    with pytest.raises(ConversionError, match=r"refused\.png: too little writing") as raised:
        small.convert(Reversed, jobs=1)
    assert stored(small) == before
    small.remove(scans=list(raised.value.causes))
    assert small.convert(Reversed, jobs=1) == 3


def test_pages_enrolled_as_objects_are_known_by_their_pixels(scans):
    with Gallery("g.db") as gallery:
        gallery.enroll([read_page(scans[0]), read_scan(scans[1])])
        pages = gallery.pages()
        gallery.convert(Reversed, jobs=1)
        assert gallery.pages() == pages
        gallery.enroll(read_page(scans[2]))
        shutil.copy(scans[3], scans[2])
        with pytest.raises(ConversionError, match="1 page cannot"):
            gallery.convert(jobs=1)


def test_it_follows_what_another_program_does_meanwhile(small, scans):
    def meddle(done):
        if done == 0:
            with Gallery("g.db") as other:
                other.remove("anna")
                other.rename("ben", "bob")
                other.enroll(scans[3], "cleo")

    assert small.convert(Reversed, progress=meddle, jobs=1) == 3
    with Gallery("new.db", Reversed) as new:
        new.enroll(scans[1:], [None, "bob", "cleo"], jobs=1)
        assert stored(small) == stored(new)


def test_a_gallery_that_takes_its_place_meanwhile_is_left_alone(small, scans):
    with Gallery("other.db") as other:
        other.enroll(scans[3], "cleo")
    before = Path("other.db").read_bytes()
    with pytest.raises(GalleryError, match="replaced meanwhile"):
        small.convert(Reversed, progress=lambda _: shutil.copy("other.db", "g.db"), jobs=1)
    assert Path("g.db").read_bytes() == before


def test_other_open_galleries_follow_or_refuse(small, scans):
    with Gallery("g.db") as other, Gallery("g.db", "contour") as insistent:
        searching, enrolling = other.iter_search(scans[0]), other.iter_enroll(scans[3])
        small.convert("fragments", jobs=1)
        assert other.method.name == "fragments"
        with pytest.raises(GalleryError, match="converted or replaced during the query"):
            list(searching)
        with pytest.raises(GalleryError, match="made with fragments, not contour"):
            list(enrolling)
        with pytest.raises(GalleryError, match="made with fragments, not contour"):
            insistent.identify(scans[0])
        assert other.search(scans[0]) == small.search(scans[0])


def test_a_kill_in_the_last_transaction_leaves_the_old_gallery(small, monkeypatch):
    before = stored(small)
    if (child := os.fork()) == 0:
        try:
            with small._database.reading() as tables:
                tables.sql.execute("PRAGMA cache_size = 1")  # so that the file itself is written
            monkeypatch.setattr(Tables, "set_method", lambda *_: os._exit(9))
            small.convert(Reversed, jobs=1)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert stored(small) == before
    assert {path.name for path in Path().iterdir()} <= {"g.db", "g.db-journal", "scans"}


def test_what_cannot_work_is_refused_before_any_page_is_read(small, monkeypatch):
    with pytest.raises(ValueError, match="keeps each page's number and crop"):
        small.convert(read=ReadOptions(crop="0,0,0.5,1"))
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(GalleryError, match="read-only"):
        small.convert(progress=pytest.fail)
