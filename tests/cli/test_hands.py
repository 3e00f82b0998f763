import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from hwfast import Gallery, Page, explain, hands
from hwfast.page_xml import to_page_xml
from hwfast.results import Hand
from tests.gallery.world import shared_page

TWO = (1, 4), (2, 2)


def save(path, grey):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(grey).save(path, compress_level=1)
    return path


@pytest.fixture
def scan(tmp_path):
    return save(tmp_path / "scans" / "two.png", shared_page(*TWO))


@pytest.fixture
def names(world):
    return [None, *dict.fromkeys(world.writers)]


def test_each_hand_is_named_and_the_page_for_the_main_one(records, enrolled, scan, world, names):
    lines = Page(shared_page(*TWO)).lines.tolist()
    two, one, blank = records("hands", scan, world.queries[0], world.blank, "-g", enrolled)
    assert two["hands"] == [
        {"writer": names[1], "lines": lines[:4]},
        {"writer": names[2], "lines": lines[4:]},
    ]
    assert [(hand["writer"], len(hand["lines"])) for hand in one["hands"]] == [(names[1], 6)]
    assert "blank" in blank["error"]
    for per in "page", "document":
        rows = records("identify", scan, world.queries[0], "-g", enrolled, "--per", per)
        assert [(row["writer"], row["other_hands"]) for row in rows] == [
            (names[1], 1),
            (names[1], 0),
        ]


def test_hands_need_no_gallery(hwfast, scan):
    rows = csv.DictReader(hwfast("hands", scan, "--format", "csv").stdout.splitlines())
    assert [(row["hand"], row["writer"], row["lines"]) for row in rows] == [
        ("1", "", "1 to 4"),
        ("2", "", "5 to 6"),
    ]
    assert [hand.line_numbers for hand in hands(scan)[0].hands] == [(1, 2, 3, 4), (5, 6)]


@pytest.mark.parametrize(("per", "quarters"), [("page", 0), ("document", 1)])
def test_a_claim_is_inconclusive_for_either_writer_and_says_where(enrolled, names, per, quarters):
    page = Page(np.rot90(shared_page(*TWO), quarters))
    with Gallery(enrolled) as gallery:
        main, lesser, neither = gallery.check_claims([page] * 3, names[1:4], per=per)
    assert [one.verdict for one in (main, lesser, neither)] == [
        *["inconclusive"] * 2,
        "contradicted",
    ]
    assert main.reason.endswith("another hand seems to have written lines 5 to 6 (at the bottom).")
    assert lesser.reason.startswith("The claimed writer matches lines 5 to 6 (at the bottom), but")
    assert main.other_hands == lesser.other_hands == neither.other_hands == 1


def test_every_part_of_a_gallery_sees_the_same_main_hand(enrolled, scan, names):
    with Gallery(enrolled) as gallery:
        (named,) = gallery.identify(scan)
        assert explain(named, gallery).shares.score == pytest.approx(
            named.candidates[0].score, abs=0.05
        )
    with Gallery(scan.with_name("new.db"), "contour") as gallery:
        gallery.enroll(scan, "a")
        gallery.convert("allograph")
        assert gallery.enroll(shared_page(*TWO), "a").already_enrolled == 1
        assert gallery.search(shared_page(*TWO), exclude_self=True)[0].matches == ()


def test_the_xml_of_a_turned_and_cropped_page_reads_back(hwfast, records, tmp_path):
    scan = save(tmp_path / "scans" / "turned.png", np.rot90(shared_page(*TWO)))
    out = tmp_path / "out"
    (row,) = records("hands", scan, "--crop", "0,0.02,1,1", "--page-xml", out, "--pictures", out)
    assert [len(hand["lines"]) for hand in row["hands"]] == [4, 2]
    (again,) = records("hands", scan, "--regions", out)
    for hand, read_back in zip(row["hands"], again["hands"], strict=True):
        np.testing.assert_allclose(read_back["lines"], hand["lines"], atol=3)

    picture = np.asarray(Image.open(out / "turned.png"))
    for hand, colour in zip(row["hands"], [(0, 0x72, 0xB2), (0xD5, 0x5E, 0)], strict=True):
        top, left, bottom, right = np.subtract(
            hand["lines"][-1], [0, 0.02 * Image.open(scan).width] * 2
        ).astype(int)
        assert (picture[top:bottom, left:right] == colour).all(axis=2).mean() > 0.03
    assert (
        "is an input" in hwfast("hands", scan, "--regions", out, "--page-xml", out, status=2).output
    )


def test_files_replace_only_their_own_earlier_selves(hwfast, tmp_path):
    scans = [
        save(tmp_path / name, shared_page((1, 1))) for name in ("a/1.png", "a/1.bmp", "b/1.png")
    ]
    before = scans[0].read_bytes()
    for _ in range(2):
        hwfast("hands", *scans, "--pictures", tmp_path, "--page-xml", tmp_path)
    made = {str(file.relative_to(tmp_path)) for file in tmp_path.glob("*/*") if file not in scans}
    assert made == {"a/1-2.png", "a/1-3.png", "a/1.xml", "a/1-2.xml", "b/1-2.png", "b/1.xml"}
    assert scans[0].read_bytes() == before

    assert "is a scan" in hwfast("hands", scans[1], "--pictures", tmp_path / "a", status=2).output
    edited = tmp_path / "b" / "1.xml"
    edited.write_text(edited.read_text().replace("<LastChange>2", "<LastChange>3"))
    assert (
        "not be overwritten"
        in hwfast("hands", scans[2], "--page-xml", edited.parent, status=2).output
    )


def test_a_name_stays_text_in_the_xml():
    page = Page(shared_page((1, 1)))
    xml = to_page_xml(page, [Hand('<é> & "b";} x {\0', (tuple(page.lines[0]),), (1,))])
    custom = ElementTree.fromstring(xml).find(".//{*}TextRegion").get("custom")
    assert custom == r'hand {number:1; writer:<é> & "b"\u003b\u007d x \u007b\u0000;}'
