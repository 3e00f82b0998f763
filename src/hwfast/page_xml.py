"""Writes a page's hands as PAGE XML (2019-07-15): a text region for each, with its text lines."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import NDArray

from hwfast.page import Page
from hwfast.results import Hand
from hwfast.text import printable

_CREATOR = "hwfast hands"
_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_MARGIN = 3  # pixels round the words, so that reading within an outline clips no stroke


def to_page_xml(page: Page, hands: Sequence[Hand]) -> bytes:
    """`page` is the one that the hands were found on, read in the same way."""
    root = Element("PcGts", xmlns=_NAMESPACE)
    metadata, now = SubElement(root, "Metadata"), datetime.now(UTC).isoformat(timespec="seconds")
    for tag, text in ("Creator", _CREATOR), ("Created", now), ("LastChange", now):
        SubElement(metadata, tag).text = text
    height, width = map(str, page.shape)
    name = printable(Path(page.file or "").name)
    sheet = SubElement(root, "Page", imageFilename=name, imageWidth=width, imageHeight=height)
    if page.turn:
        sheet.set("orientation", str(page.turn if page.turn <= 180 else page.turn - 360))

    for number, hand in enumerate(hands, 1):
        if not hand.lines:
            continue
        writer = "" if hand.writer is None else f" writer:{_escaped(hand.writer)};"
        custom = f"hand {{number:{number};{writer}}}"
        region = SubElement(sheet, "TextRegion", id=f"hand-{number}", custom=custom)
        outlines = [_outline(page, line - 1) for line in hand.line_numbers]
        points = np.vstack(outlines)
        (top, left), (bottom, right) = points.min(axis=0), points.max(axis=0)
        _add_coords(region, np.array([[top, left], [top, right], [bottom, right], [bottom, left]]))
        for line, outline in zip(hand.line_numbers, outlines, strict=True):
            _add_coords(SubElement(region, "TextLine", id=f"line-{line}"), outline)
    indent(root)
    xml: bytes = tostring(root, "utf-8", xml_declaration=True)
    return xml + b"\n"


def is_untouched(file: Path) -> bool:
    """Whether `to_page_xml` made the file, and no editor has since saved it with a later date."""
    with file.open("rb") as stream:
        start = stream.read(1024).decode(errors="replace")
    dates = r"<Created>(.+)</Created>\s*<LastChange>\1<"
    return re.search(rf"<Creator>{_CREATOR}</Creator>\s*{dates}", start) is not None


def _outline(page: Page, line: int) -> NDArray[np.intp]:
    """Along the tops of the line's words, and back under them: a box would take in other lines."""
    words = page.layout.boxes[page.word_lines == line]
    boxes = words if len(words) else page.layout.lines[[line]]
    tops, lefts, bottoms, rights = (boxes + _MARGIN * np.array([-1, -1, 1, 1])).T
    edges = np.unique([lefts, rights])
    upper, lower = [], []
    for start, end in pairwise(edges):
        if (is_there := (lefts <= start) & (end <= rights)).any():
            upper += [(tops[is_there].min(), column) for column in (start, end)]
            lower += [(bottoms[is_there].max(), column) for column in (start, end)]
    corners = np.array([*dict.fromkeys(upper + lower[::-1])], np.float32)
    in_scan = np.rint(page.points_in_scan(corners - 0.5) + 0.5)
    return np.asarray(in_scan.clip(0, page.shape), np.intp)


def _add_coords(element: Element, points: NDArray[np.intp]) -> None:
    SubElement(element, "Coords", points=" ".join(f"{x},{y}" for y, x in points.tolist()))


def _escaped(text: str) -> str:
    """As Transkribus spells the characters that `custom` gives a meaning, or XML cannot hold."""
    special = r"[\\{};:\x00-\x1f\ud800-\udfff\ufffe\uffff]"
    return re.sub(special, lambda found: f"\\u{ord(found[0]):04x}", text)
