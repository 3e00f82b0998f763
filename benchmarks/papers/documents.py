"""Four documents by each writer, and their descriptions."""

from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from benchmarks.papers.folds import FOLDS, Pages, four_pages_each
from hwfast.batch import Failed, describe_pages
from hwfast.scans import read_scan

FIXED_TEXT_WRITERS = 30
WORDS, REPEATS, WORDS_A_LINE, MARGIN = 10, 5, 5, 60


def describing_part(method):
    """Methods for which this is equal give the same descriptions."""
    kept = {key: value for key, value in vars(method).items() if key not in method.fitting_options}
    return type(method)(**kept)


def sheet_of(words):
    """Paste cuttings of words in lines on white paper, as they are."""
    height, width = np.max([word.shape for word in words], axis=0) + MARGIN
    lines = -(-len(words) // WORDS_A_LINE)
    sheet = np.full((lines * height + MARGIN, WORDS_A_LINE * width + MARGIN), 255, np.uint8)
    for i, word in enumerate(words):
        top, left = np.multiply(divmod(i, WORDS_A_LINE), (height, width)) + MARGIN
        sheet[top : top + word.shape[0], left : left + word.shape[1]] = word
    return sheet


@dataclass
class Documents:
    sources: list
    writers: np.ndarray
    _described: dict = field(default_factory=dict)

    @classmethod
    def in_folder(cls, folder):
        return cls(*four_pages_each(folder))

    @classmethod
    def of_ahawp(cls, folder):
        """The first 30 writers who lack no cutting. A document is one repeat of the ten words."""
        writers = (sorted(writer.glob("*.png")) for writer in sorted(folder.iterdir()))
        complete = [files for files in writers if len(files) == WORDS * REPEATS]
        sheets = []
        for files in complete[:FIXED_TEXT_WRITERS]:
            by_word = [list(own) for _, own in groupby(files, lambda f: f.stem.split("_")[1])]
            for repeat in range(FOLDS):
                sheets.append(sheet_of([read_scan(own[repeat]).grey for own in by_word]))
        return cls(sheets, np.arange(len(sheets)) // FOLDS)

    def described(self, method):
        """The first page of each document, described once for all methods that do it alike."""
        method = describing_part(method)
        if method not in self._described:
            firsts = {}
            for outcome in describe_pages(self.sources, method):
                if isinstance(firsts.setdefault(outcome.source, outcome), Failed):
                    raise SystemExit(str(outcome.error))
            descriptions = [outcome.description for outcome in firsts.values()]
            self._described[method] = Pages(descriptions, self.writers)
        return self._described[method]

    def cross_validate(self, method):
        """The test accuracy of each fold."""
        return self.described(method).cross_validate(method)
