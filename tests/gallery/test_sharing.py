"""One gallery, used from several threads and programs at once."""

import os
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
from hwfast.gallery.fitted import Reference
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


def test_a_batch_survives_a_removal_before_its_model_is_read(gallery, enrolled, world):
    answers, matches = gallery.iter_identify(world.queries), gallery.iter_search(world.queries)
    with Gallery(enrolled) as other:
        other.remove("writer-01")
    assert [answer.writer for answer in answers][2:] == world.query_writers[2:]
    assert "writer-01" not in {match.writer for result in matches for match in result.matches}


def test_a_fit_that_a_removal_overtook_is_not_stored(enrolled, world, monkeypatch):
    fit = Reference.fit

    def fit_and_be_overtaken(*arguments):
        monkeypatch.undo()
        reference = fit(*arguments)
        other.remove("late")
        return reference

    with Gallery(enrolled) as gallery, Gallery(enrolled) as other:
        gallery.enroll(world.strangers[0], "late")
        monkeypatch.setattr(Reference, "fit", fit_and_be_overtaken)
        gallery.fit()
        assert contents(enrolled)["model"] == []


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
