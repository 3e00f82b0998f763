"""One gallery, used from several threads and programs at once."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from benchmarks.gallery_kills import contents
from hwfast import Gallery
from hwfast.errors import GalleryError
from hwfast.gallery import database
from hwfast.gallery.fitted import FittedGallery
from tests.gallery.world import in_child


def start_enrolling(path, files):
    command = [sys.executable, "-m", "hwfast", "enroll", *files, "-g", path, "-j", "1"]
    return subprocess.Popen([*command, "--writer", "many"], stdout=subprocess.DEVNULL)


def test_two_programs_make_and_fill_one_gallery(world, tmp_path):
    path = tmp_path / "g.db"
    runs = [start_enrolling(path, files) for files in (world.files[:30], world.files[:17:-1])]
    assert [run.wait() for run in runs] == [0, 0]
    stored = contents(path)
    assert sorted(page[2] for page in stored["pages"]) == sorted(world.files)
    assert stored["model"]


def test_a_reader_answers_beside_a_writer(gallery, enrolled, world):
    run = start_enrolling(enrolled, world.strangers)
    while run.poll() is None:
        assert gallery.identify(world.queries[0], jobs=1)[0].writer == "writer-01"
    assert run.returncode == 0
    assert gallery.writers()["many"] == len(world.strangers)


def test_threads_share_one_gallery(gallery, world):
    def work(number):
        if number % 3 == 0:
            gallery.enroll(world.strangers[number // 3], f"new-{number}", jobs=1)
        return gallery.identify(world.queries[number % 6], jobs=1)[0].candidates[0].writer

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, range(12))) == world.query_writers * 2
    assert len(gallery.pages()) == len(world.files) + 4


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_child_forked_beside_a_busy_thread_uses_the_gallery(gallery, world):
    stop = threading.Event()

    def keep_writing():
        while not stop.wait(0.001):
            gallery.rename("writer-24", "writer-24")

    def work():
        gallery.rename("writer-23", "writer-23")
        assert gallery.identify(world.queries[0], jobs=1)[0].writer == "writer-01"

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(keep_writing)
        try:
            for _ in range(5):
                in_child(work)
        finally:
            stop.set()
        writing.result()
    in_child(lambda: gallery.rename("writer-02", f"child of {os.getppid()}"))
    assert f"child of {os.getpid()}" in gallery.writers()


def test_a_batch_survives_a_removal_after_it_began(gallery, enrolled, world):
    answers, matches = gallery.iter_identify(world.queries), gallery.iter_search(world.queries)
    with Gallery(enrolled) as other:
        other.remove("writer-01")
    assert [answer.writer for answer in answers][2:] == world.query_writers[2:]
    assert "writer-01" not in {match.writer for result in matches for match in result.matches}


@pytest.mark.parametrize("is_before_reading", [False, True])
def test_a_fit_that_a_removal_overtook_is_not_stored(
    enrolled, world, monkeypatch, is_before_reading
):
    fit = FittedGallery.fit

    def fit_and_be_overtaken(*arguments):
        monkeypatch.undo()
        steps = [lambda: fit(*arguments), lambda: other.remove("late")]
        for step in steps[:: -1 if is_before_reading else 1]:
            step()

    without = contents(enrolled)["model"]
    with Gallery(enrolled) as gallery, Gallery(enrolled) as other:
        gallery.enroll(world.strangers[0], "late")
        monkeypatch.setattr(FittedGallery, "fit", fit_and_be_overtaken)
        gallery.fit()
        assert contents(enrolled)["model"] == (without if is_before_reading else [])


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile], ids=["renamed over", "copied over"])
def test_an_open_gallery_follows_a_file_that_takes_its_place(world, tmp_path, put):
    path, other = tmp_path / "g.db", tmp_path / "other.db"
    for file, writers in (path, ["anna", "erased"]), (other, ["anna", "cleo"]):
        with Gallery(file) as gallery:  # so alike that their revisions are equal
            gallery.enroll(world.files[:4:2], writers)
    with Gallery(path, create=False) as gallery:
        assert gallery.identify(world.queries[2])[0].candidates[0].writer == "erased"
        put(other, path)
        assert gallery.identify(world.queries[2])[0].candidates[0].writer == "cleo"
        assert list(gallery.writers()) == ["anna", "cleo"]
        path.unlink()
        with pytest.raises(GalleryError, match="no such file"):
            gallery.search(world.queries[2])


def test_a_lock_is_waited_for_but_not_for_ever(gallery, enrolled, monkeypatch):
    with closing(sqlite3.connect(enrolled, check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        release = threading.Timer(0.5, other.rollback)
        release.start()
        with Gallery(enrolled) as opened_meanwhile:
            assert opened_meanwhile.writers()
        release.join()
        other.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(database, "_SECONDS_TO_WAIT", 0)
        with pytest.raises(GalleryError, match="locked by another program"):
            gallery.writers()
