"""The labelled folders of HWFAST_DATA, and their harder copies, for the accuracy benchmarks."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from benchmarks.hard_pages import hard_folder
from hwfast.batch import describe_pages
from hwfast.results import Described
from hwfast.scans import find_scans


def add_folder_options(parser):
    data = os.environ.get("HWFAST_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data)
    parser.add_argument(
        "--hard",
        type=Path,
        default="build/hard-queries",
        help="where the harder copies of iam are kept; made if missing",
    )


def hard_queries(arguments, condition):
    return hard_folder(arguments.data / "iam", condition, arguments.hard)


@dataclass
class Labelled:
    """The scans of a folder with a subfolder for each writer, or else one writer for each scan."""

    files: list
    writers: np.ndarray
    names: np.ndarray

    @classmethod
    def of(cls, folder):
        files = [Path(file) for file in find_scans([folder])]
        writers = [file.stem if file.parent == folder else file.parent.name for file in files]
        return cls(files, np.array(writers), np.array([file.name for file in files]))

    def describe(self, method):
        """One description for each file, or None where the page was refused."""
        outcomes = describe_pages(self.files, method)
        return [page.description if isinstance(page, Described) else None for page in outcomes]

    def pages_of(self, writers, turn=0):
        """Each of these writers' first page, or second, and so on; none for a writer with fewer."""
        pages = (np.flatnonzero(self.writers == writer) for writer in writers)
        return np.array([own[turn] for own in pages if turn < len(own)])


def pick(items, indices):
    return [items[index] for index in indices]


def percent(hits, count):
    """A share with its 95% Wilson interval."""
    low, high = binomtest(int(hits), int(count)).proportion_ci(method="wilson")
    return f"{100 * hits / count:.1f} ({100 * low:.1f}-{100 * high:.1f})"
