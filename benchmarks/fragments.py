"""Times the fragments method on one core beside the same steps on OpenCV and the scikits.

    python -m benchmarks.fragments [FOLDER] [--only describe|identify]

FOLDER holds <writer>/<scans>, and is $HWFAST_DATA/iam by default. Of each writer with four scans
or more, three are fitted and the fourth is identified.
"""

import numpy as np

from benchmarks.identify import race
from benchmarks.method_races import run_races
from benchmarks.papers.folds import FOLDS
from benchmarks.rivals import fragments as rival
from benchmarks.rivals.hinge import read
from hwfast import Page, WriterIdentifier
from hwfast.methods.fragments import Fragments

FORMS = {"default": {}, "as published": Fragments.presets["paper"]}


def report(form, unit, seconds, target, note=""):
    theirs, ours = seconds
    verdict = "met" if theirs / ours >= target else "MISSED"
    print(
        f"  {form:13} rival {theirs:6.2f} {unit}  hwfast {ours:5.2f} {unit}  "
        f"{theirs / ours:5.1f}x  target {target}x {verdict}{note}",
        flush=True,
    )


def time_describing(pages, form):
    method = Fragments(**FORMS[form])
    seconds, (_, descriptions) = race(
        2,
        lambda: [rival.describe_pixels(page, method.standard_pose) for page in pages],
        lambda: [method.describe(Page(page, otsu=method.needs_otsu)) for page in pages],
    )
    ink = method._ink(Page(pages[0], otsu=method.needs_otsu))
    theirs = rival.cut_windows(np.asarray(ink).view(np.uint8), method.window)
    theirs = np.packbits(theirs, axis=1, bitorder="little")
    assert set(map(bytes, descriptions[0])) <= set(map(bytes, theirs))
    report(form, "ms", [1000 * total / len(pages) for total in seconds], 10)


def time_identifying(files, writers, form):
    is_query = np.arange(len(files)) % FOLDS == FOLDS - 1
    known, queries = np.array(files)[~is_query], np.array(files)[is_query]
    model = WriterIdentifier("fragments", options=FORMS[form], n_jobs=1)
    pose = Fragments(**FORMS[form]).standard_pose

    def theirs():
        windows = [
            [rival.describe_pixels(read(one), pose) for one in part] for part in (known, queries)
        ]
        return rival.score(windows[0], writers[~is_query], windows[1]).argmax(axis=1)

    seconds, answers = race(
        1, theirs, lambda: model.fit(known, writers[~is_query]).predict(queries)
    )
    right = [np.sum(answer == writers[is_query]) for answer in answers]
    assert min(right) > 1, "no better than chance"
    report(form, "s", seconds, 3, f"  right: {right[0]} and {right[1]} of {len(queries)}")


def describe(files):
    pages = [read(file) for file in files[::FOLDS]]
    print(f"Describing a decoded page, mean of {len(pages)}")
    for form in FORMS:
        time_describing(pages, form)


def identify(files, writers):
    print(f"Fitting and identifying, from {len(files)} files")
    for form in FORMS:
        time_identifying(files, writers, form)


if __name__ == "__main__":
    run_races(__doc__, describe=describe, identify=identify)
