"""Top-1 with one enrolled page a writer, beside the rivals: `python -m benchmarks.accuracy`.

A refused page counts as an error. "Odd" are the writers on whom no descriptor was tuned.
"""

import argparse
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.hard_pages import CONDITIONS
from benchmarks.labelled import (
    Labelled,
    add_folder_options,
    hard_queries,
    percent,
    pick,
)
from benchmarks.rivals import hinge, sift
from hwfast.methods import METHOD_NAMES, make_method

SETS = "iam", "arabic", "csafe"
UNTUNED_SETS = "iam-forms", "wills"


def ours(name):
    method = make_method(name)

    def score(known, writers, queries):
        return method.score(method.fit(known, writers), queries)

    return lambda pages: pages.describe(method), score


def rival(describe, score):
    return lambda pages: [describe(file) for file in pages.files], score


def hits(score, known, descriptions, enrolled, query_sets):
    """For each set, whether each page that is not enrolled gets its writer first, and by whom."""
    asked = [
        (name, writer, description)
        for name, (pages, described) in query_sets.items()
        for writer, file, description in zip(pages.writers, pages.names, described, strict=True)
        if (writer, file) not in zip(known.writers[enrolled], known.names[enrolled], strict=True)
    ]
    queries = [description for *_, description in asked if description is not None]
    scores = score(pick(descriptions, enrolled), np.arange(len(enrolled)), queries)
    answers = iter(known.writers[enrolled][scores.argmax(axis=1)])
    found = {name: [] for name in query_sets}
    for name, writer, description in asked:
        found[name].append((description is not None and next(answers) == writer, writer))
    return found


def in_turn(score, pages, descriptions):
    """Hits with each writer's first page enrolled, then their second, and so on."""
    writers, counts = np.unique(pages.writers, return_counts=True)
    turns = []
    for turn in range(counts.max()):
        # Writers who have run out of pages stay enrolled, but are not asked again.
        enrolled = [pages.pages_of([w], turn % n)[0] for w, n in zip(writers, counts, strict=True)]
        found = hits(score, pages, descriptions, enrolled, {"": (pages, descriptions)})
        turns += [one for one in found[""] if one[1] in writers[counts > turn]]
    return turns


def measure(contender, arguments, pooled):
    describe, score = contender
    rows = {}
    for name in SETS + (UNTUNED_SETS if pooled else ()):
        pages = Labelled.of(arguments.data / name)
        descriptions = describe(pages)
        query_sets = {name: (pages, descriptions)}
        for condition in arguments.conditions if name == "iam" else ():
            harder = Labelled.of(hard_queries(arguments, condition))
            query_sets[condition] = harder, describe(harder)
        writers = np.unique(pages.writers)
        rows |= hits(score, pages, descriptions, pages.pages_of(writers), query_sets)
        if pooled and name in ("iam", "arabic"):
            turns = rows[f"{name}, each page enrolled in turn"] = in_turn(
                score, pages, descriptions
            )
            rows[f"{name}, odd writers of those"] = [
                one for one in turns if one[1] in writers[1::2]
            ]
    return {name: [hit for hit, _ in found] for name, found in rows.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_options(parser)
    parser.add_argument("contenders", nargs="*", default=["contour", "hinge", "sift"])
    parser.add_argument("--sift-cache", type=Path, default="build/sift")
    parser.add_argument("--conditions", nargs="*", choices=CONDITIONS, default=[*CONDITIONS])
    parser.add_argument("--in-turn", nargs="+", help="only these sets, each page enrolled in turn")
    arguments = parser.parse_args()
    contenders = {name: partial(ours, name) for name in METHOD_NAMES} | {
        "hinge": lambda: rival(hinge.describe, hinge.score),
        "sift": lambda: rival(partial(sift.describe, cache=arguments.sift_cache), sift.score),
    }
    for name, folder in product(arguments.contenders, arguments.in_turn or ()):
        (describe, score), pages = contenders[name](), Labelled.of(arguments.data / folder)
        found = [hit for hit, _ in in_turn(score, pages, describe(pages))]
        print(
            f"{name}, {folder}: {len(found)} queries  {percent(sum(found), len(found))}", flush=True
        )
    for name in () if arguments.in_turn else arguments.contenders:
        rows = measure(contenders[name](), arguments, pooled=name == "contour")
        print(f"\n{name}: top-1 in percent (95% interval)")
        for row, found in rows.items():
            print(f"  {row:36} {len(found):4} queries  {percent(sum(found), len(found))}")
        counted = *SETS, *arguments.conditions
        print("  errors in all:", sum(rows[row].count(False) for row in counted))


if __name__ == "__main__":
    main()
