"""Reads the text lines of ALTO and PAGE XML, as Transkribus and eScriptorium write them."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, NoReturn, Self, TypeAlias
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hwfast.errors import UnreadableScanError

Points: TypeAlias = NDArray[np.float64]
"""One (row, column) a row."""

MAX_BYTES = 32_000_000
_MAX_ELEMENTS, _MAX_DEPTH, _MAX_LINES = 500_000, 100, 5_000
# What drawing the lines may cost, in pages: the area of their boxes, and the length of their edges.
_MAX_COVER, _MAX_EDGES = 100, 2_000
# How much more one side of the image may have been resized than the other.
_MAX_STRETCH = 1.02
# In line pitches: how far writing reaches above and below its baseline.
_ASCENT, _DESCENT = 0.72, 0.33
# As shares of the page's longer side: the pitch of a lone baseline, and the widest of any.
_LONE_PITCH, _WIDEST_PITCH = 1 / 25, 1 / 12


class Regions(NamedTuple):
    """The text lines that an XML file marks on a page."""

    file: str
    lines: tuple[Points, ...]
    """A polygon for each, in reading order and in the pixels of the whole scan."""

    def meeting(self, start: ArrayLike, end: ArrayLike) -> Self:
        """With only the lines that reach into the box between two corners."""
        return self._replace(lines=tuple(one for one in self.lines if _meets(one, start, end)))


class _Line(NamedTuple):
    polygon: Points
    baseline: Points


def read_xml(file: str) -> bytes:
    """The file's bytes, unless they are too many."""
    try:
        with Path(file).open("rb") as stream:
            xml = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise _refusal(file, (error.strerror or str(error)).lower()) from error
    if len(xml) > MAX_BYTES:
        raise _refusal(file, f"too large: the limit is {MAX_BYTES / 1e6:g} MB")
    return xml


def parse_regions(
    xml: bytes, file: str, shape: tuple[int, int], page: int = 1, page_count: int = 1
) -> Regions:
    """The lines of one page of a scan, scaled to its (height, width). `file` is the XML's name."""
    try:
        root = _parse(xml)
        if root.tag not in ("alto", "PcGts"):
            raise ValueError("it is neither ALTO nor PAGE XML")
        pages = root.findall("Layout/Page" if root.tag == "alto" else "Page")
        if len(pages) != page_count:
            raise ValueError(f"it describes {len(pages)} page(s), and the scan has {page_count}")
        return Regions(file, _outline_lines(root, pages[page - 1], shape))
    except (expat.ExpatError, LookupError) as error:  # the second is for an unknown encoding
        raise _refusal(file, f"the XML is damaged ({error})") from error
    except ValueError as error:
        raise _refusal(file, str(error)) from error


def _refusal(file: str, cause: str) -> UnreadableScanError:
    return UnreadableScanError(f"cannot use the regions in {file}: {cause}")


