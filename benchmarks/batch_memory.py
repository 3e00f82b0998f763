"""Measures the peak memory of `hwfast identify` on a batch, and on one ten times as large.

    python -m benchmarks.batch_memory [FOLDER] [--pages N] [--jobs N] [--book group4|pdf]

FOLDER holds <writer>/<images>; by default it is iam in HWFAST_DATA. Its pages are repeated. The
figure is the sum of each process's peak resident size, so shared memory counts more than once.
Linux only.
"""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil

from benchmarks import piles

MOST_GROWTH, MOST_MEGABYTES = 0.10, 700
BOOK_SOURCES = 20


def measure(batch, gallery, jobs):
    """The peak megabytes, the seconds and the number of pages answered."""
    command = [sys.executable, "-m", "hwfast", "identify", batch, "--gallery", gallery]
    command += ["--jobs", str(jobs), "--format", "jsonl"]
    most, start = 0, time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, stdin=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                family = [process, *process.children()]
                status = "".join(Path(f"/proc/{one.pid}/status").read_text() for one in family)
                most = max(most, sum(map(int, re.findall(r"VmHWM:\s*(\d+)", status))))
            time.sleep(0.1)
        assert process.returncode == 0
        output.seek(0)
        answered = sum(b'"candidates"' in line for line in output)
    return most * 1024 / 1e6, time.perf_counter() - start, answered


@click.command(help=__doc__)
@piles.folder_argument
@click.option("--pages", type=click.IntRange(min=10), default=20_000, show_default=True)
@click.option("--jobs", type=click.IntRange(min=1), default=2, show_default=True)
@click.option("--book", type=click.Choice(["group4", "pdf"]), help="Put all pages in one file.")
def main(folder, pages, jobs, book):
    peaks = []
    with tempfile.TemporaryDirectory() as scratch:
        gallery = Path(scratch, "known.db")
        files = [scan.file for scan in piles.enrol_first_pages(folder, gallery)]
        for count in (pages // 10, pages):
            if book:
                path = Path(scratch, f"{count}{piles.FORMS[book][0]}")
                batch = piles.bind(files[:BOOK_SOURCES], count, book, path)
            else:
                batch = piles.repeat(files, count, Path(scratch, str(count)))
            peak, seconds, answered = measure(batch, gallery, jobs)
            assert answered == count
            print(f"{count:7,} pages  {peak:6.1f} MB  {seconds:6.1f} s", flush=True)
            peaks.append(peak)
    growth = peaks[1] / peaks[0] - 1
    is_met = growth <= MOST_GROWTH and peaks[1] < MOST_MEGABYTES
    print(
        f"growth {growth:+.1%}; target {MOST_GROWTH:.0%} and under {MOST_MEGABYTES} MB "
        f"{'met' if is_met else 'MISSED'}"
    )


if __name__ == "__main__":
    main()
