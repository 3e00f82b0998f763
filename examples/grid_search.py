"""Chooses a method and its options by cross-validation.

python grid_search.py KNOWN     # KNOWN/<writer>/<scans>, at least two pages a writer
"""

import sys
from pathlib import Path

from sklearn.model_selection import GridSearchCV

import hwfast

GRID = [
    {"method": ["allograph"]},
    {"method": ["word-lvq"], "options__clusters": [2, 5]},
]


def search(known: Path) -> GridSearchCV:
    files = sorted(known.glob("*/*"))
    # Pages are decoded and cleaned once, however many fits there are.
    pages = [hwfast.read_page(file) for file in files]
    writers = [file.parent.name for file in files]
    return GridSearchCV(hwfast.WriterIdentifier(n_jobs=1), GRID, cv=2).fit(pages, writers)


if __name__ == "__main__":
    results = search(Path(sys.argv[1])).cv_results_
    for accuracy, parameters in zip(results["mean_test_score"], results["params"], strict=True):
        print(f"{accuracy:.3f}  {parameters}")