@lru_cache(maxsize=1)  # for the next page of the same file
def _parse(xml: bytes) -> Element:
    """The tree, less namespaces, which differ from version to version and from tool to tool."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    elements = depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal elements, depth
        elements, depth = elements + 1, depth + 1
        if elements > _MAX_ELEMENTS or depth > _MAX_DEPTH:
            raise ValueError(f"too large: over {_MAX_ELEMENTS} elements, or {_MAX_DEPTH} deep")
        builder.start(name.rpartition(":")[2], attributes)

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(name.rpartition(":")[2])

    def refuse_doctype(*declaration: object) -> NoReturn:
        raise ValueError("a DOCTYPE is refused, since it can declare entities")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.Parse(xml, True)
    return builder.close()


def _outline_lines(root: Element, page: Element, shape: tuple[int, int]) -> tuple[Points, ...]:
    elements = _in_reading_order(root, page)
    if len(elements) > _MAX_LINES:
        raise ValueError(f"too large: over {_MAX_LINES} text lines on a page")
    scale = _scale(root, page, shape)
    read_line = _alto_line if root.tag == "alto" else _page_line
    lines = [_Line(one.polygon * scale, one.baseline * scale) for one in map(read_line, elements)]
    lines = [line for line in lines if _has_area(line.polygon) or _chord(line.baseline).any()]
    bare = not all(_has_area(line.polygon) for line in lines)
    pitch = _pitch([line.baseline for line in lines], max(shape)) if bare else 0
    polygons = [one if _has_area(one) else _band(baseline, pitch) for one, baseline in lines]

    if elements and not any(_meets(one, 0, shape) for one in polygons):
        raise ValueError("none of its text lines has an outline or a baseline on the page")
    cover = sum(np.ptp(one / shape, axis=0).prod() for one in polygons)
    edges = sum(np.abs(np.diff(one / shape, axis=0)).sum() for one in polygons)
    if cover > _MAX_COVER or edges > _MAX_EDGES:
        raise ValueError("too large: its text lines cover the page many times over")
    return tuple(polygons)


def _scale(root: Element, page: Element, shape: tuple[int, int]) -> Points:
    """Pixels to the file's unit, down and across. The page's size says so in any unit."""
    size = _numbers(page, "HEIGHT", "WIDTH", "imageHeight", "imageWidth")
    if len(size) != 2 or size.min() < 1:
        unit = root.findtext("Description/MeasurementUnit", "pixel").strip()
        if unit != "pixel":
            raise ValueError(f"it measures in {unit[:20]!r} and does not give the page's size")
        return np.ones(2)
    # A pixel of slack, since a resized image's sides are rounded.
    if (np.subtract(shape, 1) / size).max() > _MAX_STRETCH * (np.add(shape, 1) / size).min():
        raise ValueError(
            f"its page of {size[1]:g} x {size[0]:g} has not the shape of the scan, "
            f"{shape[1]} x {shape[0]}: one of them was cropped or turned"
        )
    return np.divide(shape, size)


def _in_reading_order(root: Element, page: Element) -> list[Element]:
    """A region that the reading order does not name goes with its parent, or else comes last."""
    ranks: dict[str, int] = {}

    def note(group: Element) -> None:
        if name := group.get("regionRef", group.get("REF")):
            ranks.setdefault(name, len(ranks))
        for child in sorted(group, key=_index):
            note(child)

    def lines(element: Element, rank: int) -> Iterator[tuple[int, Element]]:
        rank = ranks.get(element.get("id", element.get("ID", "")), rank)
        if element.tag == "TextLine":
            yield rank, element
        else:
            for child in sorted(element, key=_index):
                yield from lines(child, rank)

    for order in page.findall("ReadingOrder") + root.findall("ReadingOrder"):
        note(order)
    return [line for _, line in sorted(lines(page, len(ranks)), key=lambda pair: pair[0])]


def _index(element: Element) -> list[float]:
    """Its place among its siblings. Transkribus gives it in `custom`, and for cells by row."""
    custom = re.search(r"readingOrder ?\{ ?index: ?(\d{1,9})", element.get("custom", ""))
    given = _numbers(element, "index", "row", "col").tolist()
    return given or [int(custom[1]) if custom else math.inf]


def _page_line(line: Element) -> _Line:
    return _Line(_points(line.find("Coords"), "points"), _points(line.find("Baseline"), "points"))


def _alto_line(line: Element) -> _Line:
    polygon = _points(line.find("Shape/Polygon"), "POINTS")
    # Before ALTO 4.2 a baseline is one number, its row.
    level = _numbers(line, "BASELINE")
    baseline = _points(None if len(level) == 1 else line, "BASELINE")
    box = _numbers(line, "VPOS", "HPOS", "HEIGHT", "WIDTH")
    if len(box) == 4 and not _has_area(polygon):
        (top, left), (bottom, right) = box[:2], box[:2] + box[2:]
        if len(level) == 1:
            baseline = np.array([[level[0], left], [level[0], right]])
        # The box of a line that has only a baseline is that of the baseline.
        if not len(baseline) or bottom - top > np.ptp(baseline[:, 0]) + 2:
            polygon = np.array([[top, left], [top, right], [bottom, right], [bottom, left]])
    return _Line(polygon, baseline)


def _numbers(element: Element, *attributes: str) -> NDArray[np.float64]:
    """All that those attributes list, parted by spaces or commas."""
    text = " ".join(element.get(name, "") for name in attributes)
    try:
        numbers = np.array(text.replace(",", " ").split(), np.float64)
    except ValueError:
        numbers = np.array([np.nan])
    if not (np.abs(numbers) < 1e9).all():
        raise ValueError(f"a {element.tag[:20]} has bad numbers: {text.strip()[:40]!r}")
    return numbers


def _points(element: Element | None, attribute: str) -> Points:
    numbers = np.empty(0) if element is None else _numbers(element, attribute)
    if len(numbers) % 2:
        raise ValueError(f"a text line has an odd number of coordinates in {attribute}")
    return numbers.reshape(-1, 2)[:, ::-1]


def _meets(polygon: Points, start: ArrayLike, end: ArrayLike) -> bool:
    return bool((np.greater(polygon.max(0), start) & np.less(polygon.min(0), end)).all())


def _has_area(polygon: Points) -> bool:
    spokes = polygon - polygon[:1]
    return bool((spokes[1:, 0] * spokes[:-1, 1] != spokes[1:, 1] * spokes[:-1, 0]).any())


def _chord(baseline: Points) -> Points:
    return np.asarray((baseline[-1:] - baseline[:1]).sum(0).round(3))


def _upward(baseline: Points) -> Points:
    """A baseline is drawn from the left of its writing, whichever way up that is."""
    down, across = _chord(baseline)
    return np.divide([-across, down], math.hypot(down, across))


def _band(baseline: Points, pitch: float) -> Points:
    up = _upward(baseline) * pitch
    return np.vstack([baseline + _ASCENT * up, baseline[::-1] - _DESCENT * up])


def _pitch(baselines: list[Points], longer_side: int) -> float:
    """The median distance from the middle of a baseline to the next one over or under it."""
    baselines = [one for one in baselines if _chord(one).any()]
    starts, chords = np.array([one[0] for one in baselines]), np.array([*map(_chord, baselines)])
    lengths = np.hypot(*chords.T)
    distances = []
    for own in range(0, len(baselines), 1 + len(baselines) // 200):
        to_middle = starts[own] + chords[own] / 2 - starts
        along = (to_middle * chords).sum(1) / lengths**2
        across = np.abs(to_middle[:, 0] * chords[:, 1] - to_middle[:, 1] * chords[:, 0]) / lengths
        if len(beside := across[(along >= 0) & (along <= 1) & (across > 2)]):
            distances.append(beside.min())
    if not distances:
        return _LONE_PITCH * longer_side
    return min(float(np.median(distances)), _WIDEST_PITCH * longer_side)
