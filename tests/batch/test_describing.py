import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import count, islice
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from hwfast.batch import describe_pages, executors, stream
from hwfast.errors import BlankPageError
from hwfast.methods import make_method
from hwfast.page import Page
from hwfast.results import Described, Failed
from hwfast.scans import LabelledScan, ReadOptions, Scan
from hwfast.synthetic import write_page
from tests.batch.describers import Probe

ALL = list(range(1, 41))
any_jobs = pytest.mark.parametrize("jobs", [1, 3])


def heights(outcomes):
    return [one.description[0] if isinstance(one, Described) else None for one in outcomes]


@any_jobs
def test_pages_come_in_order_and_a_bad_file_costs_only_itself(pile, jobs):
    outcomes = list(describe_pages([pile / "gone.png", pile], Probe(), jobs=jobs))
    assert heights(outcomes) == [None, *ALL]
    assert "gone.png: no such file" in str(outcomes[0].error)
    assert outcomes[8].place[:3] == (1, str(pile / "06.tif"), 3)


@any_jobs
def test_every_kind_of_source_gives_the_same_description(tmp_path, jobs):
    grey, file = write_page(1, 1, lines=2), str(tmp_path / "page.png")
    Image.fromarray(grey).save(file)
    sources = [file, grey, Image.fromarray(grey), LabelledScan(file, "a"), Scan(grey), Page(grey)]
    *outcomes, blank = describe_pages([*sources, grey * 0 + 255], make_method(), jobs=jobs)
    assert [one.source for one in outcomes] == list(range(6))
    for one in outcomes:
        np.testing.assert_array_equal(one.description, make_method().describe(Page(grey)))
    assert isinstance(blank.error, BlankPageError)


@pytest.mark.parametrize("name", ["06.tif", "26.pdf"])
def test_one_file_is_spread_over_the_workers(pile, name):
    outcomes = describe_pages(pile / name, Probe(seconds=0.1), jobs=2)
    assert len({one.description[1] for one in outcomes} - {os.getpid()}) == 2


def test_a_small_batch_stays_in_the_caller(pile):
    outcomes = describe_pages([pile / "01.png"], Probe())
    assert [one.description[1] for one in outcomes] == [os.getpid()]


@any_jobs
def test_page_selection(pile, jobs):
    read = ReadOptions(pages="2,19-")
    assert heights(describe_pages(pile, Probe(), jobs=jobs, read=read)) == [7, 24, 25, 27]
    rows = [LabelledScan(str(pile / "06.tif"), "a", page) for page in (20, 1, 2, 21)]
    outcomes = list(describe_pages(rows, Probe(), jobs=jobs, read=read))
    assert heights(outcomes) == [25, 7, None]
    assert "page 21: no such page" in str(outcomes[-1].error)


@any_jobs
def test_known_pages_are_not_described(pile, jobs):
    digest = hashlib.sha256((pile / "06.tif").read_bytes()).hexdigest()

    def known(document, page, its_digest):
        if its_digest == digest and page in (1, 3):
            return document.described(page, digest, None, np.array([-page]))
        return None

    outcomes = describe_pages(pile, Probe(), jobs=jobs, known=known)
    assert heights(outcomes) == [{6: -1, 8: -3}.get(height, height) for height in ALL]


@any_jobs
def test_a_digest_is_of_the_bytes_that_were_described(pile, jobs, monkeypatch):
    hash_file, new = stream.stamp_and_digest, (pile / "40.png").read_bytes()

    def hash_and_be_replaced(file):
        hashed = hash_file(file)
        Path(file).write_bytes(new)
        return hashed

    monkeypatch.setattr(stream, "stamp_and_digest", hash_and_be_replaced)
    outcomes = describe_pages(sorted(pile.glob("0?.png")), Probe(), jobs=jobs, digests=True)
    found = [(one.description[0], one.digest) for one in outcomes]
    assert found == [(40, hashlib.sha256(new).hexdigest())] * 5


def test_pages_of_two_versions_of_a_file_are_not_mixed(pile):
    outcomes = describe_pages(pile / "26.pdf", Probe(), jobs=1)
    assert heights([next(outcomes)]) == [26]
    list(describe_pages(pile / "01.png", Probe(), jobs=1))  # makes this thread open it anew
    (pile / "26.pdf").write_bytes((pile / "06.tif").read_bytes())
    assert ["changed" in one.error.cause for one in outcomes] == [True] * 4


