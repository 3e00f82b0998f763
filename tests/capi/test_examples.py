"""Builds and runs each example as a user would, and compares its answers with Python's."""

import os
import re
import runpy
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import hwfast
from hwfast import capi, kernels
from hwfast.synthetic import write_collection, write_page
from tests.capi.building import ROOT, install_library, run

EXAMPLES = ROOT / "examples"
FUNCTIONS = sorted(name for name in dir(capi) if name.startswith("hwfast_"))


@pytest.fixture(scope="module")
def grey():
    return write_page(5, 1, lines=3)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    install_library(prefix)
    return prefix


def build_with_cmake(prefix, folder):
    run("cmake", "-S", EXAMPLES, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)


def build_with_pkg_config(prefix, folder):
    package = next(prefix.rglob("hwfast.pc"))
    assert run("pkg-config", "--modversion", package).strip() == hwfast.__version__
    flags = run("pkg-config", "--cflags", "--libs", package).split()
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    rpath = f"-Wl,-rpath,{package.parents[1]}"
    run("cc", *strict, EXAMPLES / "describe_page.c", *flags, rpath, "-o", folder / "describe_page")


@pytest.mark.parametrize("build", [build_with_cmake, build_with_pkg_config])
def test_c_program(build, prefix, grey, tmp_path):
    build(prefix, tmp_path)
    grey.tofile(tmp_path / "pixels")
    with (tmp_path / "pixels").open("rb") as pixels:
        printed = run(tmp_path / "describe_page", *map(str, grey.shape), stdin=pixels)
    rows = [line.split() for line in printed.splitlines()]
    page = hwfast.Page(grey)
    descriptors = hwfast.PageDescriptors().transform([page])
    for name, expected in [("line", page.lines), ("word", page.words), ("descriptor", descriptors)]:
        np.testing.assert_equal(np.float32([row[1:] for row in rows if row[0] == name]), expected)


def test_the_library_exports_the_header_and_nothing_else(prefix):
    symbols = run("nm", "-D", "--defined-only", next(prefix.rglob("libhwfast.so")))
    assert sorted(line.split()[-1] for line in symbols.splitlines()) == FUNCTIONS


def cythonize(source):
    pytest.importorskip("Cython")
    pytest.importorskip("setuptools")
    flags = {"CFLAGS": f"-O0 -I{hwfast.get_include()}"}
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", source.name]
    run(*command, cwd=source.parent, env=os.environ | flags)


def test_cython_module(grey, tmp_path, monkeypatch):
    shutil.copy(EXAMPLES / "stroke_width.pyx", tmp_path)
    cythonize(tmp_path / "stroke_width.pyx")
    monkeypatch.syspath_prepend(tmp_path)
    from stroke_width import stroke_width

    ink = kernels.binarize(grey)
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(stroke_width, [grey] * 4)) == {ink.sum() / kernels.thin(ink).sum()}
    with pytest.raises(ValueError, match="outside the limits"):
        stroke_width(np.zeros((1, 2**24 + 1), np.uint8))


def test_the_pxd_agrees_with_the_header(tmp_path):
    """Importing a module checks the signature of each function that it uses."""
    constants = [name for name in dir(capi) if name.startswith("HWFAST_")]
    uses = [f"<size_t><void*>capi.{name}" for name in FUNCTIONS] + [f"capi.{c}" for c in constants]
    source = tmp_path / "everything.pyx"
    source.write_text(f"from hwfast cimport capi\nprint({', '.join(uses)})\n")
    cythonize(source)
    printed = run(sys.executable, "-c", "import everything", cwd=tmp_path)
    values = list(map(int, re.findall(r"\d+", printed)))
    assert all(values[: len(FUNCTIONS)])
    assert values[len(FUNCTIONS) :] == [getattr(capi, name) for name in constants]


def test_numba_function(tmp_path):
    pytest.importorskip("numba")
    (file,), _ = write_collection(tmp_path, 1, 1, lines=3)
    # In its own process, since Numba's threads do not survive the forks of other tests.
    printed = run(sys.executable, EXAMPLES / "count_marks.py", file)
    page = hwfast.read_page(file)
    words = [page.ink[top:bottom, left:right] for top, left, bottom, right in page.words]
    assert list(map(int, printed.split())) == [kernels.label(word)[1] for word in words]


def test_grid_search(tmp_path):
    files, writers = write_collection(tmp_path, 4, 2, lines=2)
    results = runpy.run_path(EXAMPLES / "grid_search.py")["search"](tmp_path).cv_results_
    assert len(results["params"]) == 3
    for parameters, score in zip(results["params"], results["mean_test_score"], strict=True):
        model = hwfast.WriterIdentifier(n_jobs=1).set_params(**parameters)
        assert score == cross_val_score(model, files, writers, cv=2).mean()
