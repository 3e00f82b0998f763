"""The command line that the methods' speed benchmarks share."""

import os
from pathlib import Path

import click
import cv2
from threadpoolctl import threadpool_limits

from benchmarks.papers.folds import four_pages_each


def run_races(description, *, describe, identify):
    """Call describe(files) and identify(files, writers) on one thread."""

    @click.command(help=description)
    @click.argument("folder", default=Path(os.environ.get("HWFAST_DATA", ""), "iam"))
    @click.option("--only", type=click.Choice(["describe", "identify"]))
    def main(folder, only):
        files, writers = four_pages_each(folder)
        cv2.setNumThreads(1)
        with threadpool_limits(1):
            if only != "identify":
                describe(files)
            if only != "describe":
                identify(files, writers)

    main()
