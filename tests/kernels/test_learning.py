import doctest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hwfast import Bitmap, _core
from hwfast.kernels import learning
from hwfast.kernels.learning import (
    best_correlation,
    binary_correlation,
    kmeans,
    lvq_epoch,
    nearest_prototypes,
)
from tests.reference import learning as twin

# Each of these strains the 16-bit screen in its own way.
SPREADS = {
    "normal": lambda random, shape: random.normal(size=shape),
    "ties": lambda random, shape: random.integers(0, 2, shape),
    "near ties": lambda random, shape: random.integers(0, 2, shape) + random.random(shape) / 1e4,
    "constant": lambda random, shape: np.full(shape, 7),
    "outliers": lambda random, shape: random.standard_cauchy(shape) ** 3,
    "offset": lambda random, shape: 1e6 + random.normal(size=shape),
    "uneven": lambda random, shape: random.normal(size=shape) * np.logspace(-4, 4, shape[1]),
    "huge": lambda random, shape: random.normal(size=shape) * 1e24,
    "tiny": lambda random, shape: random.normal(size=shape) * 1e-41,
}
randoms = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def tables(draw):
    """Samples, and prototypes of the same kind."""
    width = draw(st.sampled_from([1, 2, 3, 7, 15, 16, 17, 33, 76, 131]))
    samples, prototypes = draw(st.integers(1, 40)), draw(st.sampled_from([1, 2, 5, 16, 17, 70]))
    spread = SPREADS[draw(st.sampled_from(list(SPREADS)))]
    rows = spread(draw(randoms), (samples + prototypes, width)).astype(np.float32)
    return rows[:samples], rows[samples:]


@st.composite
def stacks(draw):
    shape = draw(st.sampled_from([(1, 1), (1, 3), (7, 9), (8, 8), (5, 13), (16, 16), (30, 30)]))
    random = draw(randoms)
    counts = draw(st.sampled_from([(0, 3), (1, 1), (5, 9), (2, 127), (2, 129), (129, 2), (1, 257)]))
    densities = [0, 0.02, 0.2, 0.5, 0.98, 1]
    return [random.random((n, *shape)) < random.choice(densities, (n, 1, 1)) for n in counts]


def test_docstring_examples():
    result = doctest.testmod(learning)
    assert result.attempted
    assert not result.failed


@given(tables())
def test_nearest_prototypes_equal_the_twin(simd_level, table):
    for found, wanted in zip(
        nearest_prototypes(*table), twin.nearest_prototypes(*table), strict=True
    ):
        assert_array_equal(found, wanted)


def test_samples_far_from_all_prototypes_find_the_nearest(simd_level):
    random = np.random.default_rng(0)
    prototypes = random.normal(size=(200, 5)).astype(np.float32)
    samples = (random.normal(size=(300, 5)) * np.logspace(0, 5, 300)[:, None]).astype(np.float32)
    wanted, _ = twin.nearest_prototypes(samples, prototypes)
    assert_array_equal(nearest_prototypes(samples, prototypes)[0], wanted)


@given(tables(), randoms, st.sampled_from([(0, 0), (0.01, 0.01), (0.5, 0.5), (0.9, 0), (1, 0.1)]))
def test_lvq_equals_the_twin(simd_level, table, random, rates):
    samples, start = table
    labels, own = random.integers(0, 3, len(samples)), random.integers(0, 3, len(start))
    found, wanted = start.copy(), start.copy()
    lvq_epoch(samples, labels, found, own, learning_rate=rates[0], final_rate=rates[1])
    twin.lvq_epoch(samples, labels, wanted, own, *rates)
    assert_array_equal(found, wanted)


def test_lvq_gives_a_tie_to_the_first_prototype(simd_level):
    prototypes = np.array([[2], [-2], [2]], np.float32)
    lvq_epoch([[0]], [0], prototypes, [0, 0, 0], learning_rate=0.5)
    assert prototypes.ravel().tolist() == [1, -2, 2]


def test_lvq_changes_strided_prototypes_in_place_and_nothing_else():
    samples = np.random.default_rng(0).normal(size=(30, 6)).astype(np.float32)
    labels = np.arange(30) % 2
    wanted = samples[:4].copy()
    twin.lvq_epoch(samples, labels, wanted, labels[:4], 0.1, 0.1)
    owner = np.zeros((6, 8), np.float32)
    view = owner.T[::-2]
    view[:] = samples[:4]
    samples.flags.writeable = False
    lvq_epoch(np.asfortranarray(samples), labels, view, labels[:4], learning_rate=0.1)
    assert_array_equal(view, wanted)
    assert not owner.T[::2].any()


