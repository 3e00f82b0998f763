"""What each addition to a published method is worth: the default, with that one taken back.

Whole pages and three enrolled a writer leave nothing to gain. So one page a writer is enrolled,
and the queries are hard. A query that is refused counts as wrong.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.labelled import Labelled, hard_queries
from benchmarks.papers.documents import describing_part
from benchmarks.papers.experiments import REPORTED, set_up
from benchmarks.papers.folds import Pages, print_table
from hwfast import Page
from hwfast.errors import BlankPageError
from hwfast.scans import read_scan

IAM_CONDITIONS = "one_line", "thick_pen", "half_resolution"
OTHER_FOLDERS = "arabic", "medieval"


def variants_of(name):
    default = set_up(name, "default")
    variants = {"default": default}
    for option, value in default.presets["paper"].items():
        needed = {"standard_pose": False} if option == "own_ink" else {}
        changes = needed | {option: value}
        variants[", ".join(f"{key}={one}" for key, one in changes.items())] = replace(
            default, **changes
        )
    return variants | {"as published": set_up(name, "paper")}


def describe(files, writers, methods):
    """Each file is read, cleaned and segmented once for all the methods."""
    found = defaultdict(lambda: ([], []))
    for file, writer in zip(files, writers, strict=True):
        page = Page(read_scan(file), otsu=True)
        for method in set(map(describing_part, methods)):
            try:
                found[method][0].append(method.describe(page))
            except BlankPageError:
                continue
            found[method][1].append(writer)
    return {method: Pages(*found[describing_part(method)]) for method in methods}


def identify(known, query_sets, methods):
    """For each method, its top-1 on each set. `known` and the sets are (files, writers)."""
    enrolled, models = describe(*known, methods), {}
    for method, pages in enrolled.items():
        models[method] = method.fit(pages.descriptions, np.arange(len(pages.writers)))
    rates = defaultdict(list)
    for files, writers in query_sets:
        for method, pages in describe(files, writers, methods).items():
            best = method.score(models[method], pages.descriptions).argmax(axis=1)
            right = np.array(enrolled[method].writers)[best] == pages.writers
            rates[method].append(100 * right.sum() / len(files))
    return rates


def first_and_other_pages(folder):
    scans = Labelled.of(folder)
    files, writers = np.array(scans.files), scans.writers
    is_first = np.append(True, writers[1:] != writers[:-1])
    return (files[is_first], writers[is_first]), (files[~is_first], writers[~is_first])


def protocols(arguments):
    """Yield the known pages and the sets of queries of each collection."""
    known, _ = first_and_other_pages(arguments.data / "iam")
    harder = (Labelled.of(hard_queries(arguments, condition)) for condition in IAM_CONDITIONS)
    yield known, [(one.files, one.writers) for one in harder]
    for name in OTHER_FOLDERS:
        known, queries = first_and_other_pages(arguments.data / name)
        yield known, [queries]


def ablation(arguments):
    for name in REPORTED:
        variants = variants_of(name)
        parts = [identify(*one, list(variants.values())) for one in protocols(arguments)]
        print_table(
            f"{name}: top-1 in percent with one page enrolled a writer",
            ["options", *IAM_CONDITIONS, *OTHER_FOLDERS],
            (
                [label, *(rate for part in parts for rate in part[method])]
                for label, method in variants.items()
            ),
        )
