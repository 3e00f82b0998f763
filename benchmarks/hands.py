"""How often a second hand on a page is seen, and how often a page in one hand is split.

Each collection is judged with weights that were fitted on the other six.

    python -m benchmarks.hands [--data FOLDER] [--splices N]
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.linear_model import LogisticRegression

from benchmarks.spliced_pages import CHANGES, THIRDS, cases
from hwfast._core.pieces import PlacedShapes
from hwfast.decisions.hands import WEIGHTS, Pieces, Terms, best_split
from hwfast.page import read_page
from hwfast.page_hands import evidence_of_one_writer, find_hands

COLLECTIONS = "iam", "arabic", "csafe", "wills", "medieval", "manuscripts", "khatt"
SEEN = {
    "A third": THIRDS,
    "Every third line": ("interleaved",),
    "A half": ("half",),
    "Pasted": ("pasted",),
    "Three hands": ("three hands",),
}
SPLIT = {"One hand split": ("one hand",), "With a change of size or pen": tuple(CHANGES)}
# What splitting a real page costs in the fit, beside missing a hand or splitting a changed page.
FALSE_SPLIT_COST = 3


def terms_of(case):
    """Those of the page's best split, or None."""
    page = case.page
    pieces = Pieces(*PlacedShapes(page.handwriting).by_line(page.layout))
    split = best_split(pieces, np.ones(len(page.lines), bool))
    return split and split.with_evidence(evidence_of_one_writer(page, *split.parts))


def samples(collection):
    """Rows of terms, then whether there are two hands, then a weight for the fit."""
    rows = []
    two = [kind for kinds in SEEN.values() for kind in kinds]
    for kinds, cost in zip([two, *SPLIT.values()], [1, FALSE_SPLIT_COST, 1], strict=True):
        chosen = [case for case in collection if case.kind in kinds]
        weight = 100 * cost / max(len(chosen), 50)
        rows += [(*terms, kinds is two, weight) for terms in filter(None, map(terms_of, chosen))]
    return np.array(rows)


def fit(tables):
    rows = np.vstack(tables)
    model = LogisticRegression(C=10, max_iter=1000).fit(rows[:, 1:-2], rows[:, -2], rows[:, -1])
    return Terms(*np.round([*model.intercept_, *model.coef_[0]], 2).tolist())


def judge(case, weights):
    """How many hands were found, and the share of the lines that were rightly given."""
    hands = find_hands(case.page, weights) or [np.ones(len(case.hands), bool)]
    shared = np.array([np.bincount(case.hands[lines], minlength=3) for lines in hands])
    return len(hands), shared[linear_sum_assignment(-shared)].sum() / len(case.hands)


def row(name, collection, weights):
    cells = [name]
    for kinds in SEEN.values():
        found, right = np.array([judge(c, weights) for c in collection if c.kind in kinds]).T
        seen = found >= (3 if kinds == ("three hands",) else 2)
        cells.append(f"{seen.mean():.0%} / {right[seen].sum() / max(seen.sum(), 1):.0%}")
    for kinds in SPLIT.values():
        split = [judge(case, weights)[0] > 1 for case in collection if case.kind in kinds]
        cells.append(f"{np.mean(split):.1%} of {len(split)}")
    return f"| {' | '.join(cells)} |"


def print_rows(data, splices=20):
    """A row for each collection: pages seen / their lines rightly given, then false splits."""
    print_table({name: list(cases(data / name, splices)) for name in COLLECTIONS})


def print_table(collections):
    tables = {name: samples(collection) for name, collection in collections.items()}
    print(f"| Collection | {' | '.join([*SEEN, *SPLIT])} |")
    print("|---" * (1 + len(SEEN) + len(SPLIT)) + "|")
    for name, collection in collections.items():
        weights = fit([table for other, table in tables.items() if other != name])
        print(row(name, collection, weights), flush=True)
    print(f"\nFitted on all: {fit(list(tables.values()))}\nIn use:        {WEIGHTS}")


def print_times(data):
    for name in COLLECTIONS:
        files = sorted((data / name).glob("*/*"))
        times = []
        for page in map(read_page, files[:: 1 + len(files) // 250]):
            start = time.perf_counter()
            find_hands(page)
            times.append(1e3 * (time.perf_counter() - start))
        print(f"{name}: median {np.median(times):.2f} ms, mean {np.mean(times):.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    data = os.environ.get("HWFAST_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data)
    parser.add_argument("--splices", type=int, default=20, help="of each kind, in each collection")
    parser.add_argument("--time", action="store_true", help="only time the search on real pages")
    arguments = parser.parse_args()
    if arguments.time:
        print_times(arguments.data)
    else:
        print_rows(arguments.data, arguments.splices)


if __name__ == "__main__":
    main()
