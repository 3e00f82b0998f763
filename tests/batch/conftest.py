import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture
def pile(tmp_path):
    """Forty pages, of heights 1 to 40 in order: files, a TIFF of 20, a PDF of 5, and more files."""
    folder = tmp_path / "pile"
    folder.mkdir()
    pages = {height: Image.new("1", (16, height), 1) for height in range(1, 41)}
    for first, last, suffix in [(6, 25, "tif"), (26, 30, "pdf")]:
        cover, *others = (pages.pop(height) for height in range(first, last + 1))
        cover.save(folder / f"{first:02}.{suffix}", save_all=True, append_images=others)
    for height, page in pages.items():
        page.save(folder / f"{height:02}.png")
    return folder


@pytest.fixture
def environment():
    """For a process that can import these tests."""
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return os.environ | {"PYTHONPATH": os.pathsep.join(path)}


@pytest.fixture(params=["forked", "spawned"])
def start_script(request, tmp_path, pile, environment):
    """Starts a user's script, with no main guard, whose workers are forked or else spawned."""
    lines = ["import os, sys, threading, time", "from hwfast.batch import *"]
    lines += ["from hwfast.results import Described"]
    lines += ["from tests.batch.describers import *", f"pile = {str(pile)!r}"]
    if request.param == "spawned":
        lines.append("threading.Thread(target=time.sleep, args=[600], daemon=True).start()")
    threads = {"OPENBLAS_NUM_THREADS": "1" if request.param == "forked" else "2"}
    started = []

    def start(*body):
        (tmp_path / "script.py").write_text("\n".join([*lines, *body]))
        process = subprocess.Popen(
            [sys.executable, "-u", tmp_path / "script.py"],
            env=environment | threads,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()
