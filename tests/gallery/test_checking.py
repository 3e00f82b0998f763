import csv
import io

import pytest
from click.testing import CliRunner
from PIL import Image

from hwfast import Gallery
from hwfast.cli import main
from hwfast.methods.contour import Contour
from hwfast.synthetic import write_page
from tests.gallery.world import LINES


@pytest.fixture
def spoilt(gallery, world, tmp_path):
    Image.open(world.files[2]).save(tmp_path / "copy.jpg", quality=60)
    gallery.enroll(
        [world.queries[0], tmp_path / "copy.jpg", world.strangers[0]],
        ["again", "writer-02", "writer-03"],
    )
    return gallery


def test_a_sound_gallery_has_no_faults(gallery):
    assert gallery.check() == []


def test_twins_copies_and_strays_are_listed(spoilt, world, tmp_path):
    twins, copy, stray = spoilt.check()
    assert (twins.kind, twins.writers, twins.pages) == ("twins", ("writer-01", "again"), ())
    assert (copy.kind, copy.writers) == ("copy", ("writer-02",))
    assert [page.file for page in copy.pages] == [world.files[2], str(tmp_path / "copy.jpg")]
    assert (stray.kind, stray.pages[0].file) == ("stray", world.strangers[0])
    output = CliRunner().invoke(
        main, ["gallery", "check", "-g", str(spoilt.path), "--format", "csv"]
    )
    rows = list(csv.DictReader(io.StringIO(output.stdout)))
    assert [(row["kind"], row["other_writer"]) for row in rows] == [
        ("twins", "again"),
        ("copy", "writer-02"),
        ("stray", ""),
    ]


def test_they_sway_no_answer(spoilt, world):
    twin, *others = spoilt.identify(world.queries[1:])
    assert {twin.writer, *twin.twins} == {"writer-01", "again"}
    assert [(one.writer, one.twins) for one in others] == [(w, ()) for w in world.query_writers[2:]]
    checks = spoilt.check_claims([world.queries[1]] * 2, ["writer-01", "again"])
    assert [check.verdict for check in checks] == ["supported"] * 2


def test_junk_is_listed_though_it_comes_in_twos(tmp_path):
    pages = [write_page(writer, 1, lines=LINES) for writer in range(12)]
    # Cleaning refuses most real junk, so writing that is squashed flat stands in for it.
    junk = [Image.fromarray(write_page(20, n)).resize((6000, 700), Image.BICUBIC) for n in (1, 2)]
    with Gallery(tmp_path / "g.db", Contour()) as gallery:
        assert gallery.enroll(pages + junk, range(14)).added == 14
        assert [one.writers for one in gallery.check() if one.kind == "junk"] == [("12",), ("13",)]
