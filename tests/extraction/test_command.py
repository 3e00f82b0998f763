import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow.csv
import pyarrow.parquet
import pytest
from click.testing import CliRunner
from numpy.lib.recfunctions import structured_to_unstructured
from PIL import Image

from hwfast import table_formats
from hwfast.cli import main
from hwfast.extraction import extract

SUFFIXES = ["csv", "parquet", "npz"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, ["extract", "--jobs", "1", *map(str, arguments)])


def load(path):
    """The file of each row, and the other columns as numbers, with their names if they have any."""
    if path.endswith("npz"):
        with np.load(path) as archive:
            columns = dict(archive)
        measures = list(columns.pop("feature_names", []))
    else:
        read = pyarrow.csv.read_csv if path.endswith("csv") else pyarrow.parquet.read_table
        columns, measures = read(path).to_pydict(), []
    files = list(columns.pop("file"))
    names = [name for name in columns if name != "features"] + measures
    return files, np.column_stack(list(columns.values())).astype(np.float32), names


@pytest.mark.parametrize("what", ["pages", "words", "lines"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_format_holds_what_python_gets(collection, monkeypatch, what, suffix):
    monkeypatch.setattr(table_formats, "_BYTES_A_PAGE", table_formats._BLOCK_BYTES // 2)
    scans = [shutil.copy(file, "ü" * n + ', "a".png') for n, file in enumerate(collection[0][:3])]
    assert run(*scans, "--what", what, "-o", f"out.{suffix}").exit_code == 0
    files, numbers, names = load(f"out.{suffix}")
    pages = list(extract(scans, what, jobs=1))
    expected = np.concatenate([page.table for page in pages])
    assert files == [page.file for page in pages for _ in page.table]
    np.testing.assert_array_equal(numbers[:, 1:], structured_to_unstructured(expected))
    if what != "pages":
        assert names == ["page", *expected.dtype.names]
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_odd_names_stay_text(collection, suffix):
    run(shutil.copy(collection[0][0], os.fsdecode(b"=\xff.png")), "-o", f"out.{suffix}")
    assert load(f"out.{suffix}")[0] == ["'" * (suffix == "csv") + "=\\udcff.png"]


@pytest.mark.parametrize("what", ["pages", "words"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_blank_pages_give_an_empty_table(suffix, what):
    Image.new("L", (99, 99), 255).save("blank.png")
    result = run("blank.png", "--what", what, "-o", f"out.{suffix}")
    assert (result.exit_code, load(f"out.{suffix}")[0]) == (0, [])


def test_failures_are_listed_and_nothing_never_replaces_something(collection):
    result = run("gone.png", collection[0][0], "-o", "out.csv", "--format", "jsonl")
    failed, done = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, failed["error"], done["rows"]) == (1, "no such file or directory", 1)
    assert run("gone.png", "-o", "out.csv").exit_code == 2
    assert len(load("out.csv")[0]) == 1


@pytest.mark.parametrize(("output", "message"), [("out.txt", ".npz"), ("scan.csv", "an input")])
def test_a_bad_output_is_refused(collection, output, message):
    result = run(shutil.copy(collection[0][0], "scan.csv"), "-o", output)
    assert (result.exit_code, [path.name for path in Path().iterdir()]) == (2, ["scan.csv"])
    assert message in result.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_goes_on_to_the_same_file(collection, ending):
    scans = [*collection[0]] * 25
    command = [sys.executable, "-m", "hwfast", "extract", *scans, "-j", "2", "-o", "out.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        log = Path(".out.csv.hwfast-journal-wal")
        while process.poll() is None and not (log.exists() and log.stat().st_size > 100_000):
            time.sleep(0.002)
        process.send_signal(ending)
        assert "Traceback" not in process.stderr.read()
    assert not Path("out.csv").exists()
    assert "from an interrupted run" in run(*scans, "-o", "out.csv").stderr
    run(*collection[0], "-o", "unbroken.csv")
    np.testing.assert_array_equal(load("out.csv")[1], np.tile(load("unbroken.csv")[1], (25, 1)))
    assert sorted(path.name for path in Path().iterdir()) == ["out.csv", "unbroken.csv"]


@pytest.mark.parametrize("command", [["extract", "-o", "out.npz"], ["inspect", "-o", "out.png"]])
def test_only_the_owner_can_read_what_shows_a_hand(collection, command):
    for _ in "made", "replaced":
        assert CliRunner().invoke(main, [*command, str(collection[0][0])]).exit_code == 0
        assert Path(command[-1]).stat().st_mode & 0o777 == 0o600
        Path(command[-1]).chmod(0o644)
