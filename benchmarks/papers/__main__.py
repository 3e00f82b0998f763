"""Reruns the experiments of the three papers, and sets each published form beside the default.

Of each writer with four scans or more, the first four by name are used: three to train and one to
test, in four folds.
"""

import argparse
import os
import time
from pathlib import Path

from benchmarks.papers.experiments import EXPERIMENTS
from benchmarks.papers.folds import four_pages_each


def main():
    data = os.environ.get("HWFAST_DATA")
    parser = argparse.ArgumentParser("python -m benchmarks.papers", description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?" if data else None,
        default=data and Path(data, "iam"),
        help="FOLDER/<writer>/<scans>; by default $HWFAST_DATA/iam",
    )
    parser.add_argument("--only", action="append", choices=EXPERIMENTS, help="may be repeated")
    parser.add_argument(
        "--form",
        choices=["paper", "default"],
        default="paper",
        help="run the papers' experiments on the methods as published, or with hwfast's defaults",
    )
    parser.add_argument("--plots", type=Path, help="a folder for the papers' figures")
    arguments = parser.parse_args()
    if arguments.plots:
        arguments.plots.mkdir(parents=True, exist_ok=True)
    files, writers = four_pages_each(arguments.folder)
    print(f"{len(files)} pages by {writers.max() + 1} writers")
    for name in arguments.only or EXPERIMENTS:
        start = time.perf_counter()
        EXPERIMENTS[name](arguments.folder, arguments.form, arguments.plots)
        print(f"\n{name}: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
