"""Reading ALTO and PAGE XML, and finding a scan's file."""

import hashlib
import os
import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwfast import ReadOptions
from hwfast.errors import UnreadableScanError
from hwfast.scans.regions import MAX_BYTES, parse_regions

SHAPE = 1000, 800
BOX = 'VPOS="100" HPOS="50" HEIGHT="60" WIDTH="400"'


def alto(lines, size='HEIGHT="1000" WIDTH="800"', unit="pixel", version=4):
    return (
        f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v{version}#"><Description>'
        f"<MeasurementUnit>{unit}</MeasurementUnit></Description><Layout><Page {size}>"
        f"<PrintSpace><TextBlock>{lines}</TextBlock></PrintSpace></Page></Layout></alto>"
    )


def page_xml(body, year=2013):
    return (
        f'<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/{year}-07-15">'
        f'<Page imageWidth="800" imageHeight="1000">{body}</Page></PcGts>'
    )


def line_at(top, attributes=""):
    points = f"50,{top} 450,{top} 450,{top + 60} 50,{top + 60}"
    return f'<TextLine {attributes}><Coords points="{points}"/></TextLine>'


def boxes(xml, shape=SHAPE, *place):
    found = parse_regions(xml if isinstance(xml, bytes) else xml.encode(), "a.xml", shape, *place)
    return [np.round([*one.min(0), *one.max(0)]).tolist() for one in found.lines]


def with_polygon(points):
    box = 'VPOS="0" HPOS="0" HEIGHT="900" WIDTH="700"'
    return alto(f'<TextLine {box}><Shape><Polygon POINTS="{points}"/></Shape></TextLine>')


ONE_LINE = [
    with_polygon("50 100 450 100 450 160 50 160"),
    with_polygon("50.0,100 450,100 450,160"),
    alto(f'<TextLine {BOX} BASELINE="160"/>', version=2),
    alto(f"<TextLine {BOX}/><TextLine/>", size="", version=3),
    alto(
        '<TextLine VPOS="400" HPOS="200" HEIGHT="240" WIDTH="1600"/>',
        'HEIGHT="4000" WIDTH="3200"',
        "inch1200",
    ),
    page_xml(f"<TextRegion>{line_at(100)}</TextRegion>"),
    page_xml(line_at(100), 2019).replace("<", "<pc:").replace("<pc:/", "</pc:"),
    page_xml(line_at(100)).encode("utf-16"),
]


@pytest.mark.parametrize("xml", ONE_LINE)
def test_every_dialect_gives_the_line(xml):
    assert boxes(xml) == [[100, 50, 160, 450]]


def test_lines_are_scaled_to_a_resized_scan():
    assert boxes(ONE_LINE[0], (500, 401)) == [[50, 25, 80, 226]]


@pytest.mark.parametrize(
    "line",
    [
        '<TextLine BASELINE="50 {0} 450 {0}"/>',
        '<TextLine BASELINE="50,{0} 450,{0}" VPOS="{0}" HPOS="50" HEIGHT="1" WIDTH="400"/>',
        '<TextLine BASELINE="{0}" VPOS="{0}" HPOS="50" HEIGHT="0" WIDTH="400"/>',
        '<TextLine><Coords points=""/><Baseline points="50,{0} 450,{0}"/></TextLine>',
    ],
)
def test_a_bare_baseline_gets_a_band_as_high_as_the_pitch(line):
    lines = "".join(line.format(row) for row in (100, 160, 220, 700))
    assert boxes((page_xml if "Coords" in line else alto)(lines))[1] == [117, 50, 180, 450]


def test_lines_come_in_reading_order():
    order = (
        '<ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="table"/>'
        '<UnorderedGroupIndexed index="2"><RegionRef regionRef="outer"/></UnorderedGroupIndexed>'
        "</OrderedGroup></ReadingOrder>"
    )
    second, first = (f'custom="readingOrder {{index:{index};}}"' for index in (1, 0))
    xml = page_xml(
        f'{order}<TextRegion id="unnamed">{line_at(0)}</TextRegion><TableRegion id="table">'
        f'<TableCell row="1" col="0">{line_at(100)}</TableCell>'
        f'<TableCell row="0" col="1">{line_at(200)}</TableCell></TableRegion>'
        '<TextRegion id="outer">'
        f"<TextRegion>{line_at(300, second)}{line_at(400, first)}</TextRegion></TextRegion>"
    )
    assert [box[0] for box in boxes(xml)] == [400, 300, 200, 100, 0]


def test_an_alto_of_many_pages_serves_a_scan_of_as_many():
    xml = alto("").replace("</Layout>", f"<Page><TextLine {BOX}/></Page></Layout>")
    assert [len(boxes(xml, SHAPE, page, 2)) for page in (1, 2)] == [0, 1]
    with pytest.raises(UnreadableScanError, match=r"describes 1 page.* scan has 2"):
        boxes(ONE_LINE[0], SHAPE, 1, 2)


