"""Reasons, verdicts on whole scripts, and the tally."""

import csv
import shutil

import pytest

from hwfast import Failed, Gallery
from hwfast.scans import LabelledScan
from tests.gallery.world import save_document


@pytest.fixture(scope="module")
def exam(world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    save_document(folder / "a.tif", (1, 3), None, (1, 4))
    save_document(folder / "b.tif", (2, 3), (101, 1), (2, 4))
    save_document(folder / "c.tif", None, None)
    shutil.copy(world.broken, folder / "d.png")
    shutil.copy(world.queries[0], folder / "e.png")
    rows = ["a.tif,writer-01", "b.tif,writer-02", "c.tif,writer-03", "d.png,writer-04"]
    (folder / "claims.csv").write_text("\n".join(["file,writer", *rows, "e.png,writer-05"]))
    return folder


def check(enrolled, sources, writers=None):
    with Gallery(enrolled) as gallery:
        return gallery.check_claims(sources, writers, per="document", jobs=1)


def test_one_verdict_a_script_and_a_tally(hwfast, exam, enrolled, tmp_path):
    command = ["verify", exam, "--claims", exam / "claims.csv", "-g", enrolled, "--per", "document"]
    tally = "1 supported, 1 contradicted, 1 inconclusive, 1 blank, 1 failed.\n"
    result = hwfast(*command, "--format", "csv", "--report", tmp_path / "r.html", status=1)
    a, b, c, d, e = csv.DictReader(result.stdout.splitlines())
    assert result.stderr.endswith(tally)
    assert (a["verdict"], a["reason"]) == ("supported", "")
    assert (a["pages"], a["blank_pages"]) == ("1; 3", "2")
    assert (b["verdict"], b["odd_pages"]) == ("inconclusive", "2")
    assert b["reason"].endswith("written page 2.")
    assert all(row["error"] and not row["verdict"] for row in (c, d))
    assert (e["verdict"], list(e)[-1]) == ("contradicted", "error")
    report = (tmp_path / "r.html").read_text()
    assert all(said in report for said in (b["reason"], e["reason"], "Every script"))


def test_a_table_gives_each_reason_once_and_ends_with_the_tally(hwfast, world, enrolled, tmp_path):
    claims = tmp_path / "claims.csv"
    claims.write_text("file,writer\n" + "".join(f"{q},writer-01\n" for q in world.queries[1:4]))
    table = hwfast("verify", *world.queries[1:4], "--claims", claims, "-g", enrolled).stdout
    assert (table.count("[1]"), table.count("matches another enrolled writer")) == (3, 1)
    assert table.endswith("1 supported, 2 contradicted, 0 inconclusive, 0 blank, 0 failed.\n")


def test_a_script_is_not_contradicted_if_the_claimed_writer_wrote_some(enrolled, tmp_path):
    script = save_document(tmp_path / "s.tif", (2, 3), (2, 4), (1, 3))
    some, none, unknown = check(enrolled, [script] * 3, ["writer-01", "writer-09", "nobody"])
    assert (some.verdict, none.verdict) == ("inconclusive", "contradicted")
    assert "may have written page 3" in some.reason
    assert "not enrolled" in unknown.error.cause


def test_rows_for_pages_are_gathered_by_writer(exam, enrolled):
    rows = enumerate(["writer-02", "writer-07", "writer-02"], 1)
    checks = check(enrolled, [LabelledScan(str(exam / "b.tif"), name, n) for n, name in rows])
    assert [(one.pages, one.verdict == "supported") for one in checks] == [
        ((1, 3), True),
        ((2,), False),
    ]


def test_a_script_with_an_unread_page_is_not_supported(exam, enrolled):
    pages = [LabelledScan(str(exam / "a.tif"), "writer-01", number) for number in (1, 9)]
    failed, script = check(enrolled, pages)
    assert isinstance(failed, Failed)
    assert (script.verdict, script.failed_pages) == ("inconclusive", (9,))
    assert "page 9 could not be read" in script.reason
