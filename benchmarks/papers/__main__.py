"""Reruns the experiments of the three papers, and measures what each of our additions is worth.

Of each writer with four documents or more, the first four are used: three to train and one to test,
in four folds. With no folder they run on free text (iam) and on fixed text (ahawp) from the data.
"""

import argparse
import os
import time
from pathlib import Path

from benchmarks.papers.ablation import ablation
from benchmarks.papers.documents import Documents
from benchmarks.papers.experiments import EXPERIMENTS


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.papers", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="FOLDER/<writer>/<scans>")
    parser.add_argument("--data", type=Path, default=os.environ.get("HWFAST_DATA"))
    parser.add_argument("--hard", type=Path, default="build/hard-queries", help="made if missing")
    parser.add_argument(
        "--only", action="append", choices=[*EXPERIMENTS, "ablation"], help="may be repeated"
    )
    parser.add_argument(
        "--form",
        choices=["paper", "default"],
        default="paper",
        help="run the papers' experiments on the methods as published, or with hwfast's defaults",
    )
    parser.add_argument("--plots", type=Path, help="a folder for the papers' figures")
    arguments = parser.parse_args()
    chosen = arguments.only or [*EXPERIMENTS, *([] if arguments.folder else ["ablation"])]
    if arguments.data is None and (arguments.folder is None or "ablation" in chosen):
        parser.error("give a folder, or set HWFAST_DATA; the ablation needs the second")

    start = time.perf_counter()
    experiments = [EXPERIMENTS[name] for name in chosen if name in EXPERIMENTS]
    if not experiments:
        collections = {}
    elif arguments.folder:
        collections = {"": Documents.in_folder(arguments.folder)}
    else:
        collections = {
            "iam": Documents.in_folder(arguments.data / "iam"),
            "ahawp": Documents.of_ahawp(arguments.data / "ahawp"),
        }
    for name, documents in collections.items():
        plots = arguments.plots and arguments.plots / name
        if plots:
            plots.mkdir(parents=True, exist_ok=True)
        count, writers = len(documents.writers), documents.writers.max() + 1
        print(f"\n## {name or arguments.folder}: {count} documents by {writers} writers")
        for experiment in experiments:
            experiment(documents, arguments.form, plots)
    if "ablation" in chosen:
        ablation(arguments)
    print(f"\n{time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
