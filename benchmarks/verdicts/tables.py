"""Prints how the verdicts fare. `calibration_for` gives the constants that judge a collection."""

import math

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.labelled import pick
from benchmarks.verdicts.collections import JUDGED, OLD
from benchmarks.verdicts.trials import GALLERIES, REFERENCES
from hwfast.decisions.evidence import weigh_lineups
from hwfast.decisions.groups import group_pages
from hwfast.decisions.open_set import DEFAULT_FALSE_ACCEPT_RATE, is_accepted, is_unlike
from hwfast.decisions.writings import Lineups

RATES = 0.001, DEFAULT_FALSE_ACCEPT_RATE, 0.05, 0.2
_CASES = "1", "3", "12", "40", "lone"


class Judged:
    """One collection's trials, weighed."""

    def __init__(self, trials, name, calibration):
        own = trials.rows["collection"] == name
        distances, blocks, profiles, is_present = trials.lineups
        lineups = Lineups(distances[own], blocks[own], profiles.at(own), is_present[own])
        self.rows, self.evidence = trials.rows[own], weigh_lineups(calibration, lineups)
        writers = np.maximum(self.rows["writers"], 1)
        self.accepted = {r: is_accepted(calibration, self.evidence, writers, r) for r in RATES}
        self.unlike = is_unlike(calibration, self.evidence)

    def _candidates(self, kind, is_member):
        rows = self.rows
        return (
            (rows["role"] == "candidate")
            & (rows["kind"] == kind)
            & (rows["is_member"] == is_member)
        )

    def has(self, kind):
        return kind in self.rows["kind"]

    def named(self, kind):
        is_right = self.accepted[DEFAULT_FALSE_ACCEPT_RATE] & self.rows["is_same"]
        return 100 * is_right[self._candidates(kind, True)].mean()

    def strangers(self, kind, rate=DEFAULT_FALSE_ACCEPT_RATE):
        return 100 * self.accepted[rate][self._candidates(kind, False)].mean()

    def contradicted(self, is_true):
        claims = np.flatnonzero((self.rows["role"] == "claim") & (self.rows["is_same"] == is_true))
        is_named = self.accepted[DEFAULT_FALSE_ACCEPT_RATE][claims - 1]
        is_other = is_named & ~self.accepted[DEFAULT_FALSE_ACCEPT_RATE][claims]
        return 100 * np.mean(
            (is_other & (self.evidence.log_odds[claims] <= 0)) | self.unlike[claims]
        )

    def ratios(self, kind):
        """Cllr, and the percent of different writers' pairs that reach 10 and 100."""
        own = self.rows["kind"] == kind
        logs, is_same = self.evidence.log10_ratios()[own], self.rows["is_same"][own]
        costs = np.logaddexp(0, np.where(is_same, -logs, logs) * math.log(10)) / math.log(2)
        cllr = (costs[is_same].mean() + costs[~is_same].mean()) / 2
        return cllr, 100 * np.mean(logs[~is_same] >= 1), 100 * np.mean(logs[~is_same] >= 2)


def _row(*cells):
    print("|", " | ".join(map(str, cells)), "|")


def _head(title, *cells):
    print(f"\n{title}\n")
    _row(*cells)
    print("|---" * len(cells) + "|")


def print_naming(judged):
    title = "True pages named / strangers named, and claims contradicted, in percent"
    _head(title, "Writers", *GALLERIES, "True claims", "False claims")
    for name, one in judged.items():
        cells = [
            f"{one.named(k):.1f} / {one.strangers(k):.1f}" if one.has(k) else "" for k in GALLERIES
        ]
        _row(name, *cells, f"{one.contradicted(True):.1f}", f"{one.contradicted(False):.0f}")
    cases = [(judged[name], kind) for name in JUDGED for kind in _CASES if judged[name].has(kind)]
    print("\nStrangers named over all, at the rate asked:", end="")
    for rate in RATES:
        print(
            f" {np.mean([one.strangers(k, rate) for one, k in cases]):.2f} at {100 * rate:g}",
            end=";",
        )
    print(f" in the worst case {max(one.strangers(kind) for one, kind in cases):.1f}")
    old = np.mean([judged[name].named("12") for name in OLD if judged[name].has("12")])
    print(
        f"Named: {np.mean([judged[name].named('3') for name in JUDGED]):.1f} over all at 3", end=""
    )
    print(f", and {old:.1f} of the old pages at 12")


def print_ratios(judged):
    title = "Cllr, and percent of different writers who reach a ratio of 10 and of 100"
    _head(title, "Reference", *REFERENCES)
    for name, one in judged.items():
        _row(name, *("{:.3f}, {:.1f}, {:.1f}".format(*one.ratios(kind)) for kind in REFERENCES))
    means = {k: np.mean([judged[name].ratios(k)[0] for name in JUDGED]) for k in REFERENCES}
    _row("Mean of the first seven", *(f"{mean:.3f}" for mean in means.values()))


def print_groups(collections, calibration_for):
    title = "Adjusted Rand index; smaller piles are the mean of ten"
    _head(title, "Pile", "Whole", "Four fifths of the writers", "Five", "Two", "One")
    for name in JUDGED:
        pages, random = collections[name], np.random.default_rng(0)
        writers = np.unique(pages.writers)
        sizes = (len(writers), 1), (len(writers) * 4 // 5, 10), (5, 10), (2, 10), (1, 10)
        found = [
            [
                _rand_index(pages, random.permutation(writers)[:size], calibration_for(name))
                for _ in range(draws)
            ]
            for size, draws in sizes
        ]
        _row(name, *(f"{np.mean(some):.3f}" for some in found))


def _rand_index(pages, writers, calibration):
    pile = np.flatnonzero(np.isin(pages.writers, writers))
    embeddings = pages.method.embeddings(pick(pages.descriptions, pile))
    return adjusted_rand_score(pages.writers[pile], group_pages(calibration, embeddings).groups)
