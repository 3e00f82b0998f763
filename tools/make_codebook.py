"""Makes the allograph method's codebook from synthetic pages: `python tools/make_codebook.py`.

For each window it holds the mean of the histograms, their whitened principal axes, and k-means
centres on those axes. Galleries hold descriptions that were made with it, so whoever changes it
must raise `Allograph.version`.
"""

import sys
import textwrap
from pathlib import Path

import numpy as np

from hwfast import Page
from hwfast._core.allograph import AXES, PARTS, ROOT_UNIT, WINDOWS, Outline
from hwfast.kernels import kmeans
from hwfast.matching.embeddings import unit
from hwfast.synthetic import write_page

CODEBOOK = Path(__file__).parents[1] / "src/cpp/handwriting/features/codebook.inc"
# None of the writers that the demo and the tests draw.
WRITERS, LINES, SHAPES_A_PAGE = range(10_000, 10_160), 3, 400
LARGEST_ENTRY = 999


def fit(histograms):
    """Tables of whole numbers. Panels negate a projection, so the axes are stored negated."""
    mean = np.rint(histograms.mean(axis=0))
    variances, vectors = np.linalg.eigh(np.cov(histograms.T))
    axes = (vectors / np.sqrt(np.maximum(variances, 1e-9))).T[::-1][:AXES]
    axes *= np.sign(axes[np.arange(AXES), np.abs(axes).argmax(axis=1)])[:, None]
    axes = np.rint(axes * LARGEST_ENTRY / np.abs(axes).max())
    centres, _ = kmeans(unit((histograms - mean) @ axes.T).astype(np.float32), PARTS, seed=0)
    return mean, -axes, np.rint(centres / ROOT_UNIT)


def make_codebook(writers=WRITERS):
    outlines = [Outline(Page(write_page(writer, 1, lines=LINES)).handwriting) for writer in writers]
    random = np.random.default_rng(0)
    for window in range(len(WINDOWS)):
        some = [random.permutation(one.histograms(window))[:SHAPES_A_PAGE] for one in outlines]
        yield fit(np.concatenate(some))


def as_text(codebook):
    def braces(table):
        return textwrap.fill("{" + ", ".join(map(str, table.astype(int).ravel())) + "},", 100)

    windows = ("{\n" + "\n".join(map(braces, tables)) + "\n},\n" for tables in codebook)
    return "// Written by tools/make_codebook.py, from synthetic pages alone.\n" + "".join(windows)


if __name__ == "__main__":
    Path(*sys.argv[1:] or [CODEBOOK]).write_text(as_text(make_codebook()))
