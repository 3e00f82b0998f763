"""The same jobs through C and through Python: python -m benchmarks.c_interface [SCAN]

The page is SCAN, or else a synthetic one. The word is its widest, and the 600 dpi page is it
enlarged twice.
"""

import ctypes
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from hwfast import Page, _core, get_include, kernels
from hwfast.methods import make_method
from hwfast.scans import read_scan
from hwfast.synthetic import write_page

ROUNDS = 40
PIXELS_A_ROUND = 4_000_000


def first_value(method, grey):
    return method.summarise(method.describe(Page(grey)))[0]


JOBS = {
    "binarize, thin, components": (
        "count_skeletons",
        lambda grey: len(
            kernels.components(kernels.thin(kernels.binarize(grey, packed=True))).areas
        ),
    ),
    "clean, lines and words": ("count_words", lambda grey: len(Page(grey).words)),
    "clean, contour": ("first_contour_value", partial(first_value, make_method("contour"))),
    "clean, allograph": ("first_allograph_value", partial(first_value, make_method("allograph"))),
}


def compile_jobs():
    """Linked with the extension module, so that both sides run the very same machine code."""
    source = Path(__file__).with_suffix(".c")
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "jobs.so")
        flags = ["-O2", "-shared", "-fPIC", "-I", get_include()]
        subprocess.run(["cc", *flags, source, _core.__file__, "-o", built], check=True)
        library = ctypes.CDLL(built)
    library.repeat.restype = ctypes.c_double
    return library


def images():
    grey = read_scan(sys.argv[1]).grey if sys.argv[1:] else write_page(1, 1, lines=16)
    top, left, bottom, right = max(Page(grey).words, key=lambda box: box[3] - box[1])
    doubled = Image.fromarray(grey).resize((2 * grey.shape[1], 2 * grey.shape[0]))
    word = grey[max(top - 8, 0) : bottom + 8, max(left - 8, 0) : right + 8]
    return {"word": word.copy(), "page": grey.copy(), "600 dpi page": np.array(doubled)}


def timer(library, grey, name, function):
    """Gives a function that times one round: milliseconds in C, and in Python."""
    times = max(1, PIXELS_A_ROUND // grey.size)
    in_c = partial(library.repeat, library[name], grey.ctypes, *grey.shape, times)
    in_python = partial(function, grey)
    assert in_c() == in_python()
    return lambda: (
        1000 * timeit.timeit(in_c, number=1) / times,
        1000 * timeit.timeit(in_python, number=times) / times,
    )


def main():
    library = compile_jobs()
    timers = {
        (job, f"{case}, {grey.shape[1]} x {grey.shape[0]}"): timer(library, grey, *JOBS[job])
        for case, grey in images().items()
        for job in JOBS
    }
    # The jobs take turns, so that a slow spell of the machine falls on all alike.
    best = np.min([[time() for time in timers.values()] for _ in range(ROUNDS)], axis=0)
    print(f"{'':28}{'':26}{'C, ms':>9}{'Python, ms':>12}{'ratio':>7}")
    for (job, size), (c, python) in zip(timers, best, strict=True):
        print(f"{job:28}{size:26}{c:9.3f}{python:12.3f}{python / c:7.2f}")


if __name__ == "__main__":
    main()