def test_lvq_with_no_samples_or_a_runaway_prototype_changes_nothing():
    prototypes = np.ones((1, 1), np.float32)
    lvq_epoch(np.empty((0, 1)), [], prototypes, [1], learning_rate=1)
    with pytest.raises(ValueError, match="lower the learning_rate"):
        lvq_epoch(np.zeros((200, 1)), [0] * 200, prototypes, [1], learning_rate=1)
    assert prototypes.item() == 1


@given(tables(), st.sampled_from([0, 1, 3, 50]))
def test_kmeans_equals_the_twin(simd_level, table, iterations):
    samples, start = np.concatenate(table), table[0][:20] * np.float32(1.5)
    found = kmeans(samples, len(start), start=start, max_iterations=iterations)
    for part, wanted in zip(found, twin.kmeans(samples, start, iterations), strict=True):
        assert_array_equal(part, wanted)


@given(tables(), st.integers(0, 2**64 - 1))
def test_seeded_kmeans_fills_its_clusters_alike_at_every_level(simd_level, table, seed):
    samples, k = np.concatenate(table), len(table[1])
    centres, assignment = kmeans(samples, k, seed=seed)
    assert len(set(assignment)) == min(k, len(np.unique(samples, axis=0)))
    assert_array_equal(assignment, twin.nearest_prototypes(samples, centres)[0])
    _core.set_simd_level("baseline")
    try:
        assert_array_equal(kmeans(samples, k, seed=seed)[0], centres)
    finally:
        _core.set_simd_level(simd_level)


@pytest.mark.parametrize("seed", range(5))
def test_kmeans_finds_every_blob(seed):
    random = np.random.default_rng(seed)
    blobs = np.repeat(np.arange(20), random.integers(5, 60, 20))
    samples = random.normal(size=(20, 8))[blobs] * 30 + random.normal(size=(len(blobs), 8))
    _, assignment = kmeans(samples, 20, seed=seed)
    assert len(set(zip(blobs, assignment, strict=True))) == 20


def test_kmeans_agrees_with_scikit_learn():
    from sklearn.cluster import KMeans

    samples = np.random.default_rng(0).normal(size=(400, 20)).astype(np.float32)
    theirs = KMeans(12, init=samples[:12], n_init=1, tol=0).fit(samples)
    centres, assignment = kmeans(samples, 12, start=samples[:12])
    assert_array_equal(assignment, theirs.labels_)
    assert_allclose(centres, theirs.cluster_centers_, atol=1e-5)


@given(stacks())
def test_correlations_equal_the_twin(simd_level, pair):
    matrix = binary_correlation(*pair)
    assert matrix.dtype == np.float32
    assert_array_equal(matrix, twin.binary_correlation(*pair).astype(np.float32))
    scores, indices = best_correlation(*pair)
    assert_array_equal(scores, matrix.max(axis=1))
    assert_array_equal(indices, matrix.argmax(axis=1))


def test_large_patches_overflow_no_counter(simd_level):
    patches = np.random.default_rng(0).random((3, 400, 400)) < 0.97
    wanted = np.corrcoef(patches.reshape(3, -1))
    assert_allclose(binary_correlation(patches, patches), wanted, rtol=1e-6)


def test_the_best_correlation_may_be_negative(simd_level):
    scores, indices = best_correlation([[1, 0]], [[0, 1], [0, 1]])
    assert (scores.item(), indices.item()) == (-1, 0)


@pytest.mark.parametrize(
    "form",
    [
        lambda patches: patches.astype(np.uint8) * 255,
        lambda patches: (patches.astype(np.uint8) * 255).view(bool),
        lambda patches: patches.astype(np.int32) * -256,
        lambda patches: patches[::-1].copy()[::-1],
        lambda patches: Bitmap(patches.reshape(len(patches), -1)),
        np.asfortranarray,
    ],
)
def test_patches_in_any_form_give_the_same(form):
    patches = np.random.default_rng(0).random((6, 9, 11)) < 0.3
    assert_array_equal(
        binary_correlation(form(patches), patches), binary_correlation(patches, patches)
    )