@any_jobs
def test_contents_in_memory_are_read_as_their_file_is(pile, jobs):
    books = [(pile / name).read_bytes() for name in ("06.tif", "26.pdf")]
    sources = [books[0], b"no scan", BytesIO(books[1])]
    outcomes = describe_pages(sources, Probe(), jobs=jobs, read=ReadOptions(pages="2-"))
    assert heights(outcomes) == [*range(7, 26), None, *range(27, 31)]


def test_the_limit_on_pixels_holds_for_arrays_too():
    (one,) = describe_pages(np.zeros((9, 9), np.uint8), Probe(), read=ReadOptions(max_pixels=80))
    assert "too large" in one.error.cause


@pytest.mark.parametrize("fault", ["dies_at", "hangs_at"])
def test_one_isolated_job_survives_a_decoder(pile, fault):
    # The padding fills the pipe to a worker that has stopped reading.
    sources = [pile / "01.png", pile / "02.png", (pile / "03.png").read_bytes() + bytes(3 << 20)]
    batch = describe_pages(sources, Probe(**{fault: 2}), jobs=1, isolate=True, timeout=2)
    outcomes = list(batch)
    assert heights(outcomes) == [1, None, 3]
    assert {"dies_at": "died", "hangs_at": "over 2 seconds"}[fault] in outcomes[1].error.cause


def test_arrays_are_known_by_their_pixels():
    grey = np.arange(24, dtype=np.uint8).reshape(4, 6)
    sources = [grey, np.asfortranarray(grey), grey.reshape(6, 4), grey + 1]
    digests = [one.digest for one in describe_pages(sources, Probe(), digests=True)]
    assert digests[0] == digests[1]
    assert len(set(digests)) == 3


@pytest.mark.parametrize(
    ("fatal", "file", "page"), [(2, "02.png", 1), (6, "06.tif", 1), (9, "06.tif", 4)]
)
def test_a_worker_that_dies_costs_one_page(pile, fatal, file, page):
    outcomes = list(describe_pages(pile, Probe(dies_at=fatal), jobs=2))
    assert heights(outcomes) == [None if height == fatal else height for height in ALL]
    assert outcomes[fatal - 1][1:3] == (str(pile / file), page)
    assert "died" in outcomes[fatal - 1].error.cause


@any_jobs
def test_an_unforeseen_error_costs_one_page(pile, jobs):
    outcomes = describe_pages(pile, Probe(raises_at=3), jobs=jobs)
    (failure,) = (one for one in outcomes if isinstance(one, Failed))
    assert "03.png: cannot be described (ZeroDivisionError" in str(failure.error)


@any_jobs
def test_an_endless_batch_is_read_only_a_little_ahead_and_leaves_nothing(pile, jobs):
    me, drawn = psutil.Process(), count()
    before = me.children(), me.num_fds()
    outcomes = describe_pages((pile / "06.tif" for _ in drawn), Probe(), jobs=jobs)
    assert heights(islice(outcomes, 2000)) == ALL[5:25] * 100
    outcomes.close()
    assert next(drawn) <= 100 + 40 * jobs
    assert (me.children(), me.num_fds()) <= before


def test_an_iterator_may_reuse_its_array():
    def frames(buffer):
        for level in range(2, 40):
            buffer[:] = level
            yield buffer

    outcomes = describe_pages(frames(np.zeros((9, 9), np.uint8)), Probe(), jobs=2, digests=True)
    assert len({one.digest for one in outcomes}) == 38


def test_many_threads_at_once(pile):
    with ThreadPoolExecutor(6) as threads:
        run = lambda jobs: heights(describe_pages([pile] * 3, Probe(), jobs=jobs))  # noqa: E731
        assert list(threads.map(run, [1, 1, 1, 1, 2, 2])) == [ALL * 3] * 6


def test_jobs_count_as_in_joblib(monkeypatch):
    monkeypatch.setattr(executors, "usable_cores", lambda: 8)
    assert list(map(executors.count_jobs, [None, -1, -2, -99, 3])) == [8, 8, 7, 1, 3]
    with pytest.raises(ValueError, match="jobs"):
        describe_pages([], Probe(), jobs=0)


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
    ],
)
def test_a_container_s_quota_limits_the_cores(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(executors, "_CGROUP", tmp_path)
    monkeypatch.setattr(executors, "_quota", executors._quota.__wrapped__)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}\n")
    assert executors.usable_cores() == cores
