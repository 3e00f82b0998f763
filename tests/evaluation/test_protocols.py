from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwfast.evaluation.protocols import PROTOCOL_NAMES, Protocol

labellings = st.lists(st.integers(0, 4), min_size=1, max_size=20).map(
    lambda drawn: np.unique([drawn[0], *drawn], return_inverse=True)[1]
)


@pytest.mark.parametrize("name", [name for name in PROTOCOL_NAMES if name != "retrieval"])
@given(labellings, st.integers(2, 6))
def test_no_query_is_enrolled_and_every_writer_is(name, writers, folds):
    for enrolled, queries in Protocol(name, folds).splits(writers):
        assert len(queries)
        assert not set(enrolled) & set(queries)
        assert set(writers[enrolled]) == set(writers)


@pytest.mark.parametrize("name", ["k-fold", "leave-one-out", "retrieval"])
@given(labellings, st.integers(2, 6))
def test_each_page_with_company_is_scored_once(name, writers, folds):
    scored = np.concatenate([split.queries for split in Protocol(name, folds).splits(writers)])
    assert sorted(scored) == [i for i, one in enumerate(writers) if sum(writers == one) > 1]


@given(labellings)
def test_each_page_tries_every_ordered_pair_of_a_writers_pages_once(writers):
    pairs = Counter(
        (known, query)
        for enrolled, queries in Protocol("each-page").splits(writers)
        for query in queries
        for known in enrolled[writers[enrolled] == writers[query]]
    )
    same = (writers[:, None] == writers) & ~np.eye(len(writers), dtype=bool)
    assert pairs == Counter(zip(*np.nonzero(same), strict=True))


def test_pages_are_taken_in_the_order_given():
    writers = np.array([1, 0, 1, 2, 0, 1])
    [(enrolled, queries)] = Protocol("first-page").splits(writers)
    assert (enrolled.tolist(), queries.tolist()) == ([0, 1, 3], [2, 4, 5])
    folds = [split.queries.tolist() for split in Protocol("k-fold", 2).splits(writers)]
    assert folds == [[0, 1, 5], [2, 4]]


def test_bad_settings_are_named():
    with pytest.raises(ValueError, match="unknown protocol"):
        Protocol("holdout")
    with pytest.raises(ValueError, match="folds"):
        Protocol("k-fold", 1)
