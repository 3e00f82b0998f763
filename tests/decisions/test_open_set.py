import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwfast.decisions.open_set import t_norm, threshold


@given(writers=st.integers(4, 50), seed=st.integers(0))
def test_t_norm_counts_deviations_above_the_others(writers, seed):
    random = np.random.default_rng(seed)
    scores = random.normal(size=(5, writers)).astype(np.float32)
    chosen = random.integers(writers, size=5)
    others = [np.delete(row, writer) for row, writer in zip(scores, chosen, strict=True)]
    expected = (scores[range(5), chosen] - np.mean(others, axis=1)) / np.std(others, axis=1)
    np.testing.assert_allclose(t_norm(scores, chosen), expected, rtol=1e-2, atol=1e-4)


@pytest.mark.parametrize("rate", [0.01, 0.05, 0.3])
def test_threshold_lets_through_the_rate_asked_for(rate):
    fitted, fresh = np.exp(np.random.default_rng(0).gumbel(1.2, 0.2, (2, 20_000)))
    assert (fresh > threshold(fitted, rate)).mean() == pytest.approx(rate, rel=0.2)


@pytest.mark.parametrize("rate", [0, 1, -1, np.nan])
def test_a_rate_must_lie_between_0_and_1(rate):
    with pytest.raises(ValueError, match="false_accept_rate"):
        threshold(np.ones(10), rate)
