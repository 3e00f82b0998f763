"""What the commands share: help, options, formats and exit status."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwfast import __version__
from hwfast.cli import main
from hwfast.cli.options import _parse_value
from hwfast.cli.rows import open_rows
from hwfast.text import printable


@pytest.mark.parametrize("command", main.list_commands(None))
def test_every_listed_command_has_help(hwfast, command):
    assert command in hwfast("--help").stdout
    assert "Usage:" in hwfast(command, "--help").stdout


def test_version_and_unknown_command(hwfast):
    assert hwfast("--version").stdout == f"hwfast {__version__}\n"
    assert "No such command" in hwfast("options", status=2).stderr
    assert "enroll" in hwfast("enrol", status=2).stderr


@pytest.mark.parametrize(
    ("text", "value"),
    [("50", 50), ("1e-2", 0.01), ("False", False), ("none", None), ("rbf", "rbf"), ("4,3", (4, 3))],
)
def test_option_values(text, value):
    assert repr(_parse_value(text)) == repr(value)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--option", "seed"], "NAME=VALUE"),
        (["--option", "colour=red"], "no option 'colour'"),
        (["--option", "create=false"], "create"),
        (["--option", "seed=banana"], "seed must be a whole number"),
        (["--preset", "paper"], "allograph has no preset"),
        (["--method", "fragments", "--preset", "book"], "it has paper"),
        (["--crop", "1,2"], "TOP,LEFT,BOTTOM,RIGHT"),
        (["--pages", "0"], "counted from 1"),
        (["--jobs", "0"], "--jobs"),
        (["--writer", "a", "--unlabelled"], "only one of"),
        (["--writer", ""], "cannot be empty"),
        (["--writer-pattern", "("], "pattern"),
        (["--labels", "missing.csv"], "missing.csv"),
    ],
)
def test_a_bad_option_leaves_no_gallery(hwfast, world, tmp_path, arguments, words):
    result = hwfast("enroll", world.files[0], "-g", tmp_path / "g.db", *arguments, status=2)
    assert words in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["identify", "search", "cluster", "enroll"])
@pytest.mark.parametrize(
    ("scans", "status"),
    [("good blank", 0), ("blank", 0), ("broken good", 1), ("missing good", 1), ("broken", 2)],
)
def test_exit_status_and_error_lines(hwfast, world, enrolled, command, scans, status):
    files = {"good": world.queries[0], "blank": world.blank, "broken": world.broken}
    files = [files.get(scan, "missing.png") for scan in scans.split()]
    result = hwfast(command, *files, "-g", enrolled, "-j", 1, "--format", "jsonl", status=status)
    lines = list(map(json.loads, result.stdout.splitlines()))
    assert [(line["file"], line["page"]) for line in lines] == [(file, 1) for file in files]
    for file, line in zip(files, lines, strict=True):
        assert ("error" in line) == (file in result.stderr) == (file != world.queries[0])


def test_nothing_to_do_is_an_error(hwfast, world, enrolled, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no scans" in hwfast("identify", tmp_path / "empty", "-g", enrolled, status=2).stderr
    hwfast("identify", world.queries[0], "-g", enrolled, "--pages", "2-", status=2)
    result = hwfast("identify", world.queries[0], "-g", tmp_path / "typo.db", status=2)
    assert ("typo.db: no such file" in result.stderr, result.stdout) == (True, "")


def test_an_option_that_could_only_be_ignored_is_refused(hwfast, world, enrolled):
    for command in ["verify", "-g", enrolled], ["cluster"]:
        result = hwfast(*command, *world.queries[:2], "--false-accept-rate", 0.025, status=2)
        assert "--false-accept-rate has no effect" in result.stderr


@pytest.mark.parametrize(("fault", "words"), [("SIGSEGV", "died"), ("SIGSTOP", "over 3 seconds")])
def test_a_decoder_costs_one_page_even_with_one_job(world, enrolled, fault, words):
    script = f"""
import os, signal
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # so that workers are forked, and have the fault too
from hwfast.cli import main
from hwfast.scans import ScanFile
read = ScanFile.read
def faulty(self, *arguments):
    if self.file == {world.queries[0]!r}:
        os.kill(os.getpid(), signal.{fault})
    return read(self, *arguments)
ScanFile.read = faulty
main()
"""
    options = "-g", enrolled, "-j", "1", "--timeout", "3", "--format", "jsonl"
    command = [sys.executable, "-c", script, "identify", *world.queries[:2], *options]
    result = subprocess.run(command, capture_output=True, text=True)
    lost, answered = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, answered["writer"]) == (1, "writer-01")
    assert words in lost["error"]


def test_the_pixel_limit(records, world, enrolled, tmp_path):
    from PIL import Image

    Image.new("1", (1500, 1500), 1).save(tmp_path / "large.png")
    arguments = ["identify", tmp_path / "large.png", "-g", enrolled, "--max-megapixels"]
    assert "megapixels" in records(*arguments, 2, status=2)[0]["error"]
    assert "megapixels" not in records(*arguments, 0)[0]["error"]


def written(folder, form, *rows):
    with open_rows(["name", "n"], form, str(folder / "rows")) as writer:
        for row in rows:
            writer.write(row)
    return (folder / "rows").read_bytes().decode()


@given(st.text(max_size=12) | st.binary(max_size=6).map(os.fsdecode))
def test_any_name_stays_text_in_every_format(tmp_path, name):
    row = {"name": name, "n": -1.5}
    assert json.loads(written(tmp_path, "jsonl", row)) == row

    _, (cell, number) = csv.reader(io.StringIO(written(tmp_path, "csv", row), newline=""))
    assert not cell.startswith(("=", "+", "-", "@"))
    assert name.encode(errors="backslashreplace").decode() in (cell, cell[1:])
    assert number == "-1.5"

    _, line = written(tmp_path, "table", row).splitlines()
    assert line.startswith(printable(name))
    assert not set(line) & set("\x1b\x07\x9b\r\u202e")


def test_a_table_lines_up_wide_and_combining_letters(tmp_path):
    rows = [{"name": "山田", "n": 1}, {"name": "Rene\u0301e", "n": 20}, {"n": 3}]
    assert written(tmp_path, "table", *rows) == "name    n\n山田    1\nRene\u0301e  20\n        3\n"


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
def test_rows_are_not_held_to_the_end(capsys, form):
    with open_rows(["n"], form) as rows:
        for n in range(1000):
            rows.write({"n": n})
        assert capsys.readouterr().out.count("\n") >= 1000
