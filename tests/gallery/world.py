"""Synthetic scans and an enrolled gallery, made once for the gallery's and the commands' tests."""

import os
import shutil
import tempfile
import traceback
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from hwfast import Gallery
from hwfast.synthetic import draw_page, write_collection, write_page
from hwfast.synthetic.pages import PAPER

WRITERS = 24
LINES = 6


@cache
def _make_world():
    keeper = tempfile.TemporaryDirectory(prefix="hwfast-tests-")
    folder = Path(keeper.name).resolve()
    files, writers = write_collection(folder / "known", WRITERS, 2, lines=LINES)
    queries, query_writers = write_collection(folder / "unknown", 3, [3, 4], lines=LINES)
    strangers, _ = write_collection(folder / "strangers", range(101, 106), 1, lines=LINES)
    Image.new("L", (900, 600), 255).save(folder / "blank.png")
    (folder / "broken.png").write_bytes(Path(files[0]).read_bytes()[:500])
    with Gallery(folder / "writers.db") as gallery:
        gallery.enroll(files, writers)
    return SimpleNamespace(
        keeper=keeper,
        folder=folder,
        known=folder / "known",
        files=list(map(str, files)),
        writers=list(writers),
        queries=list(map(str, queries)),
        query_writers=list(query_writers),
        strangers=list(map(str, strangers)),
        blank=str(folder / "blank.png"),
        broken=str(folder / "broken.png"),
    )


@pytest.fixture(scope="session")
def world():
    made = _make_world()
    yield made
    made.keeper.cleanup()


@pytest.fixture
def enrolled(world, tmp_path):
    """The path of a gallery of `world.files`, which the test may change."""
    return Path(shutil.copy(world.folder / "writers.db", tmp_path))


def save_document(path, *pages):
    """Save a TIFF of (writer, page) pairs; None is a blank page."""
    first, *rest = (
        Image.fromarray(write_page(*page, lines=LINES)) if page else Image.new("L", (900, 600), 255)
        for page in pages
    )
    first.save(path, save_all=True, append_images=rest)
    return str(path)


def in_child(work):
    """Run `work` in a forked child, and fail if it raises there."""
    child = os.fork()
    if child == 0:
        try:
            work()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0


@cache
def shared_page(*stretches):
    """The grey pixels of a page on which each (writer, count) in turn wrote so many lines."""
    parts = [draw_page(writer, 9 + n, lines=count) for n, (writer, count) in enumerate(stretches)]
    cut = [part.grey[part.lines[0, 0] - 10 : part.lines[-1, 2] + 10] for part in parts]
    return np.pad(np.vstack(cut), ((60, 60), (0, 0)), constant_values=PAPER)
