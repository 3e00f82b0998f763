"""Top-1 on every real set, beside the rivals: `python -m benchmarks.accuracy`.

A refused page counts as an error. All writers are enrolled; "untuned" counts only the queries by
every second writer, on whom no descriptor was tuned.
"""

import argparse
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.hard_pages import CONDITIONS
from benchmarks.labelled import Labelled, add_folder_options, hard_queries, percent, pick
from benchmarks.rivals import hinge, sift
from hwfast.matching.embeddings import Block
from hwfast.methods import METHOD_NAMES, make_method
from hwfast.methods.allograph import Allograph

# Which files are enrolled, by name. The others are the queries.
AHAWP_ENROLLED = "abjadiyah", "azan", "fasayakfeekahum", "ghazaal", "qashtah"
CUTTINGS = {
    "and": lambda name: name[4] in "ab",
    "ahawp": lambda name: name.split("_")[1] in AHAWP_ENROLLED,
    "khatt": lambda name: "Para2" in name,
}
PAGES = "iam", "iam-forms", "arabic", "csafe", "wills", "medieval", "manuscripts", "notebooks"
FIRST_PAGES = "first_pages", *CONDITIONS
# How many of allograph's blocks have a say: texture, small window, large window, size and pen.
PARTS = {"small-window": 2, "both-windows": 3}


def ours(method):
    def score(known, writers, queries):
        return method.score(method.fit(known, writers), queries)

    return lambda pages: pages.describe(method), score


def part_of_allograph(count):
    class Part(Allograph):
        blocks = tuple(
            Block(b.size, b.weight * (i < count)) for i, b in enumerate(Allograph.blocks)
        )

    return ours(Part())


def rival(describe, score):
    return lambda pages: [describe(file) for file in pages.files], score


def hits(score, known, enrolled, asked, queries):
    """Each query's writer, and whether that writer is ranked first."""
    enrolled = [index for index in enrolled if known.descriptions[index] is not None]
    names, writers = np.unique(known.writers[enrolled], return_inverse=True)
    read = [index for index in queries if asked.descriptions[index] is not None]
    scores = score(pick(known.descriptions, enrolled), writers, pick(asked.descriptions, read))
    answers = dict(zip(read, names[scores.argmax(axis=1)], strict=True))
    return [(asked.writers[index], answers.get(index) == asked.writers[index]) for index in queries]


def by_name(score, pages, is_enrolled):
    enrolled = np.array([is_enrolled(name) for name in pages.names])
    queries = ~enrolled & np.isin(pages.writers, pages.writers[enrolled])
    return hits(score, pages, np.flatnonzero(enrolled), pages, np.flatnonzero(queries))


def in_turn(score, pages):
    """Each writer's first page is enrolled, then their second, and so on."""
    writers, counts = np.unique(pages.writers, return_counts=True)
    found = []
    for turn in range(counts.max()):
        # Writers who have run out of pages stay enrolled, but are not asked again.
        enrolled = [pages.pages_of([w], turn % n)[0] for w, n in zip(writers, counts, strict=True)]
        asked = np.flatnonzero(np.isin(pages.writers, writers[counts > turn]))
        found += hits(score, pages, enrolled, pages, np.setdiff1d(asked, enrolled))
    return found


def measure(describe, score, arguments):
    """For each set, the queries' hits, and which of them are by untuned writers."""

    @cache
    def read(folder):
        pages = Labelled.of(folder)
        pages.descriptions = describe(pages)
        return pages

    for name in arguments.sets:
        pages = read(arguments.data / ("iam" if name in FIRST_PAGES else name))
        writers = np.unique(pages.writers)
        if name in CUTTINGS:
            found = by_name(score, pages, CUTTINGS[name])
        elif name in FIRST_PAGES:
            enrolled = pages.pages_of(writers)
            asked = read(hard_queries(arguments, name)) if name in CONDITIONS else pages
            queries = np.flatnonzero(~np.isin(asked.names, pages.names[enrolled]))
            found = hits(score, pages, enrolled, asked, queries)
        else:
            found = in_turn(score, pages)
        owners, right = map(np.array, zip(*found, strict=True))
        yield name, right, np.isin(owners, writers[1::2])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_options(parser)
    parser.add_argument("contenders", nargs="*", default=["allograph", "contour", "sift"])
    parser.add_argument("--sift-cache", type=Path, default="build/sift")
    parser.add_argument("--sets", nargs="+", default=[*CUTTINGS, *PAGES, *FIRST_PAGES])
    arguments = parser.parse_args()
    contenders = {
        **{name: lambda name=name: ours(make_method(name)) for name in METHOD_NAMES},
        **{name: partial(part_of_allograph, count) for name, count in PARTS.items()},
        "hinge": lambda: rival(hinge.describe, hinge.score),
        "sift": lambda: rival(partial(sift.describe, cache=arguments.sift_cache), sift.score),
    }
    for contender in arguments.contenders:
        print(f"{contender}: top-1 in percent (95% interval), of all writers and of the untuned")
        errors = np.zeros(2, int)
        for name, right, untuned in measure(*contenders[contender](), arguments):
            shares = (f"{len(r):4} {percent(r.sum(), len(r)):18}" for r in (right, right[untuned]))
            print(f"  {name:16}", *shares, flush=True)
            if name not in FIRST_PAGES:
                errors += (~right).sum(), (~right[untuned]).sum()
        print("  errors over the real sets:", *errors)


if __name__ == "__main__":
    main()
