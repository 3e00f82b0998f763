import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hwfast.errors import HwfastError
from hwfast.output import check_output, whole_file
from hwfast.text import csv_cell


def write(path, data=b"new", **options):
    with whole_file(path, **options) as file:
        file.write(data)


def test_a_file_appears_whole_or_not_at_all(tmp_path):
    def fail():
        with whole_file(path) as file:
            file.write(b"half")
            file.flush()
            assert path.read_bytes() == b"old"
            raise KeyboardInterrupt

    write(path := tmp_path / ("ü" * 125), b"old")
    with pytest.raises(KeyboardInterrupt):
        fail()
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_links_and_permissions_are_kept(tmp_path):
    (target := tmp_path / "target").touch(0o640)
    (link := tmp_path / "link").symlink_to(target)
    write(link)
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o640)
    write(link, private=True)
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_through(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"new"


def test_two_runs_do_not_share_an_output(tmp_path):
    with whole_file(tmp_path / "out") as file:
        with pytest.raises(HwfastError, match="another run"):
            write(tmp_path / "out")
        file.write(b"first")
    assert (tmp_path / "out").read_bytes() == b"first"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("labels.csv", "is an input"),
        ("link.csv", "is an input"),
        ("new.db", "is an input"),
        ("pile/01.png", "is a scan"),
        ("gallery.csv", "is a gallery"),
        ("gallery.csv-wal", "is a gallery"),
        ("pile", "is a folder"),
        ("nowhere/out.csv", "folder does not exist"),
    ],
)
def test_what_must_not_be_overwritten(pile, monkeypatch, name, cause):
    monkeypatch.chdir(pile.parent)
    Path("labels.csv").touch()
    Path("link.csv").hardlink_to("labels.csv")
    with closing(sqlite3.connect("gallery.csv")) as database:
        database.execute("create table pages (file)")
    with pytest.raises(HwfastError, match=cause):
        write(name, inputs=["labels.csv", "new.db"])


def test_a_picture_may_replace_an_image_that_is_no_input(pile):
    check_output(pile / "01.png", [pile / "02.png"], picture=True)
    with pytest.raises(HwfastError, match="is an input"):
        check_output(pile / "01.png", [pile], picture=True)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-x.png", "@home", " =1", "\tx"])
def test_formulas_stay_text(name):
    assert (csv_cell(name), csv_cell("a" + name)) == ("'" + name, "a" + name)
