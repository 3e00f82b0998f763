"""The learning kernels beside their rivals. Windows come from real pages if there are any."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.rivals import learning as rivals
from hwfast import Page, kernels, read_page
from hwfast.methods.fragments import Fragments
from hwfast.scans import find_scans
from hwfast.synthetic import write_page

ITERATIONS = 20


@cache
def windows(folder):
    """6,900 windows of 30 x 30."""
    if folder:
        pages = map(read_page, find_scans(folder))
    else:
        pages = (Page(write_page(writer, 1)) for writer in range(1, 100))
    packed = []
    for page in pages:
        packed.extend(Fragments().describe(page))
        if len(packed) >= 6900:
            break
    pixels = np.unpackbits(np.resize(packed, (6900, 113)), axis=1, count=900, bitorder="little")
    return pixels.astype(bool).reshape(-1, 30, 30)


@pytest.fixture
def patches(request):
    data = os.environ.get("HWFAST_DATA")
    folder = request.config.getoption("--scans") or (data and Path(data, "iam"))
    noise = np.random.default_rng(0).random((6900, 30, 30)) < 0.5
    return {"windows": windows(folder), "noise": noise}


def word_table(count, writers):
    """Rows of 76 features that lean a little towards their writer's mean."""
    random = np.random.default_rng(count)
    labels = random.integers(0, writers, count)
    means = np.random.default_rng(0).normal(0, 0.4, (writers, 76))
    return (means[labels] + random.normal(size=(count, 76))).astype(np.float32), labels


@pytest.mark.parametrize("contender", ["hwfast", "Numba"])
@pytest.mark.parametrize(("count", "prototypes", "target"), [(6000, 1400, 3), (200, 30, 1)])
def test_lvq_epoch(race, contender, count, prototypes, target):
    (samples, labels), (start, owners) = word_table(count, 28), word_table(prototypes, 28)

    def run(epoch):
        moved = start.copy()
        epoch(samples, labels, moved, owners, learning_rate=0.01)
        return moved

    epoch = kernels.lvq_epoch if contender == "hwfast" else rivals.lvq_epoch_numba
    case = f"{count:,} x 76 on {prototypes:,}"
    moved = race(
        kernel="lvq_epoch", case=case, contender=contender, call=lambda: run(epoch), target=target
    )
    # Single precision may settle a near tie the other way.
    assert np.isclose(moved, run(rivals.lvq_epoch_numba), atol=1e-4).all(axis=1).mean() > 0.99


@pytest.mark.parametrize("contender", ["hwfast", "scikit-learn lloyd", "scikit-learn elkan"])
@pytest.mark.parametrize(
    ("case", "target"),
    [("3,000 x 900 windows", 2), ("300 x 76", 2), ("3,000 x 900 noise", 1), ("50,000 x 2", 1)],
)
def test_kmeans(race, patches, contender, case, target):
    if "900" in case:
        samples = patches[case.split()[-1]][:3000].reshape(3000, 900).astype(np.float32)
    elif "76" in case:
        samples, _ = word_table(300, 1)
    else:
        samples = np.random.default_rng(0).normal(size=(50_000, 2)).astype(np.float32)
    start = np.random.default_rng(0).choice(samples, 50, replace=False)

    def run(contender):
        if contender == "hwfast":
            return kernels.kmeans(samples, 50, start=start, max_iterations=ITERATIONS)
        return rivals.kmeans_sklearn(samples, start, ITERATIONS, contender.split()[-1])

    def error(centres, assignment):
        return np.square(samples - centres[assignment], dtype=np.float64).sum()

    found = race(
        kernel="kmeans", case=case, contender=contender, call=lambda: run(contender), target=target
    )
    # Ties between binary windows go different ways, and so do the paths after them.
    assert error(*found) == pytest.approx(error(*run("scikit-learn lloyd")), rel=0.01)


@pytest.mark.parametrize("contender", ["hwfast", "BLAS", "SimSIMD"])
@pytest.mark.parametrize(("kind", "target"), [("windows", 4), ("noise", 1)])
def test_binary_correlation(race, patches, contender, kind, target):
    a, b = np.split(patches[kind], [3000])
    correlate = {
        "hwfast": kernels.binary_correlation,
        "BLAS": rivals.correlation_blas,
        "SimSIMD": rivals.correlation_simsimd,
    }[contender]
    matrix = race(
        kernel="binary_correlation",
        case=f"3,000 x 3,900 {kind}",
        contender=contender,
        call=lambda: correlate(a, b),
        target=target,
    )
    assert_allclose(matrix[::30], rivals.correlation_blas(a[::30], b), atol=1e-4)


@pytest.mark.parametrize("contender", ["hwfast", "faiss"])
@pytest.mark.parametrize(("kind", "target"), [("windows", 3), ("noise", 1)])
def test_best_correlation(race, patches, contender, kind, target):
    a, b = np.split(patches[kind], [3000])
    search = kernels.best_correlation if contender == "hwfast" else rivals.nearest_faiss
    scores, _ = race(
        kernel="best_correlation",
        case=f"3,000 x 3,900 {kind}",
        contender=contender,
        call=lambda: search(a, b),
        target=target,
    )
    if contender == "hwfast":
        wanted = rivals.correlation_blas(a[::300], b).max(axis=1)
    else:
        wanted = [(one != b).sum(axis=(1, 2)).min() for one in a[::300]]
    assert_allclose(scores[::300], wanted, atol=1e-4)
