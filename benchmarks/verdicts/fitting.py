"""Fits a method's calibration to trials."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.verdicts.collections import JUDGED
from hwfast.decisions.evidence import (
    CHANGED_HAND,
    Calibration,
    absolute_terms,
    log_ratio,
    weigh_lineups,
)
from hwfast.decisions.open_set import DEFAULT_FALSE_ACCEPT_RATE, bar_terms, logistic_quantile
from hwfast.methods.calibrations import ANY_METHOD

_SAY_OF_FURTHER_SETS = 0.15
_RIDGE = 3e-5
# A claim is contradicted beyond nearly all true claims of every collection, and by a fifth more.
_LOWEST_TRUE_CLAIMS, _MARGIN = 0.001, 1.2
_DIGITS = 3


def fit_calibration(trials, is_used, *, has_scale=True):
    """Each step is fitted with the earlier ones held, so each can stand without the later."""
    rows, lineups = trials
    say = _say(rows) * is_used
    is_candidate = rows["role"] == "candidate"
    calibration = ANY_METHOD
    if has_scale:
        sides = (lineups.profiles.at(slice(None), side) for side in (0, 1))
        terms = list(absolute_terms(lineups.block_distances[:, 0, 1], *sides))
        has_noise = lineups.profiles.noise[:, :2].all(axis=(1, 2))
        weights = _fit_odds(terms, 0, rows["is_same"], say * ~is_candidate * has_noise)
        calibration = calibration._replace(absolute=_rounded(weights))

    evidence = weigh_lineups(calibration, lineups)
    terms = [evidence.resemblance * term for term in evidence.relative_terms]
    # A candidate was picked for being near, which the last two terms soak up.
    terms += [is_candidate, is_candidate * np.log(np.maximum(rows["writers"], 1))]
    weights = _fit_odds(terms, evidence.absolute, rows["is_same"], say)
    calibration = calibration._replace(relative=_rounded(weights[:-2]))

    evidence = weigh_lineups(calibration, lineups)
    is_stranger = is_candidate & ~rows["is_member"] & (say > 0)
    if has_scale:
        is_short = np.isin(rows["collection"], ["and", "two_words"]) & np.isfinite(evidence.noise)
        word_noise = np.quantile(evidence.noise[is_short], 0.75)
        calibration = calibration._replace(word_noise=float(f"{word_noise:.3g}"))
    else:
        is_stranger &= (rows["writers"] >= 10) & (evidence.resemblance > 0.5)
    terms = np.column_stack(list(bar_terms(calibration, evidence, np.maximum(rows["writers"], 1))))
    terms[:, -1] *= has_scale
    terms, odds, own_say = terms[is_stranger], evidence.log_odds[is_stranger], say[is_stranger]
    bar = _fit_quantile(terms, odds, own_say, DEFAULT_FALSE_ACCEPT_RATE)
    rates = 0.002, 0.05
    high, low = (_quantile(odds - terms @ bar, own_say, 1 - rate) for rate in rates)
    tail = (high - low) / (logistic_quantile(rates[0]) - logistic_quantile(rates[1]))

    is_honest = (rows["role"] == "claim") & rows["is_same"] & (say > 0)
    unlike = _MARGIN * min(
        np.quantile(evidence.log_odds[is_honest & is_own], _LOWEST_TRUE_CLAIMS)
        for name in set(rows["collection"][is_honest])
        for is_own in [rows["collection"] == name]
    )
    return calibration._replace(
        bar=_rounded(bar), tail=round(float(tail), _DIGITS), unlike=round(float(unlike), _DIGITS)
    )


def _say(rows):
    """Each collection, kind of trial and truth counts the same, however many trials it has."""
    cells = rows[["collection", "kind", "role", "is_member", "is_same"]]
    _, cell, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    say = np.where(np.isin(rows["collection"], JUDGED), 1, _SAY_OF_FURTHER_SETS) / sizes[cell]
    # Claims ask much the same in every gallery, and would outweigh the pairs.
    say *= np.where(rows["role"] == "pair", 2, 1)
    return say * (rows["is_member"] == rows["is_same"]) * (rows["kind"] != "twins")


def _fit_odds(terms, offset, is_same, say):
    """The weights that give the least Cllr: logistic regression, but for the changed hands."""
    is_used = say > 0
    table = np.column_stack(np.broadcast_arrays(*terms))[is_used].astype(float)
    offset, is_same, say = (offset + 0 * say)[is_used], is_same[is_used], say[is_used]
    say = say / np.where(is_same, say[is_same].sum(), say[~is_same].sum()) / 2
    signs, spreads = np.where(is_same, -1, 1), table.std(axis=0)
    # On these axes the terms are uncorrelated, and the search takes few steps.
    axes = np.linalg.inv(np.linalg.cholesky(table.T * say @ table + 1e-9 * np.eye(len(terms)))).T

    def cost(place):
        weights = axes @ place
        odds = table @ weights + offset
        ratios = signs * log_ratio(odds)
        slopes = say * signs * expit(ratios) * expit(odds - math.log(CHANGED_HAND))
        penalty = _RIDGE * spreads**2 * weights
        total = say @ np.logaddexp(0, ratios) + penalty @ weights / 2
        return total, (slopes @ table + penalty) @ axes

    return axes @ minimize(cost, np.zeros(len(terms)), jac=True, method="L-BFGS-B").x


def _fit_quantile(terms, values, say, rate):
    """Quantile regression, on a slightly smoothed pinball loss."""

    def cost(weights):
        excess = (values - terms @ weights) / 0.05
        total = 0.05 * say @ (np.logaddexp(0, excess) - rate * excess)
        return total, (say * (rate - expit(excess))) @ terms

    return minimize(cost, np.zeros(terms.shape[1]), jac=True, method="BFGS").x


def _quantile(values, say, share):
    return np.quantile(values, share, weights=say, method="inverted_cdf")


def _rounded(weights):
    return tuple(round(float(weight), _DIGITS) for weight in weights)


def as_source(calibrations, any_method):
    """The text of src/hwfast/methods/calibrations.py, before `ruff format`."""
    entries = "".join(f"    {name!r}: {one!r},\n" for name, one in calibrations.items())
    return (
        '"""The constants of evidence, as `python -m benchmarks.verdicts --write` fits them."""'
        f"\n\nfrom hwfast.decisions.evidence import {Calibration.__name__}\n\n"
        f"CALIBRATIONS = {{\n{entries}}}\n\nANY_METHOD = {any_method!r}\n"
        '"""For a method of unknown scale. It was fitted on all of the above together."""\n'
    )
