"""Times `hwfast identify` on one core beside the OpenCV hinge rival.

    python -m benchmarks.identify [FOLDER...] [--rounds N]

Each FOLDER holds <writer>/<images>; a bare name is looked for in HWFAST_DATA. Each writer's first
page is enrolled beforehand. "From files" is each side's whole process, start-up included, on all
the folder's pages; "from pixels" starts at decoded grey arrays. The rival only computes its
histograms, while hwfast also cleans, scores and decides. Each time is the best of the rounds.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import cv2
from threadpoolctl import threadpool_limits

from benchmarks.rivals import hinge
from hwfast import Gallery

TARGETS_FROM_FILES = {"iam": 3, "iam-forms": 1.5, "csafe": 1.5, "wills": 1.5}
TARGETS_FROM_PIXELS = {"iam": 1.5}
PAGES_IN_MEMORY = 32


def race(rounds, *contestants):
    """Each contestant's best time and last result. They take turns, so drift hits them alike."""
    best = [float("inf")] * len(contestants)
    results = [None] * len(contestants)
    for _ in range(rounds):
        for index, contestant in enumerate(contestants):
            start = time.perf_counter()
            results[index] = contestant()
            best[index] = min(best[index], time.perf_counter() - start)
    return best, results


def run_module(*arguments):
    return subprocess.check_output([sys.executable, "-m", *arguments], text=True)


def time_files(files, folder, gallery, rounds):
    """The rival's seconds and hwfast's, and hwfast's best candidate for each file."""
    options = ["--gallery", gallery.path, "--jobs", "1", "--format", "jsonl"]
    seconds, (counted, lines) = race(
        rounds,
        lambda: run_module("benchmarks.rivals.hinge", folder),
        lambda: run_module("hwfast", "identify", *files, *options),
    )
    assert counted == f"{len(files)} pages\n"
    rows = [json.loads(line) for line in lines.splitlines()]
    assert len(rows) == len(files)
    return seconds, [row["candidates"][0]["writer"] for row in rows]


def time_pixels(files, gallery, rounds):
    def time_block(block):
        pages = [hinge.read(file) for file in block]
        seconds, (_, answers) = race(
            rounds,
            lambda: [hinge.describe_pixels(page) for page in pages],
            lambda: gallery.identify(pages, jobs=1),
        )
        assert len([answer.candidates for answer in answers]) == len(pages)
        return seconds

    starts = range(0, len(files), PAGES_IN_MEMORY)
    blocks = [time_block(files[start : start + PAGES_IN_MEMORY]) for start in starts]
    return [sum(side) for side in zip(*blocks, strict=True)]


def measure(folder, rounds):
    files = hinge.find_images(folder)
    if not files:
        raise click.UsageError(f"no images in {folder}")
    known = {file.parent.name: file for file in reversed(files)}
    with tempfile.TemporaryDirectory() as scratch, Gallery(Path(scratch, "known.db")) as gallery:
        gallery.enroll(list(known.values()), list(known), jobs=1)
        from_pixels = time_pixels(files, gallery, rounds)
        from_files, best = time_files(files, folder, gallery, rounds)

    right = {file for file, writer in zip(files, best, strict=True) if writer == file.parent.name}
    assert right >= set(known.values()), "an enrolled page was given to another writer"
    print(
        f"{folder.name}: {len(files)} pages; "
        f"first candidate right on {len(right) - len(known)} of the {len(files) - len(known)} "
        "that are not enrolled"
    )
    for start, seconds, targets in [
        ("files", from_files, TARGETS_FROM_FILES),
        ("pixels", from_pixels, TARGETS_FROM_PIXELS),
    ]:
        rival, ours = (1000 * total / len(files) for total in seconds)
        line = f"  from {start:6}  hinge {rival:6.1f} ms a page  hwfast {ours:6.1f}"
        line += f"  {rival / ours:5.2f}x"
        if target := targets.get(folder.name):
            line += f"  target {target}x {'met' if rival / ours >= target else 'MISSED'}"
        print(line, flush=True)


@click.command(help=__doc__)
@click.argument("folders", nargs=-1)
@click.option("--rounds", type=click.IntRange(min=1), default=3, show_default=True)
def main(folders, rounds):
    if hasattr(os, "sched_setaffinity"):  # child processes inherit it
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    cv2.setNumThreads(1)
    data = Path(os.environ.get("HWFAST_DATA", ""))
    with threadpool_limits(1):
        for folder in folders or TARGETS_FROM_FILES:
            measure(Path(folder) if Path(folder).is_dir() else data / folder, rounds)


if __name__ == "__main__":
    main()
