"""What cleaning costs beside OpenCV, and what it gets wrong: `python -m benchmarks.cleaning`."""

import json
import os
import timeit
from pathlib import Path

import cv2
import numpy as np

from hwfast._core.page import clean
from hwfast.scans import find_scans, read_scan

FOLDERS = ["iam", "arabic", "iam-forms", "csafe", "wills", "washington", "photos"]
TIMED_PAGES = 6


def opencv_clean(grey):
    """The usual recipe: divide by the paper, threshold, open out the rules, drop the specks."""
    small = cv2.resize(grey, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_NEAREST)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    even = cv2.divide(grey, cv2.resize(paper, grey.shape[::-1]), scale=255)
    ink = cv2.threshold(even, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    for shape in (1, 151), (151, 1):
        ink -= cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
    return cv2.medianBlur(ink, 3)


def greys(folder, most=None):
    files = find_scans([folder])
    step = max(1, len(files) // most) if most else 1
    return ((Path(file), read_scan(file).grey) for file in files[::step][:most])


def milliseconds(cleaner, pages):
    once = min(timeit.repeat(lambda: [cleaner(grey).shape for grey in pages], number=1, repeat=3))
    return 1000 * once / len(pages)


def time_folder(folder):
    pages = [grey for _, grey in greys(folder, TIMED_PAGES)]
    for grey in pages:
        ink = np.asarray(clean(grey))
        assert (opencv_clean(grey)[ink] > 0).mean() > 0.5, "the two do not find the same writing"
    ours, rival = milliseconds(clean, pages), milliseconds(opencv_clean, pages)
    megapixels = np.mean([grey.size for grey in pages]) / 1e6
    print(
        f"{folder.name:11} {megapixels:4.1f} megapixels {ours:5.1f} ms"
        f"   OpenCV {rival:5.1f} ms   {rival / ours:4.1f}x"
    )


def report(what, shares):
    print(f"{what}: median {np.median(shares):.2%}, worst {max(shares):.2%} of {len(shares)} pages")


def share(part, whole):
    return np.count_nonzero(part) / np.count_nonzero(whole)


def changed(grey, given):
    return share(np.asarray(clean(given)) ^ (grey < 128), grey < 128)


def ruled(grey):
    grey = grey.copy()
    for y in range(60, len(grey), 104):
        cv2.line(grey, (0, y), (grey.shape[1], y + 9), 0, 2)
    return grey


def kept_outside_lines(file, grey, margin=15):
    ink = np.asarray(clean(grey))
    outside = ink.copy()
    for top, left, bottom, right in json.loads(file.with_suffix(".json").read_text())["lines"]:
        outside[top - margin : bottom + margin, left - margin : right + margin] = False
    return share(outside, ink)


def main():
    data = Path(os.environ["HWFAST_DATA"])
    cv2.setNumThreads(1)
    for name in FOLDERS:
        time_folder(data / name)
    for name in "iam", "arabic":
        report(f"{name}, ink changed", [changed(grey, grey) for _, grey in greys(data / name)])
    errors = [changed(grey, ruled(grey)) for _, grey in greys(data / "iam", 60)]
    report("iam ruled over, ink changed", errors)
    kept = [kept_outside_lines(*page) for page in greys(data / "iam-forms")]
    report("iam-forms, ink outside the handwritten lines", kept)


if __name__ == "__main__":
    main()
