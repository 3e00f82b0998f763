"""Whether the evidence is enough to name a writer, or to contradict a claim.

The bar for a name is the log odds that a stranger's nearest candidate exceeds at the false-accept
rate. It is a quantile regression on what makes that easier, such as more writers to choose from.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hwfast.decisions.evidence import SAME_HAND, Calibration, Evidence, weighted_sum
from hwfast.decisions.writings import Floats

DEFAULT_FALSE_ACCEPT_RATE = 0.01
FEWEST_WRITERS = 10
"""That a method with no calibration of its own needs, since it has only the gallery to go by."""

# A few writers say little of a tail, so imaginary ones lend the spread that is usual.
_IMAGINARY_STRANGERS = 10


def bar_terms(
    calibration: Calibration, evidence: Evidence, writers: int | NDArray[np.intp]
) -> Iterator[Floats]:
    yield np.ones_like(evidence.log_odds)
    yield np.log(writers) * np.ones_like(evidence.log_odds)
    # The same word in two hands can be closer than noise accounts for.
    yield np.minimum(evidence.noise / calibration.word_noise, 1.2) ** 4


def is_accepted(
    calibration: Calibration, evidence: Evidence, writers: int | NDArray[np.intp], rate: float
) -> NDArray[np.bool_]:
    """For each case, whether the second writing's writer may be named, out of so many."""
    bar = np.maximum(weighted_sum(calibration.bar, bar_terms(calibration, evidence, writers)), 0)
    rise = logistic_quantile(rate) - logistic_quantile(DEFAULT_FALSE_ACCEPT_RATE)
    return (evidence.log_odds > bar + calibration.tail * rise) & ~is_contested(evidence)


def is_contested(evidence: Evidence) -> NDArray[np.bool_]:
    """Whether the first writing is rather in a rival's hand, which is not the second's."""
    odds = evidence.with_each[:, 0]
    is_better = evidence.is_party & (odds[:, 2:] > odds[:, 1:2])
    return np.asarray((is_better & ~twins(evidence)).any(axis=1))


def twins(evidence: Evidence) -> NDArray[np.bool_]:
    """(case, rival): whether it seems to be the second writing's hand under another name."""
    return evidence.is_party & (evidence.with_each[:, 1, 2:] > SAME_HAND)


def is_unlike(calibration: Calibration, evidence: Evidence) -> NDArray[np.bool_]:
    """For each case, whether the two differ more than one writer's pages almost ever do."""
    return evidence.log_odds < calibration.unlike


def with_own_bar(calibration: Calibration, strangers: Floats) -> Calibration:
    """Set the bar from the log odds that a gallery's writers reach as strangers to each other.

    The logistic law is fitted by quantiles, which a few twins do not move.
    """
    middle, high = np.quantile(strangers, [0.5, 0.8])
    spreads = (high - middle) / logistic_quantile(0.2), calibration.tail
    tail = float(np.average(spreads, weights=[len(strangers), _IMAGINARY_STRANGERS]))
    bar = float(middle) + tail * logistic_quantile(DEFAULT_FALSE_ACCEPT_RATE)
    return calibration._replace(bar=(bar, 0, 0), tail=tail)


def logistic_quantile(rate: float) -> float:
    """What a standard logistic variable exceeds at this rate."""
    return math.log(1 / check_false_accept_rate(rate) - 1)


def check_false_accept_rate(rate: float) -> float:
    if not 0 < rate < 1:
        raise ValueError(f"false_accept_rate must be between 0 and 1, such as 0.01, not {rate!r}")
    return rate
