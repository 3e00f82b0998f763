"""Grouping a gallery's own pages, and the way of a corrected table back into it."""

import csv
import shutil
from pathlib import Path

import pytest

from hwfast import Gallery
from hwfast.errors import LabelError
from hwfast.gallery import cluster
from hwfast.scans import label_scans
from tests.gallery.world import save_document


@pytest.fixture
def pile(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(world.folder / "unknown", "pile")
    return "pile"


def edit(table, changes):
    """Save it as a European spreadsheet does, with the changes to the rows of those numbers."""
    rows = list(csv.DictReader(Path(table).read_text().splitlines()))
    with Path(table).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(row | changes.get(number, {}) for number, row in enumerate(rows))


def writers(path):
    with Gallery(path) as gallery:
        return [page.writer for page in gallery.pages()]


def test_a_gallery_s_own_pages_are_grouped_blind_to_their_writers(enrolled, world):
    with Gallery(enrolled) as gallery:
        assert gallery.enroll(world.files[0], "writer-09", relabel=True).relabelled == 1
        gallery.enroll(world.strangers[0])
        pages = gallery.cluster()
        assert [page.file for page in pages] == [*world.files, world.strangers[0]]
        assert [(page.group, page.writer) for page in (*pages[:3], pages[-1])] == [
            ("writer-01", "writer-09"),
            ("writer-01", "writer-01"),
            ("writer-02", "writer-02"),
            ("group-1", None),
        ]
        assert all(0.5 < page.confidence <= 1 and page.next_group != page.group for page in pages)
        coarse, fine = (gallery.cluster(strictness=x) for x in (-1e300, 1e300))
    assert ({page.next_group for page in coarse}, len({page.group for page in fine})) == (
        {None},
        49,
    )


def test_strictness_is_a_finite_number(hwfast, records, world):
    assert (
        len({row["group"] for row in records("cluster", *world.queries, "--strictness", 20)}) == 6
    )
    assert "finite" in hwfast("cluster", world.blank, "--strictness", "nan", status=2).stderr
    assert "--gallery" in hwfast("cluster", status=2).stderr
    with pytest.raises(ValueError, match="strictness must be a finite"):
        cluster(world.blank, strictness=float("inf"))


def test_a_corrected_table_is_enrolled_from_anywhere(hwfast, world, pile, monkeypatch):
    save_document("pile/a.tif", (1, 5), None, (2, 5))
    shutil.copy(world.broken, pile)
    Path("out").mkdir()
    hwfast("cluster", pile, "-o", "out/groups.csv", status=1)
    edit("out/groups.csv", {0: {"writer": "'=Ada"}, 2: {"group": "Bo"}, 4: {"group": ""}})
    monkeypatch.chdir("out")
    hwfast("enroll", "../pile", "--labels", "groups.csv", "-g", "g.db")
    assert writers("g.db") == ["=Ada", "Bo", None, "group-1", *["group-2"] * 2, *["group-3"] * 2]


@pytest.mark.parametrize("known", [[], ["pile"]])
def test_relabelling_needs_its_option_and_no_scans(hwfast, records, pile, known):
    hwfast("enroll", pile, "-g", "g.db", "--crop", "0.01,0,1,1")
    hwfast("gallery", "rename", "writer-03", "007", "-g", "g.db")
    shutil.rmtree(pile)
    hwfast("cluster", "-g", "g.db", "-o", "groups.csv", "--report", "groups.html")
    assert "Next-nearest group" in Path("groups.html").read_text()
    as_number = {"group": "7", "writer": "7"}
    edit("groups.csv", {0: {"group": "Ada"}, 1: {"writer": "Ada"}, 4: as_number})
    command = ["enroll", *known, "--labels", "groups.csv", "-g", "g.db"]
    assert "--relabel moves it" in hwfast(*command, status=1).stderr
    statuses = [row["status"] for row in records(*command, "--relabel")]
    assert statuses == ["relabelled"] * 2 + ["already enrolled"] * 4
    with Gallery("g.db") as gallery:
        assert gallery.writers() == {"007": 2, "Ada": 2, "writer-02": 2}
        assert gallery.fitted("ranking").writers == ["writer-02", "007", "Ada"]


def test_one_run_does_not_move_a_scan_twice(enrolled, world):
    with Gallery(enrolled) as gallery:
        enrolment = gallery.enroll([world.files[0]] * 2, ["Ada", "Bo"], relabel=True)
    assert (enrolment.relabelled, len(enrolment.conflicts), writers(enrolled)[0]) == (1, 1, "Ada")


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ('Ada;Bo;["group-1", ""]', "group was changed to Ada and writer to Bo"),
        ("Ada;Bo;", "no as_found cell says which"),
        ("Ada;Bo;Ada", "not as `cluster` wrote it"),
    ],
)
def test_an_ambiguous_row_says_why(world, tmp_path, row, fault):
    (tmp_path / "t.csv").write_text(f"file;group;writer;as_found\n{world.blank};{row}\n")
    with pytest.raises(LabelError, match=f"row 2: .*{fault}"):
        label_scans([], tmp_path / "t.csv")


def test_another_table_s_group_is_no_writer(world, tmp_path):
    rows = f"file,group,writer\n{world.blank},7B,Ada\n{world.broken},7B,\n"
    (tmp_path / "t.csv").write_text(rows)
    assert [scan.writer for scan in label_scans([], tmp_path / "t.csv")] == ["Ada", None]


@pytest.mark.parametrize(("cell", "name"), [("1,23457E+11", "123456789012"), ("12", "12")])
def test_a_long_number_that_a_spreadsheet_shortened_is_no_edit(world, tmp_path, cell, name):
    rows = f'File;Group;As found\n{world.blank};{cell};["123456789012", ""]\n'
    (tmp_path / "t.csv").write_text(rows)
    assert label_scans([], tmp_path / "t.csv")[0].writer == name
