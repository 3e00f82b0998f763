"""The one model of evidence: how much likelier two writings are from one hand than from two.

    log odds = absolute + resemblance * relative

Both parts are sums of weighted terms. The absolute part needs no gallery: it reads the distance
between the two writings, their noise, and how much each writer varies. The relative part sets the
two against the nearest other hands, and counts as far as those resemble them. So a reference that
is seen to be foreign has no say. docs/evidence.md has the terms and their fitting.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwfast.blas import one_blas_thread
from hwfast.decisions.writings import Floats, Lineups, Profile, Writing, distances_between, line_up

CHANGED_HAND = 0.02
"""The share of pairs by one writer that look like any two hands, for another pen or a bad scan."""

SAME_HAND = 3
"""The absolute log odds at which a rival is taken for one of the compared hands."""

# The log10 ratio that the calibration's pairs can vouch for. A fitting reference adds up to 1.
_MOST_LOG10_RATIO = 3
# What a reference leaves unexplained of a writing, over what it leaves of its own hands: up to the
# first it fits, and from the second it is foreign. Measured on seven collections.
_FITTING, _FOREIGN = 1.2, 2
# The same for the log odds that the traits take from the pair, beyond what they take from rivals.
_CLOSER_SET = 1.5, 4.5
# With so many rivals beyond the first, a reference has half its say.
_HALF_A_REFERENCE = 2
# About what the methods of known scale give for a unit less of log squared distance.
_ODDS_OF_NEARNESS = 5
# The share of a remainder that is noise, where the method cannot tell.
_USUAL_NOISE = 0.3
# In rivals' noise. It keeps near copies among them from being told apart.
_RIDGE = 0.3
_TINY = 1e-9


class Calibration(NamedTuple):
    """A method's constants, as `python -m benchmarks.verdicts --write` fits them."""

    absolute: tuple[float, ...]
    """The weights of `absolute_terms`; none for a method whose scale is not known."""
    relative: tuple[float, ...]
    """The weights of `Evidence.relative_terms`."""
    bar: tuple[float, ...]
    """The weights of `open_set.bar_terms`."""
    word_noise: float
    """The upper quartile of the noise of one or two words."""
    tail: float
    """The scale of the logistic law by which other false-accept rates move the bar."""
    unlike: float
    """The log odds under which a claim is contradicted."""


class Evidence(NamedTuple):
    """For each case of some `Lineups`."""

    log_odds: Floats
    """The natural log of the likelihood ratio, if no hand ever changed."""
    absolute: Floats
    """The part of that which needs no gallery."""
    resemblance: Floats
    """From 0 to 1: how much say the rivals had."""
    with_each: Floats
    """(case, 2, writing): each side's absolute log odds, or a stand-in if the scale is unknown."""
    is_party: NDArray[np.bool_]
    """(case, rival): whether it was left out for being in one of the compared hands."""
    noise: Floats
    """Of the noisier side; infinite if either is too short to show it."""
    relative_terms: list[Floats]

    def log10_ratios(self) -> Floats:
        ratios: Floats = np.minimum(log_ratio(self.log_odds) / math.log(10), self.bounds()[1])
        return ratios

    def bounds(self) -> tuple[float, Floats]:
        return math.log10(CHANGED_HAND), _MOST_LOG10_RATIO + self.resemblance


def log_ratio(log_odds: Floats) -> Floats:
    """The natural log of the likelihood ratio, which allows for a changed hand."""
    mixed: Floats = np.logaddexp(math.log(CHANGED_HAND), math.log1p(-CHANGED_HAND) + log_odds)
    return mixed


def weighted_sum(weights: Sequence[float], terms: Iterable[Floats]) -> Floats:
    return np.asarray(sum(weight * term for weight, term in zip(weights, terms, strict=True)))


