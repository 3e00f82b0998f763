"""The contour hinge of Bulacu and Schomaker, as one would write it on OpenCV and NumPy.

    python -m benchmarks.rivals.hinge FOLDER [--jobs N] [--output HISTOGRAMS.npy]

Like `sift`, it offers `describe(file)` and `score(known, writers, queries)`.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

LEG = 5
DIRECTIONS = 24
SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm", ".webp"}

# A leg ends within LEG pixels of its start, so a table gives its direction without an arctangent.
_SIDE = 2 * LEG + 1
_ANGLES = np.arctan2(*np.mgrid[-LEG : LEG + 1, -LEG : LEG + 1]).ravel()
_DIRECTION = np.floor(_ANGLES / (2 * np.pi) * DIRECTIONS + 1e-9).astype(np.intp) % DIRECTIONS


def read(file):
    grey = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
    if grey is None:
        raise ValueError(f"OpenCV cannot read {file}")
    return grey


def describe_pixels(grey):
    """How often each pair of directions leaves a point of the ink's border."""
    _, ink = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    borders, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    borders = [border for border in borders if len(border) > 2 * LEG]
    if not borders:
        return np.zeros(DIRECTIONS**2, np.float32)
    points = np.concatenate(borders)[:, 0]
    places = points[:, 1] * _SIDE + points[:, 0]

    lengths = np.array([len(border) for border in borders])
    ahead = np.arange(len(places)) + LEG
    ahead[lengths.cumsum()[:, None] - np.arange(1, LEG + 1)] -= lengths[:, None]
    forward = _DIRECTION[places[ahead] - places + _SIDE**2 // 2]
    backward_from_ahead = (forward + DIRECTIONS // 2) % DIRECTIONS
    pairs = backward_from_ahead * DIRECTIONS + forward[ahead]
    return (np.bincount(pairs, minlength=DIRECTIONS**2) / len(pairs)).astype(np.float32)


def describe(file):
    return describe_pixels(read(file))


def score(known, writers, queries):
    """(queries, writers): minus the chi-square distance to each writer's nearest known page.

    `writers` numbers the writer of each known page from 0.
    """
    known = np.asarray(known)
    scores = np.full((len(queries), max(writers) + 1), -np.inf)
    for row, query in zip(scores, queries, strict=True):
        np.maximum.at(row, writers, -((known - query) ** 2 / (known + query + 1e-12)).sum(axis=1))
    return scores


def find_images(folder):
    return sorted(file for file in Path(folder).rglob("*") if file.suffix.lower() in SUFFIXES)


def describe_files(files, jobs=1):
    if jobs == 1:
        return [describe(file) for file in files]
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(jobs, initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        return list(pool.map(describe, files, chunksize=4))


def main():
    parser = argparse.ArgumentParser(description="Compute the hinge histogram of every image.")
    parser.add_argument("folder")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--output", help="an .npy file for the histograms")
    arguments = parser.parse_args()
    histograms = describe_files(find_images(arguments.folder), arguments.jobs)
    if arguments.output:
        np.save(arguments.output, histograms)
    print(len(histograms), "pages")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    main()
