"""The command line as a process: what it loads, and how it behaves in terminals and pipes."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

HWFAST = [sys.executable, "-m", "hwfast"]


def loaded(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "hwfast", *arguments]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stderr.splitlines()
    return {line.split("|")[-1].strip().split(".")[0] for line in lines}


def long_batch(world, enrolled, *options):
    scans = [world.known] * 1000
    return [*HWFAST, "identify", *scans, "-g", enrolled, "--format", "jsonl", *options]


def test_help_loads_nothing_heavy():
    assert loaded("--help") & {"click", "numpy", "rich", "sqlite3"} == {"click"}


def test_identify_loads_nothing_heavy(world, enrolled):
    modules = loaded("identify", world.queries[0], "-g", enrolled)
    assert modules & {"numpy", "rich", "scipy", "sklearn"} == {"numpy"}


def test_the_bar_goes_to_the_terminal_and_the_results_to_the_pipe(world, enrolled):
    screen, terminal = pty.openpty()
    command = [*HWFAST, "identify", *world.queries, "-g", enrolled, "--format", "jsonl"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how a terminal ends
            while text := os.read(screen, 4096):
                shown += text
        os.close(screen)
        assert [json.loads(line)["writer"] for line in run.stdout] == world.query_writers
    assert b"Identifying" in shown
    assert b"writer" not in shown


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_with_no_traceback(world, enrolled, jobs):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = long_batch(world, enrolled, "-j", jobs)
    with subprocess.Popen(command, start_new_session=True, **pipes) as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate()[1] == b"Interrupted.\n"
    assert run.returncode == 130


def test_a_closed_pipe_ends_quietly(world, enrolled):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(long_batch(world, enrolled), **pipes) as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read() == b""
    assert run.returncode == 141


def test_a_killed_run_resumes_to_the_same_output(hwfast, world, enrolled, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    arguments = ["identify", world.known, "-g", enrolled, "-j", "1", "--format", "csv"]
    output = ["--output", folder / "answers.csv"]
    # A long tail, so that the kill cannot come too late.
    with subprocess.Popen([*HWFAST, *arguments, *[world.known] * 1000, *output]) as run:
        while sum(file.stat().st_size for file in folder.iterdir()) < 100_000:
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    assert not (folder / "answers.csv").exists()
    assert "from an interrupted run" in hwfast(*arguments, *output).stderr
    assert (folder / "answers.csv").read_text() == hwfast(*arguments).stdout
    assert [file.name for file in folder.iterdir()] == ["answers.csv"]