def absolute_terms(distances: Floats, first: Profile, second: Profile) -> Iterator[Floats]:
    """For squared distances (..., block) and profiles that broadcast with them."""
    noise = first.noise + second.noise + _TINY
    yield np.ones(distances.shape[:-1])
    # Closer than noise allows is a copy, and no more telling than a second page would be.
    yield from np.moveaxis(np.log(np.maximum(distances, noise / 2)), -1, 0)
    yield from np.moveaxis(np.log(noise), -1, 0)
    yield (_log_noise(first) - _log_noise(second)) ** 2
    known, other_known = 1 - 1 / first.pages, 1 - 1 / second.pages
    yield known + other_known
    yield known * first.variation + other_known * second.variation
    yield from np.moveaxis((first.traits + second.traits) / 2, -1, 0)


def absolute_log_odds(
    calibration: Calibration, distances: Floats, first: Profile, second: Profile
) -> Floats:
    """Even odds where the scale or either noise is not known."""
    if not calibration.absolute:
        return np.zeros(distances.shape[:-1])
    odds = weighted_sum(calibration.absolute, absolute_terms(distances, first, second))
    return np.where(first.noise.all(axis=-1) & second.noise.all(axis=-1), odds, 0)


@one_blas_thread
def log_odds_between(calibration: Calibration, writings: Sequence[Writing]) -> Floats:
    """The absolute log odds of each of a few writings with each."""
    each = Profile.stack([writing.profile for writing in writings])
    distances = distances_between(writings)
    return absolute_log_odds(calibration, distances, each.at(slice(None), None), each)


@one_blas_thread
def weigh(calibration: Calibration, cases: Sequence[Sequence[Writing]]) -> Evidence:
    """Each case is two writings to compare, and then up to RIVALS other hands."""
    lineups = line_up(cases)
    if not np.isfinite(lineups.distances).all():
        raise ValueError("a distance is not a number")
    return weigh_lineups(calibration, lineups)


def weigh_lineups(calibration: Calibration, cases: Lineups) -> Evidence:
    every, profiles = slice(None), cases.profiles
    sides, each = profiles.at(every, slice(2), None), profiles.at(every, None)
    odds = absolute_log_odds(calibration, cases.block_distances, sides, each)
    absolute = odds[:, 0, 1]
    if not calibration.absolute:
        distances = cases.distances[:, :2] + _TINY
        usual = _quantile(distances.min(axis=1)[:, 2:], cases.is_present[:, 2:], 0.5)
        odds = _ODDS_OF_NEARNESS * np.log(usual[:, None, None] / distances)
    is_party = _is_party(odds[:, :, 2:].max(axis=1), cases.is_present[:, 2:])
    is_rival = cases.is_present[:, 2:] & ~is_party
    resemblance, terms = _against_rivals(cases, is_rival)
    resemblance *= _is_of_their_kind(calibration, profiles.traits, is_rival)
    terms.append(absolute)
    log_odds = absolute + resemblance * weighted_sum(calibration.relative, terms)
    noises = profiles.noise[:, :2].sum(axis=2)
    noise = np.where(noises.all(axis=1), noises.max(axis=1), np.inf)
    return Evidence(log_odds, absolute, resemblance, odds, is_party, noise, terms)