BAD = {
    "damaged": ONE_LINE[0][:-9],
    r"damaged \(no element": "",
    "unknown encoding": '<?xml version="1.0" encoding="nonsense"?><alto/>',
    "neither": "<html/>",
    "DOCTYPE": '<!DOCTYPE alto [<!ENTITY a "b">]>' + alto("&a;"),
    "undefined entity": alto("&a;"),
    "deep": alto("<a>" * 200 + "</a>" * 200),
    "text lines on a page": alto("<TextLine/>" * 5001),
    "many times over": alto('<TextLine VPOS="0" HPOS="0" HEIGHT="1000" WIDTH="800"/>' * 101),
    "cover the page": with_polygon("0 0 800 1000 9 0 " * 1000),
    "cropped or turned": alto(f"<TextLine {BOX}/>", 'HEIGHT="800" WIDTH="1000"'),
    "page's size": alto(f"<TextLine {BOX}/>", "", "mm10"),
    "bad numbers: '1 2 x": with_polygon("1 2 x 4"),
    "bad numbers: '1 2 nan": with_polygon("1 2 nan 4"),
    "odd number": with_polygon("1 2 3"),
    "none of its text lines": with_polygon("900 0 990 0 990 50"),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_xml_is_named_with_the_cause(cause):
    with pytest.raises(UnreadableScanError, match=rf"a\.xml: .*{cause}"):
        boxes(BAD[cause])


@given(st.sampled_from(ONE_LINE[:-1]), st.integers(0, 400), st.integers(0, 9), st.text('09-.e, "<'))
def test_any_change_gives_finite_lines_or_our_error(xml, start, length, text):
    with suppress(UnreadableScanError):
        assert np.isfinite(boxes(xml[:start] + text + xml[start + length :])).all()


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


@pytest.mark.parametrize(
    ("files", "scan", "wanted"),
    [
        (["xml/1.xml"], "scans/a/1.jpg", "xml/1.xml"),
        (["xml/1.2.XML", "xml/1.xml"], "scans/1.2.jpg", "xml/1.2.XML"),
        (["xml/a/1.xml", "xml/b/1.xml", "xml/1.xml"], "scans/b/1.jpg", "xml/b/1.xml"),
        (["xml/a/b/1.xml", "xml/b/1.xml"], "scans/a/b/1.jpg", "xml/a/b/1.xml"),
        (["xml/a/1.xml", "xml/1.xml", "scans/a/1.jpg"], "scans/1.jpg", "xml/1.xml"),
        (["xml/a/1.xml"], "elsewhere/1.jpg", "xml/a/1.xml"),
        (["xml/a/alto/1.xml", "xml/a/page/1.xml"], "xml/a/1.jpg", "xml/a/page/1.xml"),
        (["xml/e\u0301.xml"], "scans/\u00e9.jpg", "xml/e\u0301.xml"),
        (["xml/2.xml"], "scans/1.jpg", "has no 1.xml"),
        (["xml/a/1.xml", "xml/b/2.xml"], "scans/b/1.jpg", "b has no 1.xml"),
        (["xml/a/1.xml", "scans/a/1.png"], "scans/b/1.jpg", "another scan's"),
        (["xml/a/1.xml", "xml/b/1.xml"], "scans/1.jpg", "ambiguous: .*a.1.xml or .*b.1.xml"),
    ],
)
def test_a_scan_gets_its_own_file_or_none(tmp_path, files, scan, wanted):
    make(tmp_path, scan, *files)
    read = ReadOptions(regions=tmp_path / "xml")
    if wanted in files:
        assert read.regions_digest(tmp_path / scan) == hashlib.sha256(wanted.encode()).hexdigest()
    else:
        with pytest.raises(UnreadableScanError, match=wanted):
            read.regions_digest(tmp_path / scan)


def test_the_folder_is_listed_once_a_job(tmp_path, monkeypatch):
    make(tmp_path, "1.xml", "2.xml")
    (tmp_path / "loop").symlink_to(tmp_path)
    walks, walk = [], os.walk
    monkeypatch.setattr(os, "walk", lambda *a, **k: walks.append(a) or walk(*a, **k))
    sent = pickle.dumps(ReadOptions(regions=tmp_path))
    assert len({pickle.loads(sent).regions_digest(scan) for scan in ("1.png", "2.png")}) == 2
    assert len(walks) == 1
    make(tmp_path, "3.xml")
    assert ReadOptions(regions=tmp_path).regions_digest("3.png")


def test_the_option_is_checked_and_compared(tmp_path):
    assert ReadOptions().regions_digest("1.png") == ""
    assert ReadOptions(regions=tmp_path) == ReadOptions(regions=str(tmp_path)) != ReadOptions()
    with pytest.raises(ValueError, match="not a folder"):
        ReadOptions(regions=tmp_path / "none")
    with (tmp_path / "1.xml").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(UnreadableScanError, match=r"1\.xml: too large"):
        ReadOptions(regions=tmp_path).regions_digest("1.png")
