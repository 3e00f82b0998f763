import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

from hwfast.lazy import LazyList
from hwfast.matching import discriminant, projection
from hwfast.matching.discriminant import Scatter, fit_discriminant
from hwfast.matching.embeddings import Block, LazyEmbeddings
from hwfast.matching.projection import Projection
from hwfast.matching.templates import WriterTemplates, fit_templates


def as_pages(pages, blocks=()):
    """Each page is four rows: its embedding and its split-half differences."""
    return LazyEmbeddings(pages, lambda page: page[0], lambda page: page[1:], blocks=blocks)


def without_differences(vectors):
    return as_pages(np.pad(np.float32(vectors)[:, None], [(0, 0), (0, 3), (0, 0)]))


@given(
    sizes=st.lists(st.integers(1, 30), min_size=1, max_size=3),
    batches=st.lists(st.integers(1, 15), min_size=1, max_size=5),
    seed=st.integers(0),
)
def test_the_scatter_is_whole_for_few_rows_and_by_blocks_for_many(sizes, batches, seed):
    random, ends = np.random.default_rng(seed), np.cumsum(sizes)
    rows = random.normal(size=(sum(batches), ends[-1])).astype(np.float32)
    vectors = random.normal(size=(4, ends[-1])).astype(np.float32)
    scatter = Scatter(ends)
    for batch in np.split(rows, np.cumsum(batches)[:-1]):
        scatter.add(batch)
    plain = rows.T @ rows
    if len(rows) > 0.7 * max(sizes):
        plain = plain * block_diag(*(np.ones((size, size)) for size in sizes))
    ridge = 0.3 * np.square(rows).sum(axis=1).mean()
    expected = vectors @ np.linalg.inv(plain + ridge * np.eye(ends[-1]))
    np.testing.assert_allclose(scatter.filters(vectors, 0.3), expected, rtol=1e-3, atol=1e-3)


@given(counts=st.lists(st.integers(1, 3), min_size=3, max_size=6), seed=st.integers(0))
def test_the_axes_keep_the_whitened_products_of_the_writers_means(counts, seed):
    random, counts = np.random.default_rng(seed), np.array(counts)
    writers = random.permutation(np.arange(len(counts)).repeat(counts))
    pages = random.normal(size=(len(writers), 4, 200)).astype(np.float32)
    blocks = Block(120, 3), Block(80, 4)

    def means_of(rows):
        return np.array([rows[writers == writer].mean(axis=0) for writer in range(len(counts))])

    centred = pages[:, 0] - means_of(pages[:, 0]).mean(axis=0)
    lengths = [np.linalg.norm(block, axis=1) for block in np.hsplit(centred, [120])]
    gains = np.repeat(np.transpose([0.6 / lengths[0], 0.8 / lengths[1]]), [120, 80], axis=1)
    means = means_of(centred * gains)
    differences = as_pages(pages).load().differences * gains[:, None]
    rows = np.vstack(
        [
            centred * gains - means[writers],
            discriminant._WEIGHT_OF_WRITERS * means,
            *differences / np.sqrt(counts[writers])[:, None, None],
        ]
    )
    ridge = discriminant._RIDGE * np.square(rows).sum() / (4 * len(pages))
    expected = means @ np.linalg.inv(rows.T @ rows + ridge * np.eye(200)) @ means.T

    places = means @ Projection(fit_discriminant(as_pages(pages, blocks), writers)).axes.T
    np.testing.assert_allclose(places @ places.T, expected / expected.diagonal().mean(), atol=0.02)


def test_every_page_teaches_how_a_hand_varies(monkeypatch):
    """Hands vary widely along 60 of 80 axes, which a sample of ten pages cannot find."""
    monkeypatch.setattr(discriminant, "_MOST_SAMPLED_PAGES", 10)
    random = np.random.default_rng(0)
    hands, noise = random.normal(size=(10, 80)), np.repeat([8, 0.3], [60, 20])

    def accuracy(pages_a_writer):
        writers, asked = np.arange(10).repeat(pages_a_writer), np.arange(10).repeat(30)
        known, queries = (
            hands[some] + noise * random.normal(size=(len(some), 80)) for some in (writers, asked)
        )
        model = WriterTemplates(fit_templates(without_differences(known), writers))
        return np.mean(model.score(np.float32(queries)).argmax(axis=1) == asked)

    assert accuracy(2) < 0.5
    assert accuracy(150) > 0.97


def test_a_writer_with_one_page_is_not_outscored_by_those_with_many():
    random = np.random.default_rng(0)
    hands = random.normal(size=(40, 600))
    writers, asked = np.arange(40).repeat([1, 6] * 20), np.arange(40).repeat(20)
    known = hands[writers] + random.normal(0, 1.5, (len(writers), 600))
    queries = np.float32(hands[asked] + random.normal(0, 1.5, (len(asked), 600)))
    scores = WriterTemplates(fit_templates(without_differences(known), writers)).score(queries)
    spreads = np.std(scores, axis=0, where=asked[:, None] != np.arange(40))
    assert spreads[::2].mean() == pytest.approx(spreads[1::2].mean(), rel=0.1)


def test_writers_beyond_the_axes_are_ranked_too(monkeypatch):
    monkeypatch.setattr(discriminant, "_MOST_SPANNING_WRITERS", 60)
    monkeypatch.setattr(projection, "_MOST_AXES", 30)
    random = np.random.default_rng(0)
    hands, writers = random.normal(size=(200, 100)), np.arange(200).repeat(2)
    known = without_differences(hands[writers] + random.normal(0, 0.3, (400, 100)))
    model = fit_templates(known, writers)
    assert len(model["axes"]) == 30
    scores = WriterTemplates(model).score(np.float32(hands))
    assert scores.argmax(axis=1).tolist() == list(range(200))


def test_memory_does_not_grow_with_the_pages():
    pool = np.random.default_rng(0).normal(size=(101, 4, 256)).astype(np.float32)

    def peak(count):
        pages = LazyList(lambda keys: [pool[key % 101] for key in keys], np.arange(count))
        tracemalloc.start()
        try:
            fit_templates(as_pages(pages), np.arange(count) % 20)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(10_000) < 1.2 * peak(1000)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_pages_that_are_all_alike_give_finite_scores(count):
    model = fit_templates(without_differences(np.ones((count, 8))), np.arange(count))
    found = WriterTemplates(model).score(np.eye(8, dtype=np.float32))
    assert np.isfinite(found).all()
