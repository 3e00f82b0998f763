"""Times every image kernel beside its rivals, on arrays and on Bitmaps.

The pages are real where HWFAST_DATA is set, and synthetic otherwise. `--scans FOLDER` adds yours.
"""

import os
import pickle
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.image_races import RACES
from benchmarks.table import PAGE, TEN_PAGES
from hwfast import Bitmap, kernels
from hwfast.scans import find_scans, read_scan, read_scans
from hwfast.synthetic import write_page

WORD, FINE_PAGE, NOISE = "word crop", "600 dpi page", "50% noise"
OLD_PAGE, OWN_SCANS = "grainy page", "your scans"
MOST_OWN_PAGES = 20


def page(name):
    if folder := os.environ.get("HWFAST_DATA"):
        return read_scan(Path(folder, name)).grey
    return write_page(1, 1, lines=16)


def word_crop(grey):
    """The 80 x 256 pixels round the largest piece of ink."""
    found = kernels.components(kernels.binarize(grey))
    top, left = (found.centroids[found.areas.argmax()] - (40, 128)).clip(0).astype(int)
    return grey[top : top + 80, left : left + 256].copy()


def greys_of(case, scans):
    if case == OWN_SCANS:
        pages = chain.from_iterable(map(read_scans, find_scans([scans])))
        return [scan.grey for scan in islice(pages, MOST_OWN_PAGES)]
    grey = page("washington/270.jpg" if case == OLD_PAGE else "iam/181/e01-055.png")
    make = {
        WORD: lambda: word_crop(grey),
        FINE_PAGE: lambda: cv2.resize(grey, None, fx=2, fy=2),
        NOISE: lambda: np.random.default_rng(0).integers(0, 256, grey.shape, np.uint8),
        TEN_PAGES: lambda: np.tile(grey, (5, 2)),
    }
    return [make.get(case, grey.copy)()]


@lru_cache(maxsize=1)
def images_of(case, scans):
    greys = greys_of(case, scans)
    inks = [kernels.binarize(grey) for grey in greys]
    return {
        "grey": greys,
        "bools": inks,
        "bytes": [ink * np.uint8(255) for ink in inks],
        "Bitmap": [Bitmap(ink) for ink in inks],
    }


def pytest_generate_tests(metafunc):
    cases = [WORD, PAGE, FINE_PAGE, OLD_PAGE, NOISE, TEN_PAGES]
    cases += [OWN_SCANS] if metafunc.config.getoption("scans") else []
    entries = [
        (case, kernel, contender)
        for case in cases
        for kernel, race in RACES.items()
        for contender in ["hwfast", "hwfast Bitmap", *race.rivals]
        if case != TEN_PAGES or contender == "hwfast"
    ]
    names = ["-".join(entry).replace(" ", "_").replace("%", "") for entry in entries]
    metafunc.parametrize(("case", "kernel", "contender"), entries, ids=names)


def call_on_each(call, images):
    """Holds one answer at a time, as a loop over scans would, and returns the last."""
    for image in images[:-1]:
        call(image)
    return call(images[-1])


def comparable(answer):
    return pickle.dumps(np.asarray(answer) if isinstance(answer, Bitmap) else answer)


def test_kernel(race, request, case, kernel, contender):
    images, entry = images_of(case, request.config.getoption("scans")), RACES[kernel]
    ours = {
        "hwfast": (entry.ours, images[entry.takes]),
        "hwfast Bitmap": (entry.ours, images["Bitmap"])
        if entry.takes == "bools"
        else (partial(entry.ours, packed=True), images["grey"]),
    }
    rival = entry.rivals.get(contender)
    call, inputs = (rival.call, images[rival.takes]) if rival else ours.pop(contender)
    answer = race(
        kernel=kernel,
        case=case,
        contender=contender,
        call=partial(call_on_each, call, inputs) if inputs[1:] else partial(call, inputs[0]),
        target=entry.target if case == PAGE else None,
        pixels=sum(grey.size for grey in images["grey"]),
    )
    other_call, other_inputs = next(iter(ours.values()))
    expected = other_call(other_inputs[-1])
    assert rival.agrees(answer, expected) if rival else comparable(answer) == comparable(expected)
