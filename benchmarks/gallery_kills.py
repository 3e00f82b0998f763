"""Kills enrolments at random moments: python -m benchmarks.gallery_kills [--kills 100]

After each kill the gallery must open, and repeating the command must give the very gallery that an
unbroken run gives. A commit takes a hundredth of the run, so every other kill waits for one.
"""

import argparse
import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from hwfast import Gallery
from hwfast.synthetic import write_collection


def contents(path):
    """All that a gallery holds, but for the count of its changes."""
    with closing(sqlite3.connect(path)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = ("writers", "pages", "descriptions", "model")
        rows = {table: sql.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
        settings = sql.execute("SELECT method, method_version, options FROM gallery").fetchall()
    return rows | {"gallery": settings}


def _enrol(known, path):
    command = [sys.executable, "-m", "hwfast", "enroll", known, "--gallery", path]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)


def _kill(known, path, delay, in_commit):
    """Kill an enrolment and its workers. Says whether it was still running."""
    process = _enrol(known, path)
    time.sleep(delay)
    journal = Path(f"{path}-journal")
    while in_commit and process.poll() is None and not journal.exists():
        time.sleep(0.0002)
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
    return process.wait() == -signal.SIGKILL


def _state(path, page_count):
    if not path.exists():
        return "before the file was made"
    in_commit = Path(f"{path}-journal").exists()
    with Gallery(path, create=False) as gallery:
        stored = len(gallery.pages())
    if in_commit:
        return "inside a commit"
    return f"with {'no' if not stored else 'all' if stored == page_count else 'some'} pages stored"


def survive_kills(known, folder, kills, seed=0):
    """Assert the promise for so many kills, and count the moments at which they struck."""
    started = time.perf_counter()
    assert _enrol(known, folder / "unbroken.db").wait() == 0
    seconds = time.perf_counter() - started
    expected = contents(folder / "unbroken.db")
    assert expected["pages"]
    assert expected["model"]

    chance, moments = random.Random(seed), Counter()
    path = folder / "killed.db"
    while moments.total() < kills:
        if _kill(known, path, chance.uniform(0, seconds), in_commit=moments.total() % 2 == 0):
            moments[_state(path, len(expected["pages"]))] += 1
            assert _enrol(known, path).wait() == 0
        else:
            seconds *= 0.95  # it ended first, which is no kill
        assert contents(path) == expected
        path.unlink()
    return moments


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--pages", type=int, default=10, help="for each of 12 synthetic writers")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_collection(folder / "known", 12, options.pages)
        moments = survive_kills(folder / "known", folder, options.kills, options.seed)
    print(f"{moments.total()} kills: the gallery opened, and the rerun equalled an unbroken run")
    for moment, count in moments.most_common():
        print(f"{count:5} {moment}")


if __name__ == "__main__":
    main()
