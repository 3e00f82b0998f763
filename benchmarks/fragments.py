"""Times the fragments method on one core beside the same steps on OpenCV and scikit-learn.

    python -m benchmarks.fragments [FOLDER] [--only describe|identify]

FOLDER holds <writer>/<scans>, and is $HWFAST_DATA/iam by default. Of each writer with four scans
or more, three are fitted and the fourth is identified.
"""

import os
from pathlib import Path

import click
import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.identify import race
from benchmarks.papers.folds import FOLDS, four_pages_each
from benchmarks.rivals import fragments as rival
from benchmarks.rivals.hinge import read
from hwfast import Page, WriterIdentifier
from hwfast.methods.fragments import Fragments

FORMS = {"default": {}, "as published": Fragments.PAPER}


def report(unit, seconds, target):
    print(f"  {'rival':22}{seconds[0]:8.2f} {unit}")
    for form, ours in zip(FORMS, seconds[1:], strict=True):
        ratio = seconds[0] / ours
        verdict = f"target {target}x {'met' if ratio >= target else 'MISSED'}"
        print(f"  {'hwfast, ' + form:22}{ours:8.2f} {unit}  {ratio:5.1f}x  {verdict}", flush=True)


def time_describing(files):
    pages = [read(file) for file in files]

    def ours(options):
        return lambda: [Fragments(**options).describe(Page(page)) for page in pages]

    seconds, (*_, published) = race(
        2, lambda: [rival.describe_pixels(page) for page in pages], *map(ours, FORMS.values())
    )
    theirs = rival.cut_windows(Page(pages[0]).ink.astype(np.uint8), Fragments.window)
    theirs = np.packbits(theirs, axis=1, bitorder="little")
    assert sorted(map(bytes, theirs)) == sorted(map(bytes, published[0]))
    print(f"Describing a decoded page, mean of {len(pages)}")
    report("ms", [1000 * total / len(pages) for total in seconds], 10)


def time_identifying(files, writers):
    is_query = np.arange(len(files)) % FOLDS == FOLDS - 1
    known, queries = np.array(files)[~is_query], np.array(files)[is_query]

    def theirs():
        windows = [
            [rival.describe_pixels(read(file)) for file in part] for part in (known, queries)
        ]
        return rival.score(windows[0], writers[~is_query], windows[1]).argmax(axis=1)

    def ours(options):
        model = WriterIdentifier("fragments", options=options, n_jobs=1)
        return lambda: model.fit(known, writers[~is_query]).predict(queries)

    seconds, answers = race(1, theirs, *map(ours, FORMS.values()))
    right = [int(np.sum(answer == writers[is_query])) for answer in answers]
    assert min(right) > len(queries) / (writers.max() + 1), "no better than chance"
    print(
        f"Fitting {len(known)} files and identifying {len(queries)}; right, in this order: {right}"
    )
    report("s", seconds, 3)


@click.command(help=__doc__)
@click.argument("folder", default=Path(os.environ.get("HWFAST_DATA", ""), "iam"))
@click.option("--only", type=click.Choice(["describe", "identify"]))
def main(folder, only):
    files, writers = four_pages_each(folder)
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        if only != "identify":
            time_describing(files[::FOLDS])
        if only != "describe":
            time_identifying(files, writers)


if __name__ == "__main__":
    main()