def _is_party(odds: Floats, is_present: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A rival must also stand out. Where all match, hands of this kind are just alike."""
    usual = _quantile(odds, is_present, 0.25)
    return is_present & (odds > np.maximum(SAME_HAND, usual + SAME_HAND)[:, None])


def _is_of_their_kind(
    calibration: Calibration, traits: Floats, is_rival: NDArray[np.bool_]
) -> Floats:
    """From 0 to 1. A pair of a closer-set kind can lie among diverse rivals, and yet be foreign."""
    if not calibration.absolute:
        return np.ones(len(traits))
    leeway = traits @ calibration.absolute[len(calibration.absolute) - traits.shape[2] :]
    usual = (leeway[:, 2:] * is_rival).sum(axis=1) / np.maximum(is_rival.sum(axis=1), 1)
    shares: Floats = np.interp(usual - leeway[:, :2].mean(axis=1), _CLOSER_SET, (1, 0))
    return shares


def _against_rivals(cases: Lineups, is_rival: NDArray[np.bool_]) -> tuple[Floats, list[Floats]]:
    """The resemblance, and the terms that say how the pair stands among the rivals.

    Each writing is predicted from the rivals by ordinary kriging. What is left is its own, and the
    correlation of the two remainders is what the pair shares that the rivals do not.
    """
    count = np.maximum(is_rival.sum(axis=1), 1)
    noise = cases.profiles.noise.sum(axis=2)
    rival_noise = (noise[:, 2:] * is_rival).sum(axis=1) / count
    scale = cases.distances.max(axis=(1, 2)) + _TINY
    # A large common part leaves the centre free, and a rival with a vast error has no say.
    products = 1e3 * scale[:, None, None] - cases.distances / 2
    errors = np.where(
        is_rival, (_RIDGE * rival_noise + 1e-4 * scale)[:, None], 1e9 * scale[:, None]
    )
    inverse = np.linalg.inv(products[:, 2:, 2:] + errors[:, None] * np.eye(errors.shape[1]))
    cross = products[:, :2, 2:]
    mixes = cross @ inverse
    left = products[:, :2, :2] - mixes @ cross.swapaxes(1, 2)
    own = np.maximum(left.diagonal(axis1=1, axis2=2), 1e-4 * scale[:, None])
    size = np.sqrt(own.prod(axis=1))
    correlation = left[:, 0, 1] / size

    rivals_own = 1 / inverse.diagonal(axis1=1, axis2=2)
    usual = _quantile(rivals_own, is_rival, 0.5)
    slack = 0.4 * rival_noise + 0.1 * usual
    unexplained = np.maximum((own - noise[:, :2]).min(axis=1), 0) + slack
    strangeness = unexplained / (np.maximum(usual - rival_noise, 0) + slack)
    fit = np.clip(np.log(_FOREIGN / strangeness) / math.log(_FOREIGN / _FITTING), 0, 1)
    resemblance = fit * (count - 1) / (count - 1 + _HALF_A_REFERENCE)

    # The two sides' correlations with each rival's remainder show what chance gives.
    chance = mixes**2 * rivals_own[:, None]
    chance = chance / (chance + own[:, :, None]) * is_rival[:, None]
    standing = np.arcsinh(correlation / np.sqrt(chance.sum(axis=(1, 2)) / (2 * count) + _TINY))
    pair_noise = noise[:, :2].sum(axis=1)
    distance = np.maximum(cases.distances[:, 0, 1], np.maximum(pair_noise / 2, 1e-3 * scale))
    nearest = np.where(is_rival[:, None], cases.distances[:, :2, 2:], scale[:, None, None])
    margin = np.log(np.maximum(nearest.min(axis=2), 1e-3 * scale[:, None]) / distance[:, None])
    # How much the rivals' own pages vary, where they have several, beside the pair's distance.
    known = (1 - 1 / cases.profiles.pages[:, 2:]) * is_rival
    told = known.sum(axis=1) + 1.5
    excess = np.log(distance / (pair_noise + _TINY)) * (pair_noise > 0)
    drift = (known * (cases.profiles.variation[:, 2:] - excess[:, None])).sum(axis=1) / told
    return resemblance, [
        np.ones(len(count)),
        1 / count,
        correlation,
        standing,
        margin.mean(axis=1),
        np.log(np.clip(np.where(pair_noise > 0, pair_noise / size, _USUAL_NOISE), 0.02, 2)),
        known.sum(axis=1) / told,
        drift,
    ]


def _quantile(rows: Floats, is_counted: NDArray[np.bool_], share: float) -> Floats:
    """Of the counted values of each row: the lower where it falls between two."""
    ordered = np.sort(np.where(is_counted, rows, rows.max(axis=1, keepdims=True)), axis=1)
    places = (share * np.maximum(is_counted.sum(axis=1) - 1, 0)).astype(np.intp)
    found: Floats = ordered[np.arange(len(rows)), places]
    return found


def _log_noise(profile: Profile) -> Floats:
    logs: Floats = np.log(profile.noise.sum(axis=-1) + _TINY)
    return logs
