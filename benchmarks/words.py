"""Times the word methods on one core beside the same steps on OpenCV, scikit-image and NumPy.

    python -m benchmarks.words [FOLDER] [--only describe|identify]

FOLDER holds <writer>/<scans>, and is $HWFAST_DATA/iam by default. Of each writer with four scans
or more, three are fitted and the fourth is identified.
"""

from functools import partial

import numpy as np

from benchmarks.cleaning import opencv_clean
from benchmarks.identify import race
from benchmarks.method_races import run_races
from benchmarks.papers.folds import FOLDS
from benchmarks.rivals import words as rival
from benchmarks.rivals.hinge import read
from hwfast import Page, WriterIdentifier
from hwfast.methods import make_method

# hwfast always cleans, so the first does the same steps.
CLEANERS = {"rival": opencv_clean, "rival, no cleaning": rival.threshold}


def report(unit, times, target):
    ours, *theirs = times
    print(f"  {'hwfast':20}{ours:8.2f} {unit}")
    for name, time in zip(CLEANERS, theirs, strict=True):
        verdict = f"{target}x {'met' if time >= target * ours else 'MISSED'}"
        print(f"  {name:20}{time:8.2f} {unit}  {time / ours:5.1f}x  {verdict}", flush=True)


def time_describing(name, files):
    pages, method = [read(file) for file in files], make_method(name)

    def theirs(clean):
        return [rival.describe(clean(page), name) for page in pages]

    seconds, tables = race(
        2,
        lambda: [method.describe(Page(page)) for page in pages],
        *(partial(theirs, clean) for clean in CLEANERS.values()),
    )
    (words, columns), *others = (np.concatenate(table).shape for table in tables)
    assert all(abs(n - words) < words / 4 and width == columns for n, width in others)
    print(f"{name}: describing a decoded page, mean of {len(pages)}")
    report("ms", [1000 * total / len(pages) for total in seconds], 10)


def time_identifying(files, writers):
    is_query = np.arange(len(files)) % FOLDS == FOLDS - 1
    known, queries = np.array(files)[~is_query], np.array(files)[is_query]

    def theirs(clean, known=known, queries=queries):
        first, second = (
            [rival.describe(clean(read(file)), "word-lvq") for file in part]
            for part in (known, queries)
        )
        return rival.identify(first, writers[~is_query][: len(known)], second)

    theirs(rival.threshold, known[:4], queries[:1])  # Numba compiles outside the timing.
    model = WriterIdentifier("word-lvq", n_jobs=1)
    seconds, answers = race(
        1,
        lambda: model.fit(known, writers[~is_query]).predict(queries),
        *(partial(theirs, clean) for clean in CLEANERS.values()),
    )
    right = [int(np.sum(answer == writers[is_query])) for answer in answers]
    assert min(right) > len(queries) / 2
    print(f"word-lvq: fitting {len(known)} files and identifying {len(queries)}; right: {right}")
    report("s", seconds, 3)


def time_both(files):
    for name in "word-lvq", "word-geometry":
        time_describing(name, files[::FOLDS])


if __name__ == "__main__":
    run_races(__doc__, describe=time_both, identify=time_identifying)
