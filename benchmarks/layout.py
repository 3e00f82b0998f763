"""How well and how fast lines and words are found: `python -m benchmarks.layout`."""

import csv
import json
import os
import re
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

import hwfast
from hwfast.methods import make_method
from hwfast.scans import read_scan

LINE_TARGETS = {"iam": 0.97, "bangla": 0.80, "iam-forms": 0.80}
NEAR_LINE_TARGETS = {"medieval": 0.75}
WORD_TARGETS = {"bangla": 0.90, "washington": 0.80}


class Truth(NamedTuple):
    file: Path
    lines: int
    words: np.ndarray | None = None


def ink_boxes(file, polygons):
    """The box of the ink inside each (column, row) polygon, since the sets' outlines are loose."""
    grey = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
    boxes = []
    for polygon in polygons:
        corners = np.round(polygon).astype(np.int32).clip(0)
        left, top, width, height = cv2.boundingRect(corners)
        part = grey[top : top + height, left : left + width]
        ink = cv2.threshold(part, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        inside = cv2.fillPoly(np.zeros_like(part), [corners - (left, top)], 1)
        x, y, width, height = cv2.boundingRect(ink & inside)
        boxes.append((top + y, left + x, top + y + height, left + x + width))
    return np.array(boxes)


def iam(data):
    with (data / "iam-line-counts.csv").open() as table:
        counts = {row["page"]: int(row["lines"]) for row in csv.DictReader(table)}
    return [Truth(file, counts[file.name]) for file in sorted(data.glob("iam/*/*.png"))]


def iam_forms(data):
    return [
        Truth(file, len(json.loads(file.with_suffix(".json").read_text())["lines"]))
        for file in sorted(data.glob("iam-forms/*/*.png"))
    ]


def bangla(data):
    pages = []
    for file in sorted(data.glob("bangla/*.jpg")):
        labels = json.loads(file.with_suffix(".json").read_text())
        polygons = np.array(labels["words"])[:, [[1, 0], [3, 0], [3, 2], [1, 2]]]
        pages.append(Truth(file, labels["line_count"], ink_boxes(file, polygons)))
    return pages


def washington(data):
    pages = []
    for file in sorted(data.glob("washington/*.jpg")):
        paths = ElementTree.parse(file.with_suffix(".svg")).findall("{*}path")
        numbers = (re.findall(r"-?[\d.]+", path.get("d")) for path in paths)
        polygons = [np.array(points, float).reshape(-1, 2) for points in numbers]
        lines = {path.get("id").split("-")[1] for path in paths}
        pages.append(Truth(file, len(lines), ink_boxes(file, polygons)))
    return pages


def with_alto(name, data):
    files = sorted(data.glob(f"{name}/*/*.jpg"))
    altos = (data / f"{name}-alto" / file.parent.name / f"{file.stem}.xml" for file in files)
    counts = (len(ElementTree.parse(alto).findall(".//{*}TextLine")) for alto in altos)
    return list(map(Truth, files, counts))


SETS = {"iam": iam, "iam-forms": iam_forms, "bangla": bangla, "washington": washington}
SETS |= {name: partial(with_alto, name) for name in ("medieval", "manuscripts")}


def share_within(tolerance, counts, truths):
    """Of the pages, those whose count of lines is off by no more than this share."""
    true = np.array([truth.lines for truth in truths])
    return np.mean(np.abs(counts - true) <= tolerance * true)


def matches(found, true):
    """How many boxes pair off, one to one, with an intersection over union of 0.5 or more."""
    a, b = found[:, None].astype(float), true[None].astype(float)
    sides = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    shared = sides.clip(0).prod(-1)
    both = (a[..., 2:] - a[..., :2]).prod(-1) + (b[..., 2:] - b[..., :2]).prod(-1)
    close = shared >= 0.5 * (both - shared)
    return int(close[linear_sum_assignment(close, maximize=True)].sum())


def word_f1(found_pages, true_pages):
    pairs = list(zip(found_pages, true_pages, strict=True))
    return 2 * sum(matches(*pair) for pair in pairs) / sum(len(a) + len(b) for a, b in pairs)


def published_f1(name, truths):
    """That of a paper's own word finder, from Otsu's threshold on."""
    method = make_method(name, preset="paper")
    pages = (hwfast.Page(read_scan(truth.file), otsu=True) for truth in truths)
    return word_f1([method.word_boxes(page)[0] for page in pages], [one.words for one in truths])


def main():
    data = Path(os.environ["HWFAST_DATA"])
    print("set         pages  lines exact  to a tenth  by column  word F1  ms a page")
    missed = []
    for name, read_truth in SETS.items():
        truths = read_truth(data)
        counts, by_column, words, seconds = [], [], [], []
        for truth in truths:
            page = hwfast.read_page(truth.file)
            start = time.thread_time()
            lines, boxes = page.lines, page.words
            seconds.append(time.thread_time() - start)
            counts.append(len(lines))
            by_column.append(page.count_lines_by_column() == truth.lines)
            words.append(boxes)
        exact, near = (share_within(tolerance, counts, truths) for tolerance in (0, 0.1))
        f1 = word_f1(words, [truth.words for truth in truths]) if name in WORD_TARGETS else np.nan
        print(
            f"{name:<11} {len(truths):5} {exact:12.1%} {near:11.1%} {np.mean(by_column):10.1%}"
            f" {f1:8.3f} {1000 * np.median(seconds):10.1f}".replace("nan", "  -")
        )
        if name in WORD_TARGETS:
            dey, romero = (published_f1(one, truths) for one in ("word-lvq", "word-geometry"))
            print(f"{'':11} word F1 of Dey's finder {dey:.3f}, of Romero's {romero:.3f}")
        targets = (exact, LINE_TARGETS), (near, NEAR_LINE_TARGETS), (f1, WORD_TARGETS)
        if any(figure < target.get(name, 0) for figure, target in targets):
            missed.append(name)
    if missed:
        raise SystemExit(f"below target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
