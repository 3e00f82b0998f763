import json
import shlex

import pytest
from click.testing import CliRunner

from hwfast.cli import demo, main


def run(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def few_writers(monkeypatch, tmp_path):
    monkeypatch.setattr(demo, "_WRITERS", 2)
    monkeypatch.setattr(demo, "_LINES", 1)
    monkeypatch.chdir(tmp_path)


def test_its_printed_commands_name_the_writers_and_refuse_the_stranger(tmp_path):
    result = run("demo", str(tmp_path / "a folder"))
    assert "synthetic" in result.stderr
    lines = result.stdout.splitlines()
    enroll, identify = (shlex.split(line)[2:] for line in lines if line.startswith("$ hwfast"))
    run(*enroll)
    rows = run(*identify, "--format", "jsonl").stdout.splitlines()
    assert [json.loads(row)["writer"] for row in rows] == [
        *(f"writer-0{number}" for number in (1, 1, 2, 3, 4)),
        None,
    ]


@pytest.mark.usefixtures("few_writers")
def test_a_second_run_leaves_the_first_alone(tmp_path):
    run("demo")
    edited = tmp_path / "hwfast-demo" / "claims.csv"
    edited.write_text("mine")
    run("demo")
    assert edited.read_text() == "mine"
    assert (tmp_path / "hwfast-demo-2" / "writers.db").exists()


@pytest.mark.usefixtures("few_writers")
def test_a_folder_in_use_gets_a_new_one_inside_it(tmp_path):
    (tmp_path / "writers.db").write_text("mine")
    run("demo", ".")
    assert (tmp_path / "writers.db").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hwfast-demo", "writers.db"]
