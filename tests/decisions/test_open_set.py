import numpy as np
import pytest

from hwfast.decisions.open_set import logistic_quantile


@pytest.mark.parametrize("rate", [0.01, 0.05, 0.3])
def test_the_tail_lets_through_the_rate_asked_for(rate):
    draws = np.random.default_rng(0).logistic(size=50_000)
    assert (draws > logistic_quantile(rate)).mean() == pytest.approx(rate, rel=0.1)


@pytest.mark.parametrize("rate", [0, 1, -1, np.nan])
def test_a_rate_must_lie_between_0_and_1(rate):
    with pytest.raises(ValueError, match="false_accept_rate"):
        logistic_quantile(rate)
