"""Times reading a page, beside OpenCV and Pillow.

    python -m benchmarks.decoding [FOLDER] [--pages N] [--rounds N]

FOLDER holds images; by default it is iam in HWFAST_DATA. A sample is saved in each form that it
does not have already. The rivals give grey alone; hwfast also gives any colour. Each time is
the best of the rounds.
"""

import tempfile
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from PIL import Image, ImageOps

from benchmarks import piles
from benchmarks.identify import race
from benchmarks.rivals import hinge
from hwfast.scans import find_scans, read_scan


def read_with_pillow(file):
    with Image.open(file) as image:
        image.draft("L", None)
        return np.asarray(image if image.mode == "L" else image.convert("L"))


READERS = {
    "hwfast": lambda file: read_scan(file).grey,
    "OpenCV": hinge.read,
    "Pillow": read_with_pillow,
}


def forms_of(sample, scratch):
    for form in ("png", "jpeg", "group4"):
        yield form, list(piles.convert(sample, form, scratch / form))
    if any(read_scan(file).chroma is not None for file in sample):
        files = [scratch / f"{index}.png" for index in range(len(sample))]
        for file, copy in zip(sample, files, strict=True):
            with Image.open(file) as image:
                ImageOps.exif_transpose(image).convert("RGB").save(copy)
        yield "rgb png", files


def read_all(read, files):
    """The last page, so that memory is reused as it is in a batch."""
    for file in files:
        grey = read(file)
    return grey


@click.command(help=__doc__)
@piles.folder_argument
@click.option("--pages", type=click.IntRange(min=1), default=12, show_default=True)
@click.option("--rounds", type=click.IntRange(min=1), default=3, show_default=True)
def main(folder, pages, rounds):
    cv2.setNumThreads(1)
    found = find_scans(folder)
    sample = found[:: max(1, len(found) // pages)][:pages]
    with tempfile.TemporaryDirectory() as scratch:
        for form, files in forms_of(sample, Path(scratch)):
            seconds, greys = race(rounds, *(partial(read_all, r, files) for r in READERS.values()))
            np.testing.assert_allclose(greys[0], greys[1].astype(int), atol=2)
            times = (
                f"{n} {1000 * s / len(files):5.1f}" for n, s in zip(READERS, seconds, strict=True)
            )
            print(f"{form:7} ms a page  {'  '.join(times)}  {min(seconds[1:]) / seconds[0]:.1f}x")


if __name__ == "__main__":
    main()
