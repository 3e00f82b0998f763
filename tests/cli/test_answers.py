"""hwfast identify, verify, search and cluster."""

import csv
import shutil
from pathlib import Path

import pytest

from hwfast import Gallery
from tests.gallery.world import save_document


def test_identify_gives_python_s_answers_in_every_format(hwfast, records, world, enrolled):
    scans = [*world.queries[:3], world.strangers[0]]
    with Gallery(enrolled) as gallery:
        expected = gallery.identify(scans, top=2)
    command = ["identify", *scans, "--gallery", enrolled, "--top", 2]

    assert records(*command) == [
        {
            "file": one.file,
            "page": 1,
            "turn": 0,
            "writer": one.writer,
            "candidates": [{"writer": c.writer, "score": c.score} for c in one.candidates],
            "reason": one.reason,
            "twins": [],
            "other_hands": 0,
        }
        for one in expected
    ]
    rows = csv.DictReader(hwfast(*command, "--format", "csv").stdout.splitlines())
    assert [(row["writer"], row["candidate_2"], float(row["score_2"])) for row in rows] == [
        (one.writer or "", one.candidates[1].writer, one.candidates[1].score) for one in expected
    ]
    table = hwfast(*command).stdout.splitlines()
    assert [line.split()[2] for line in table[1:5]] == [*world.query_writers[:3], "(none)"]
    assert [one.reason is None for one in expected] == [True, True, True, False]
    assert (table[4].split()[3:5], table[6]) == (["0", "[1]"], f"[1] {expected[3].reason}")


def test_a_small_gallery_of_unknown_scale_says_so(hwfast, records, world, tmp_path):
    method = "--method", "fragments", "--option", "window=40"
    hwfast("enroll", world.folder / "unknown", "-g", tmp_path / "g.db", *method)
    command = ["identify", world.files[0], "-g", tmp_path / "g.db"]
    (line,) = records(*command)
    assert line["writer"] is None
    assert line["undecided"]
    assert "(undecided)" in hwfast(*command).stdout
    assert "need" in hwfast("verify", *world.files[:2], "-g", tmp_path / "g.db", status=2).stderr


def test_per_document(hwfast, records, enrolled, tmp_path):
    document = save_document(tmp_path / "d.tif", (2, 3), (2, 4), None, (2, 5))
    command = ["identify", document, "-g", enrolled, "--per", "document"]
    (line,) = records(*command)
    assert (line["writer"], line["pages"], line["blank_pages"]) == ("writer-02", [1, 2, 4], [3])
    assert "1 to 2; 4" in hwfast(*command).stdout


@pytest.mark.parametrize(("name", "form"), [("a.csv", "csv"), ("a.jsonl", "jsonl"), ("a", "table")])
def test_output_holds_what_would_be_printed(hwfast, world, enrolled, tmp_path, name, form):
    command = ["identify", *world.queries[:2], world.blank, "-g", enrolled]
    assert hwfast(*command, "--output", tmp_path / name).stdout == ""
    assert (tmp_path / name).read_text() == hwfast(*command, "--format", form).stdout
    assert {file.name for file in tmp_path.iterdir()} == {name, enrolled.name}


@pytest.mark.parametrize("option", ["--output", "--report"])
@pytest.mark.parametrize("command", ["identify", "verify", "cluster"])
def test_no_input_or_gallery_is_overwritten(hwfast, world, enrolled, tmp_path, command, option):
    scan = Path(shutil.copy(world.queries[0], tmp_path))
    for target in (scan, enrolled, Path(shutil.copy(enrolled, tmp_path / "another.db"))):
        before = target.read_bytes()
        result = hwfast(command, scan, world.queries[1], "-g", enrolled, option, target, status=2)
        assert (target.read_bytes(), result.stdout) == (before, "")


def test_output_and_report_must_differ(hwfast, world, enrolled, tmp_path):
    same = ["--output", tmp_path / "x", "--report", tmp_path / "x"]
    assert "same file" in hwfast("identify", world.blank, "-g", enrolled, *same, status=2).stderr


@pytest.mark.parametrize("command", ["identify", "verify", "cluster"])
def test_report(hwfast, world, enrolled, tmp_path, command):
    hwfast(command, *world.queries[:2], "-g", enrolled, "--report", tmp_path / "report.html")
    assert Path(world.queries[0]).name in (tmp_path / "report.html").read_text()


def test_verify_a_pair(hwfast, records, world, enrolled):
    (line,) = records("verify", *world.queries[:2], "-g", enrolled)
    assert (line["file"], line["other_file"]) == tuple(world.queries[:2])
    assert line["log10_likelihood_ratio"] > 0
    assert "proves nothing alone" in line["caveats"][-1]
    prose = " ".join(hwfast("verify", *world.queries[:2], "-g", enrolled).stdout.split())
    assert line["statement"] in prose
    assert "not the probability" in prose
    assert "two scans" in hwfast("verify", *world.queries, "-g", enrolled, status=2).stderr


def test_verify_a_pair_with_a_blank_page(records, world, enrolled):
    (line,) = records("verify", world.queries[0], world.blank, "-g", enrolled, status=2)
    assert (line["file"], "error" in line) == (world.blank, True)


def test_verify_claims(records, world, enrolled, tmp_path):
    for name, query in zip("abcd", world.queries, strict=False):
        shutil.copy(query, tmp_path / f"{name}.png")
    claims = tmp_path / "claims.csv"
    claims.write_text("file,writer\na.png,writer-01\nb.png,writer-09\nc.png,nobody\n")
    lines = records("verify", tmp_path, "--claims", claims, "-g", enrolled, status=1)
    assert [line.get("verdict") or line["error"] for line in lines] == [
        "supported",
        "contradicted",
        "the claimed writer, nobody, is not enrolled",
        "has no claim",
    ]


def test_search(hwfast, records, world, enrolled):
    command = ["search", world.files[4], "-g", enrolled, "--top", 2]
    (line,) = records(*command)
    assert [list(match) for match in line["matches"]] == [["file", "page", "writer", "score"]] * 2
    assert [match["file"] for match in line["matches"]] == world.files[4:6]
    rows = csv.DictReader(hwfast(*command, "--format", "csv").stdout.splitlines())
    assert [row["match_file"] for row in rows] == world.files[4:6]


def test_cluster(records, world, enrolled):
    named = records("cluster", *world.queries, "-g", enrolled)
    assert [line["group"] for line in named] == world.query_writers
    alone = records("cluster", world.known)
    assert alone[0]["group"] == alone[1]["group"] != alone[2]["group"]


def test_search_can_exclude_the_query(records, enrolled, world):
    (found,) = records("search", world.files[0], "-g", enrolled, "--top", 1, "--exclude-self")
    assert [match["file"] for match in found["matches"]] == [world.files[1]]