@pytest.mark.parametrize(
    "form",
    [
        lambda table: table.astype(np.uint8),
        lambda table: table.astype(np.float16),
        lambda table: table.astype(">f4"),
        lambda table: np.frombuffer(b"." + table.tobytes(), np.float32, offset=1).reshape(-1, 5),
        lambda table: table[::-1].copy()[::-1],
        lambda table: table.tolist(),
        np.asfortranarray,
    ],
)
def test_tables_in_any_form_give_the_same(form):
    table = np.random.default_rng(0).integers(0, 99, (12, 5)).astype(np.float32)
    found = nearest_prototypes(form(table), form(table[:3]))
    assert_array_equal(found, twin.nearest_prototypes(table, table[:3]))


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_one_bad_number_is_found_wherever_it_lies(value):
    for place in range(75):
        samples = np.full((15, 5), np.finfo(np.float32).min)
        samples.flat[place] = value
        with pytest.raises(ValueError, match="samples must not hold"):
            nearest_prototypes(samples, np.zeros((1, 5)))


def test_prototypes_may_be_a_view_of_the_samples():
    samples = np.random.default_rng(0).normal(size=(30, 6)).astype(np.float32)
    labels, wanted = np.arange(30) % 2, samples[-4:].copy()
    twin.lvq_epoch(samples, labels, wanted, labels[:4], 0.5, 0.5)
    lvq_epoch(samples, labels, samples[-4:], labels[:4], learning_rate=np.float32(0.5))
    assert_array_equal(samples[-4:], wanted)


ROWS = np.ones((3, 2), np.float32)
LABELS = [0, 1, 2]


def epoch(samples=ROWS, labels=LABELS, prototypes=ROWS, prototype_labels=LABELS, rate=0.1):
    lvq_epoch(samples, labels, prototypes, prototype_labels, learning_rate=rate)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: epoch(samples=ROWS * np.nan), ValueError, "samples must not hold NaN"),
        (lambda: epoch(samples=np.full((3, 2), 1e300)), ValueError, "too large for float32"),
        (lambda: epoch(samples=ROWS[0]), ValueError, "samples must be 2-D"),
        (lambda: epoch(samples=ROWS * 1j), TypeError, "samples must hold real"),
        (lambda: epoch(prototypes=ROWS * np.inf), ValueError, "prototypes must not hold"),
        (lambda: epoch(prototypes=ROWS.astype(float)), TypeError, "float32 array, not float64"),
        (lambda: epoch(prototypes=np.broadcast_to(ROWS, (3, 2))), ValueError, "read-only"),
        (lambda: epoch(prototypes=ROWS[:, :1]), ValueError, "2 columns"),
        (lambda: epoch(prototypes=ROWS[:0], prototype_labels=[]), ValueError, "one row"),
        (lambda: epoch(labels=[0]), ValueError, "labels must have the shape"),
        (lambda: epoch(prototype_labels=[0.5, 1, 2]), TypeError, "prototype_labels must hold"),
        (lambda: epoch(rate=np.nan), ValueError, "learning_rate"),
        (lambda: epoch(prototype_labels=[0]), ValueError, "^prototype_labels must have the shape"),
        (lambda: epoch(labels=[LABELS]), ValueError, "labels must be 1-D"),
        (lambda: epoch(rate=10**400), ValueError, "learning_rate"),
        (lambda: epoch(rate="fast"), TypeError, "learning_rate"),
        (lambda: kmeans(ROWS, 4), ValueError, "only 3 samples"),
        (lambda: kmeans(ROWS, 0), ValueError, "k must be"),
        (lambda: kmeans(ROWS, 1.5), TypeError, "k must be"),
        (lambda: kmeans(ROWS, True), TypeError, "k must be"),
        (lambda: kmeans(ROWS, 2**64 + 2), ValueError, "only 3 samples"),
        (lambda: kmeans(ROWS, 2, seed=-1), ValueError, "seed"),
        (lambda: kmeans(ROWS, 2, seed=2**64), ValueError, "seed"),
        (lambda: kmeans(ROWS, 2, seed=None), TypeError, "seed"),
        (lambda: kmeans(ROWS, 2, start=ROWS[:2, :1]), ValueError, "start must have"),
        (lambda: kmeans(ROWS, 2, start=ROWS), ValueError, "start must have"),
        (lambda: kmeans(ROWS[:, :0], 2), ValueError, "columns"),
        (lambda: binary_correlation(ROWS, ROWS > 0), TypeError, "a must hold bools"),
        (lambda: binary_correlation([[1]], [1]), ValueError, "b must be a stack"),
        (lambda: binary_correlation([[[1, 0]]], [[[1], [0]]]), ValueError, "patches of shape"),
        (lambda: best_correlation(ROWS > 0, ROWS[:0] > 0), ValueError, "b has no patches"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
