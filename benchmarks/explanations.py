"""What explanations cost, how much of a score they map, and how often a measure is in range.

Of each of a set's first writers, the last scan is the query and the others are enrolled.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import hwfast
from benchmarks.labelled import Labelled, add_folder_options

WRITERS, QUERIES = 24, 12


def measure(folder, scratch):
    scans = Labelled.of(folder)
    names = list(dict.fromkeys(scans.writers.tolist()))[:WRITERS]
    files = {
        name: [scans.files[i] for i in np.flatnonzero(scans.writers == name)] for name in names
    }
    files = {name: own for name, own in files.items() if len(own) > 1}
    names = list(files)
    with hwfast.Gallery(scratch / "gallery.db") as gallery:
        known = [(file, name) for name in names for file in files[name][:-1]]
        gallery.enroll(*zip(*known, strict=True))
        checks = gallery.check_claims([files[name][-1] for name in names], names)
        checks = [one for one in checks if not isinstance(one, hwfast.Failed)][:QUERIES]
        gallery.distributions()  # fitted once a report, whatever its length

        start = time.perf_counter()
        own = [hwfast.explain(check, gallery) for check in checks]
        explained = time.perf_counter()
        hwfast.write_report(report := scratch / "report.html", checks, gallery=gallery)
        written = time.perf_counter()
        others = [hwfast.explain(c, gallery, names[names.index(c.claimed) - 1]) for c in checks]

    def within(whys):
        found = [one.is_within for why in whys for one in why.measures]
        return f"{found.count(True) / (len(found) - found.count(None)):.0%}"

    mapped = np.median([why.shares.values.sum() / why.shares.score for why in own])
    return [
        f"{(explained - start) / len(checks):.2f} s",
        f"{(written - explained) / len(checks):.2f} s",
        f"{report.stat().st_size / len(checks) / 1e6:.2f} MB",
        f"{mapped:.0%}",
        within(own),
        within(others),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["iam", "wills", "medieval", "khatt", "and"])
    add_folder_options(parser)
    arguments = parser.parse_args()
    print("| Set | `explain` | A sheet | Its size | Mapped | Within own range | Within another's |")
    for name in arguments.sets:
        with TemporaryDirectory() as scratch:
            print(f"| {name} | {' | '.join(measure(arguments.data / name, Path(scratch)))} |")


if __name__ == "__main__":
    main()
