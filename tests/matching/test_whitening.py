import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hwfast.matching.embeddings import Embeddings, stratified_sample
from hwfast.matching.projection import Projection
from hwfast.matching.search import best_first
from hwfast.matching.whitening import Whitening


@given(count=st.integers(3, 12), size=st.integers(3, 60), seed=st.integers(0))
def test_filters_invert_the_scatter_and_the_projection_keeps_their_order(count, size, seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(count, size)).astype(np.float32)
    differences = random.normal(0, 0.1, (count, 3, size)).astype(np.float32)
    whitening = Whitening(Embeddings(vectors, differences), np.arange(count), ridge=0.3)

    hands = vectors - vectors.mean(axis=0)
    rows = np.vstack([hands, *differences])
    ridge = 0.3 * max(np.square(hands).sum() / count, np.square(rows).sum() / len(rows))
    expected = hands @ np.linalg.inv(rows.T @ rows + ridge * np.eye(size))
    np.testing.assert_allclose(whitening.filters(hands), expected, atol=1e-3)

    project = Projection(whitening.projection(hands))
    places, products = project(vectors), expected @ hands.T
    lengths = np.sqrt(products.diagonal() + np.square(hands).sum(axis=1) / np.square(hands).sum())
    np.testing.assert_allclose(places @ places.T, products / np.outer(lengths, lengths), atol=0.05)


@given(writers=st.lists(st.integers(0, 8), min_size=1, max_size=60), most=st.integers(1, 40))
def test_a_sample_is_bounded_and_fair(writers, most):
    writers = np.array(writers)
    chosen = stratified_sample(writers, most)
    assert len(set(chosen)) == min(most, len(writers))
    taken, offered = (np.bincount(some, minlength=9) for some in (writers[chosen], writers))
    assert np.all((taken == offered) | (taken >= taken.max() - 1))


@given(scores=st.lists(st.integers(-3, 3), min_size=1, max_size=20), top=st.integers(1, 25))
def test_best_first_is_a_stable_sort(scores, top):
    expected = sorted(range(len(scores)), key=lambda index: -scores[index])[:top]
    assert best_first(np.array(scores, np.float32), top).tolist() == expected
