"""Claims for IAM pages that were marked, highlighted, screened, or seen from behind.

HWFAST_DATA=... python -m benchmarks.pens
"""

import os
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import hwfast
from hwfast.scans import find_scans, label_scans, read_scan

BLACK, PENCIL, BLUE = (45, 40, 40), (160, 160, 160), (40, 70, 175)
RED, GREEN, VIOLET = (215, 45, 50), (25, 140, 80), (140, 50, 170)
PENS = [(BLUE, RED), (PENCIL, RED), (BLACK, GREEN), (RED, BLUE), (PENCIL, VIOLET), (GREEN, RED)]
HIGHLIGHTERS = [(250, 245, 80), (255, 130, 190), (130, 245, 120), (255, 175, 70), (120, 210, 255)]


def inked(page, colour, blur=0.7):
    soft = cv2.GaussianBlur(page, (0, 0), blur)
    levels = np.linspace(colour, (255, 255, 255), 256).astype(np.uint8)
    return cv2.applyColorMap(soft, levels[:, None])


def as_scanned(page, other, number):
    return page


def marked(page, other, number):
    pen, marker = PENS[number % len(PENS)]
    height, width = page.shape
    comment = cv2.resize(other, (width, len(other)))[: height * 2 // 3]
    marks = np.vstack([np.full_like(page, 255), comment])
    for x, y in np.random.default_rng(number).integers(100, (width - 200, height - 50), (5, 2)):
        cv2.polylines(marks, [np.int32([(x, y), (x + 30, y + 50), (x + 140, y - 70)])], False, 0, 7)
    answer = np.vstack([page, np.full_like(comment, 255)])
    return cv2.multiply(inked(answer, pen), inked(marks, marker), scale=1 / 255)


def highlighted(page, other, number):
    bands = np.full_like(page, 255)
    for y in range(150, len(page), 330):
        cv2.line(bands, (250, y), (page.shape[1] - 300, y + 15), 0, 30 + number % 7 * 10)
    pen, colour = PENS[number % len(PENS)][0], HIGHLIGHTERS[number % len(HIGHLIGHTERS)]
    return cv2.multiply(inked(page, pen), inked(bands, colour), scale=1 / 255)


def tinted(page):
    return cv2.convertScaleAbs(cv2.GaussianBlur(page, (0, 0), 0.7), alpha=0.68, beta=50)


def halftone(page, other, number):
    """Round dots, 4 to 6 pixels apart, at 0, 15 or 45 degrees."""
    pitch, angle = 4 + number % 5 / 2, np.radians([0, 15, 45][number % 3])
    y, x = (axis * 2 * np.pi / pitch for axis in np.indices(page.shape, np.float32, sparse=True))
    cos, sin = np.float32([np.cos(angle), np.sin(angle)])
    spot = np.cos(x * cos + y * sin + 0.4) + np.cos(y * cos - x * sin + 0.2)
    levels = np.quantile(spot[:200, :200], np.linspace(0, 1, 256)).astype(np.float32) + 0.01
    return np.uint8(255) * (spot < levels[tinted(page)])


def diffused(page, other, number):
    return np.asarray(Image.fromarray(tinted(page)).convert("1").convert("L"))


def from_behind(page, other, number):
    return inked(cv2.flip(page, 1), (180 + number % 4 * 10,) * 3, 1.8 + number % 5 * 0.4)


def main(data, folder):
    pages = [sorted(writer.glob("*.png")) for writer in sorted((data / "iam").glob("*/"))]
    strangers = find_scans([data / "iam-strangers"])
    with hwfast.Gallery(folder / "gallery.db") as gallery:
        gallery.enroll([own[0] for own in pages], [own[0].parent.name for own in pages])
        for change in as_scanned, marked, highlighted, halftone, diffused, from_behind:
            for number, (_, second, *_) in enumerate(pages):
                other = read_scan(strangers[number % len(strangers)]).grey
                file = folder / change.__name__ / second.parent.name / "page.jpg"
                file.parent.mkdir(parents=True)
                Image.fromarray(change(read_scan(second).grey, other, number)).save(
                    file, quality=88
                )
            answers = gallery.check_claims(label_scans(folder / change.__name__))
            verdicts = Counter(getattr(one, "verdict", "refused") for one in answers)
            print(f"{change.__name__:12}", dict(verdicts), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(os.environ["HWFAST_DATA"]), Path(scratch))
