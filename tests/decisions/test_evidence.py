import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hwfast
from hwfast.decisions.evidence import weigh
from hwfast.decisions.likelihood import pair_score
from hwfast.decisions.writings import (
    RIVALS,
    Profile,
    Writing,
    distances_between,
    pool,
    writings_of,
)
from hwfast.methods import METHOD_NAMES, make_method
from hwfast.methods.calibrations import ANY_METHOD
from hwfast.synthetic import write_page


def plain(vectors, noise=1e-9):
    profile = Profile(np.array([noise]), np.empty(0), np.float64(1), np.float64(0))
    return [Writing((vector,), profile) for vector in np.float32(vectors)]


@pytest.fixture(scope="module")
def writing(method, page):
    return lambda *which: writings_of(method.embeddings([page(*which)]))[0]


@given(count=st.integers(1, 8), seed=st.integers(0))
def test_distances_are_squared_euclidean_despite_a_large_common_part(count, seed):
    vectors = np.float32(np.random.default_rng(seed).normal(1000, 1, (count, 50)))
    expected = np.square(vectors[:, None] - vectors).sum(axis=2)
    np.testing.assert_allclose(distances_between(plain(vectors))[..., 0], expected, atol=1e-3)


@given(rivals=st.integers(1, RIVALS), seed=st.integers(0))
def test_the_correlation_is_that_of_what_the_rivals_cannot_predict(rivals, seed):
    vectors = np.random.default_rng(seed).normal(5, 1, (2 + rivals, 200))
    vectors[1] = (vectors[0] + vectors[1]) / 2
    pair, basis = vectors[:2] - vectors[2], (vectors[3:] - vectors[2]).T
    first, second = pair - (basis @ np.linalg.lstsq(basis, pair.T)[0]).T
    expected = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    assert pair_score(plain(vectors)) == pytest.approx(expected, abs=1e-3)
    found = weigh(ANY_METHOD, [plain(vectors)]).relative_terms[2]
    assert found == pytest.approx(expected, abs=2e-3)


@given(rivals=st.integers(0, RIVALS), other=st.integers(0, 1), seed=st.integers(0))
def test_no_order_matters(method, writing, rivals, other, seed):
    pair, others = [writing(0, 1), writing(other, 2)], [writing(2 + n, 1) for n in range(rivals)]
    shuffled = [others[n] for n in np.random.default_rng(seed).permutation(rivals)]
    odds = weigh(method.calibration, [pair + others, pair[::-1] + shuffled]).log_odds
    assert odds[0] == pytest.approx(odds[1], abs=1e-2)
    assert odds[0] == weigh(method.calibration, [pair + others]).log_odds[0]


def test_a_foreign_reference_gives_what_none_would(method, writing):
    pair, rivals = [writing(0, 1), writing(1, 1)], [writing(2 + n, 1) for n in range(RIVALS)]
    shift = np.random.default_rng(0).normal(0, 0.7, len(pair[0].blocks[0])).astype(np.float32)
    foreign = [one._replace(blocks=(one.blocks[0] + shift,)) for one in rivals]
    evidence = weigh(method.calibration, [pair, pair + foreign, pair + rivals[:2], pair + rivals])
    none, unlike, few, many = evidence.resemblance
    assert none == unlike == 0 < few < many
    assert evidence.log_odds[1] == pytest.approx(evidence.log_odds[0])


def test_a_rival_in_one_of_the_two_hands_is_left_out(method, writing):
    case = [writing(0, 1), writing(0, 2), *(writing(1 + n, 1) for n in range(9))]
    without, with_twin = weigh(method.calibration, [case, [*case, writing(0, 3)]]).log_odds
    assert with_twin == pytest.approx(without, abs=0.05)


def test_pooling_lessens_noise_but_copies_do_not(writing):
    first, second = writing(0, 1), writing(0, 2)
    copy = first._replace(blocks=(first.blocks[0] + np.float32(0.01),))
    both = pool([first, second])
    assert both.profile.noise < 0.7 * min(first.profile.noise, second.profile.noise)
    np.testing.assert_array_equal(pool([first, copy, second, first]).blocks, both.blocks)
    assert pool([first, copy]) is first


def test_pages_that_are_all_alike_give_finite_odds(method, writing):
    assert np.isfinite(weigh(method.calibration, [[writing(0, 1)] * 9]).log_odds)
    assert np.isfinite(weigh(ANY_METHOD, [plain(np.ones((9, 4)), noise=0)]).log_odds)


@pytest.fixture(scope="module")
def pages():
    return [[hwfast.Page(write_page(w, n, lines=6)) for n in (1, 2)] for w in range(8)]


@pytest.mark.parametrize("name", METHOD_NAMES)
def test_each_method_has_a_calibration_that_points_the_right_way(name, pages):
    method = make_method(name)
    each = [writings_of(method.embeddings(list(map(method.describe, own)))) for own in pages]
    strangers = [[a[0], b[1]] for a in each for b in each if a is not b]
    same, different = (weigh(method.calibration, x).log10_ratios() for x in (each, strangers))
    assert np.median(different) < 0 < np.median(same)
    assert np.mean(different > 1) <= 0.1
    assert different.max() < 2


def test_other_options_of_describing_have_no_scale():
    assert make_method("fragments", shapes=20).calibration is make_method("fragments").calibration
    assert make_method("fragments", preset="paper", window=40).calibration is ANY_METHOD
