import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from hwfast.decisions import groups
from hwfast.decisions.groups import group_pages
from hwfast.errors import HwfastError
from hwfast.matching.linkage import link


def groups_of(method, pile, strictness=0):
    return group_pages(method.calibration, method.embeddings(pile), strictness).groups.tolist()


def in_order_of_appearance(groups):
    numbers = {}
    return [numbers.setdefault(group, len(numbers)) for group in groups]


@given(count=st.integers(2, 40), least=st.floats(0.05, 0.95), seed=st.integers(0))
def test_link_is_average_linkage(count, least, seed):
    distances = np.random.default_rng(seed).random(count * (count - 1) // 2)
    expected = fcluster(linkage(distances, "average"), 1 - least, "distance")
    found = link((1 - squareform(distances)).astype(np.float32), least)
    assert found.tolist() == in_order_of_appearance(expected)


def test_link_ends_on_ties():
    assert link(np.ones((9, 9), np.float32), 0.5).tolist() == [0] * 9


@pytest.mark.parametrize(
    "writers",
    [
        [1],
        [1, 1],
        [1, 2],
        [1] * 5,
        [1, 2, 1, 2, 1, 2],
        list(range(20)),
        [1] * 12 + [2, 3],
        [*range(16), *range(12), *range(4)],
    ],
)
def test_piles_of_any_make_up(method, page, writers):
    pile = [page(writer, writers[:at].count(writer) + 1) for at, writer in enumerate(writers)]
    assert groups_of(method, pile) == in_order_of_appearance(writers)


def test_blocks_change_nothing(method, page, monkeypatch):
    monkeypatch.setattr(groups, "PAGES_A_READ", 5)
    pile = [page(writer, number) for number in (1, 2) for writer in range(12)]
    assert groups_of(method, pile) == [*range(12)] * 2


def test_copies_of_a_page_go_together(method, page):
    assert groups_of(method, [page(1, 1)] * 3) == [0, 0, 0]


def test_too_large_a_pile_is_refused(method, page):
    with pytest.raises(HwfastError, match="at most 40,000"):
        groups_of(method, [page(1, 1)] * 40_001)
