"""How soon the command line starts, beside importing NumPy: python -m benchmarks.startup"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hwfast import Gallery
from hwfast.synthetic import write_collection

ROUNDS = 9


def seconds(arguments, expected):
    started = time.perf_counter()
    result = subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, text=True
    )
    assert expected in result.stdout
    return time.perf_counter() - started


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "writers.db")
        with Gallery(path) as gallery:
            gallery.enroll(*write_collection(Path(folder, "known"), 12, 1))
        (query,), (writer,) = write_collection(Path(folder, "unknown"), 1, [2])
        runs = {
            "import numpy": (["-c", "import numpy"], ""),
            "hwfast --help": (["-m", "hwfast", "--help"], "Usage"),
            "hwfast identify, one page": (["-m", "hwfast", "identify", query, "-g", path], writer),
        }
        rounds = [[seconds(*run) for run in runs.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for name, taken in zip(runs, best, strict=True):
        print(f"{name:26} {1000 * taken:5.0f} ms  {taken / best[0]:.2f}x")


if __name__ == "__main__":
    main()
