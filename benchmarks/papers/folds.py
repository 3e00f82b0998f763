"""The first paper's protocol, used for all three: four pages a writer, each tested in turn."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from hwfast.evaluation.protocols import Protocol
from hwfast.evaluation.scoring import rank_of
from hwfast.scans import label_scans

FOLDS = 4


def four_pages_each(folder):
    """The first four files of each writer who has that many, and their writers' numbers."""
    files = []
    for writer, scans in groupby(label_scans(folder), lambda scan: scan.writer):
        own = [scan.file for scan in scans]
        if writer is not None and len(own) >= FOLDS:
            files += own[:FOLDS]
    if len(files) < 2 * FOLDS:
        raise SystemExit(f"{folder} needs two <writer>/ folders with {FOLDS} scans or more in each")
    return files, np.arange(len(files)) // FOLDS


@dataclass
class Pages:
    descriptions: list
    writers: np.ndarray

    def folds(self):
        """Yield the training pages and the test pages of each fold."""
        for split in Protocol("k-fold", FOLDS).splits(self.writers):
            yield [
                Pages([self.descriptions[i] for i in part], self.writers[part]) for part in split
            ]

    def accuracy(self, method, model):
        """In percent."""
        scores = method.score(model, self.descriptions)
        return 100 * np.mean([rank == 1 for rank in map(rank_of, scores, self.writers)])

    def cross_validate(self, method):
        """The test accuracy of each fold."""
        return np.array(
            [
                test.accuracy(method, method.fit(training.descriptions, training.writers))
                for training, test in self.folds()
            ]
        )


def print_table(title, header, rows):
    """In Markdown, a row at a time, since each may take a while."""
    print(f"\n{title}\n")
    print("| " + " | ".join(map(str, header)) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
