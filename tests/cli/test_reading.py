"""Pages that are not read as they lie: turned ones, and those with regions."""

import numpy as np
import pytest
from PIL import Image

from benchmarks.gallery_kills import contents
from hwfast.synthetic import write_page
from tests.gallery.world import LINES

ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout>
<Page WIDTH="{width}" HEIGHT="{height}"><PrintSpace><TextBlock>
<TextLine HPOS="0" VPOS="{top}" WIDTH="{width}" HEIGHT="{rows}"/>
</TextBlock></PrintSpace></Page></Layout></alto>"""


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """both.png has writer-01 above writer-02, and this marks one of them in the folder xml."""
    monkeypatch.chdir(tmp_path)
    halves = [write_page(writer, 7, lines=LINES) for writer in (1, 2)]
    Image.fromarray(both := np.vstack(halves)).save("both.png")
    (tmp_path / "xml").mkdir()

    def mark(half):
        size = dict(zip(("height", "width"), both.shape, strict=True))
        text = ALTO.format(top=half * len(halves[0]), rows=len(halves[half]), **size)
        (tmp_path / "xml" / "both.xml").write_text(text)

    return mark


def test_a_resumed_run_follows_changed_regions(hwfast, enrolled, mark, monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    command = "identify", "both.png", "-g", enrolled, "--regions", "xml", "-o", "out.jsonl"
    for half, resumes in (0, True), (1, False):
        mark(0)
        with monkeypatch.context() as patch:
            patch.setattr("hwfast.gallery.naming.identify", interrupt)
            hwfast(*command, status=130)
        mark(half)
        assert ("interrupted run" in hwfast(*command).stderr) == resumes
        assert f'"writer": "writer-0{half + 1}", "cand' in (tmp_path / "out.jsonl").read_text()


def test_enrolling_with_regions_renews_a_page(hwfast, records, mark):
    def enroll(gallery, *options):
        return records("enroll", "both.png", "-g", gallery, *options)[0]["status"]

    mark(1)
    enroll("fresh.db", "--writer", "ben", "--regions", "xml")
    assert enroll("g.db", "--writer", "ben") == "added"
    assert enroll("g.db", "--regions", "xml") == "added"
    assert enroll("g.db", "--regions", "xml") == enroll("g.db") == "already enrolled"
    assert contents("g.db")["model"] == contents("fresh.db")["model"]
    mark(0)
    refused = hwfast(
        "enroll", "both.png", "-g", "g.db", "--writer", "x", "--regions", "xml", status=2
    )
    assert "already under ben" in refused.stderr


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page_gets_the_upright_answer_and_says_so(
    hwfast, records, enrolled, tmp_path, turn
):
    upright = Image.fromarray(write_page(1, 7, lines=10))
    upright.save(plain := tmp_path / "upright.png")
    upright.rotate(turn, expand=True).save(turned := tmp_path / "turned.png")
    one, other = records("identify", plain, turned, "-g", enrolled, "--report", tmp_path / "r.html")
    assert (one["turn"], other["turn"], other["writer"]) == (0, turn, "writer-01")
    assert other["candidates"] == one["candidates"]
    assert f"turned {turn} degrees" in (tmp_path / "r.html").read_text()
    assert f"turned {turn} degrees" in hwfast("cluster", plain, turned).stdout
    enrolment = records("enroll", turned, plain, "-g", tmp_path / "new.db", "--writer", "anna")
    assert [(row["status"], row["turn"]) for row in enrolment] == [
        ("added", turn),
        ("already enrolled", 0),
    ]


def test_a_conversion_reads_each_page_with_its_own_regions(hwfast, mark, world, tmp_path):
    mark(1)
    for gallery, method in ("g.db", "contour"), ("fresh.db", "fragments"):
        hwfast("enroll", world.files[0], "-g", gallery, "--method", method)
        hwfast("enroll", "both.png", "-g", gallery, "--writer", "ben", "--regions", "xml")
    convert = "gallery", "convert", "-g", "g.db", "--method", "fragments"
    assert hwfast(*convert).stdout == "Converted 2 pages. g.db uses fragments.\n"
    assert contents("g.db")["descriptions"] == contents("fresh.db")["descriptions"]
    (tmp_path / "xml").rename("elsewhere")
    assert "both.png: was enrolled with the regions in" in hwfast(*convert, status=2).stderr
    assert "no option 'x'" in hwfast(*convert, "--option", "x=1", status=2).stderr
