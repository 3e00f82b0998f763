"""Strangers, verification, claims and grouping at the default settings.

Run `python -m benchmarks.decisions`. Random choices are seeded and repeated, and intervals come
from resampling the writers.
"""

import argparse
from itertools import combinations, repeat

import numpy as np
from sklearn.metrics import adjusted_rand_score, roc_curve

from benchmarks.labelled import Labelled, add_folder_options, hard_queries, percent, pick
from hwfast.decisions.groups import group_pages
from hwfast.decisions.open_set import DEFAULT_FALSE_ACCEPT_RATE as RATE
from hwfast.gallery import naming, verifying
from hwfast.gallery.claims import check_pages
from hwfast.gallery.fitted import FittedGallery
from hwfast.methods import DEFAULT_METHOD, make_method
from hwfast.results import Described

RESAMPLES = 300


class Pages(Labelled):
    @classmethod
    def read(cls, folder, method):
        pages = cls.of(folder)
        pages.method, pages.descriptions = method, pages.describe(method)
        return pages

    def enrol(self, indices, parts=("ranking", "open_set")):
        names, writers = np.unique(self.writers[indices], return_inverse=True)
        fitted = FittedGallery(self.method, names.tolist())
        fitted.fit(parts, pick(self.descriptions, indices), writers)
        return names, fitted

    def choose(self, count, seed):
        return np.random.default_rng(seed).permutation(np.unique(self.writers))[:count]


def interval(figure, writers, digits=1):
    """`figure(weights)` on all cases, and over resamples of their writers."""
    _, owners = np.unique(writers, return_inverse=True)
    count = owners.max() + 1
    draws = np.random.default_rng(0).multinomial(count, [1 / count] * count, RESAMPLES)
    low, high = np.percentile([figure(draw[owners]) for draw in draws], [2.5, 97.5])
    return f"{figure(np.ones(len(owners))):.{digits}f} ({low:.{digits}f}-{high:.{digits}f})"


def share(cases):
    writers, outcomes = zip(*cases, strict=True)
    return interval(lambda weights: 100 * np.average(outcomes, weights=weights), writers)


def as_pages(descriptions, claims=None):
    claims = repeat(None) if claims is None else claims
    return [
        Described(0, None, 1, "", None, 0, *pair)
        for pair in zip(claims, descriptions, strict=False)
    ]


def named(fitted, descriptions):
    return np.array(
        [one.writer or "" for one in naming.identify(fitted, 1, RATE, as_pages(descriptions))]
    )


def first_pages(iam, strangers):
    enrolled = iam.pages_of(np.unique(iam.writers))
    _, fitted = iam.enrol(enrolled)
    right = np.delete(named(fitted, iam.descriptions) == iam.writers, enrolled)
    refused = named(fitted, strangers.descriptions) == ""
    print(f"iam, first pages: named {percent(right.sum(), len(right))}", end=", ")
    print(f"strangers refused {percent(refused.sum(), len(refused))}")


def open_set(title, pages, queries, count, repeats):
    right, refused, verdicts = [], [], {"true": [], "false": []}
    for seed in range(repeats):
        enrolled = pages.pages_of(pages.choose(count, seed))
        names, fitted = pages.enrol(enrolled)
        asked = np.flatnonzero(~np.isin(queries.names, pages.names[enrolled]))
        descriptions, writers = pick(queries.descriptions, asked), queries.writers[asked]
        for answer, writer in zip(named(fitted, descriptions), writers, strict=True):
            if writer in names:
                right.append((writer, answer == writer))
            else:
                refused.append((writer, answer == ""))
        claims = names[np.searchsorted(names, writers) % len(names)]  # false for strangers
        for check, writer in zip(
            check_pages(fitted, 1, RATE, as_pages(descriptions, claims)),
            writers,
            strict=True,
        ):
            verdicts["true" if writer in names else "false"].append(check.verdict)
    print(f"{title}, {count} enrolled: named {share(right)}, strangers refused {share(refused)}")
    for kind, found in verdicts.items():
        shares = (f"{one} {100 * found.count(one) / len(found):.1f}" for one in sorted(set(found)))
        print(f"    {kind} claims:", ", ".join(shares))


def verification(title, pages, others, repeats, one_page_each=False):
    """Half the writers are the reference; pairs of the others' pages are weighed."""
    writers, same, ratios = [], [], []
    for seed in range(repeats):
        chosen = pages.choose(len(set(pages.writers)) // 2, seed // 2)
        inside = np.isin(pages.writers, chosen) ^ bool(seed % 2)  # each half takes its turn
        firsts = pages.pages_of(np.unique(pages.writers[inside]))
        _, fitted = pages.enrol(firsts if one_page_each else np.flatnonzero(inside), ["ratios"])
        second = dict(zip(others.names, others.descriptions, strict=True))
        random = np.random.default_rng(seed)
        for a, b in combinations(np.flatnonzero(~inside), 2):
            alike = pages.writers[a] == pages.writers[b]
            if pages.names[b] in second and (alike or random.random() < 0.05):
                pair = as_pages([pages.descriptions[a], second[pages.names[b]]])
                comparison = verifying.verify(fitted, (pair[:1], pair[1:]))
                writers.append(pages.writers[a])
                same.append(alike)
                ratios.append(comparison.log10_likelihood_ratio)
    same, ratios = np.array(same), np.array(ratios)

    def equal_error_rate(weights):
        false_accepts, true_accepts, _ = roc_curve(same, ratios, sample_weight=weights)
        return 100 * np.interp(0, false_accepts - (1 - true_accepts), false_accepts)

    def cllr(weights):
        costs = np.log2(1 + 10 ** np.where(same, -ratios, ratios))
        return np.mean([np.average(costs[kind], weights=weights[kind]) for kind in (same, ~same)])

    print(f"{title}: equal error rate {interval(equal_error_rate, writers, 2)}", end=", ")
    print(f"Cllr {interval(cllr, writers, 3)}, {same.sum()} and {(~same).sum()} pairs")


def grouping(title, pages):
    def rand_index(writers):
        pile = np.flatnonzero(np.isin(pages.writers, writers))
        groups = group_pages(pages.method.embeddings(pick(pages.descriptions, pile)))
        return adjusted_rand_score(pages.writers[pile], groups)

    writers = np.unique(pages.writers)
    if len(writers) == len(pages.files):
        sizes = np.bincount(group_pages(pages.method.embeddings(pages.descriptions)))
        print(f"{title}: left alone {percent((sizes == 1).sum(), len(writers))}")
        return
    print(f"{title}: adjusted Rand index {rand_index(writers):.3f}")
    for count in sorted({2, 5, len(writers) * 4 // 5}):
        found = [rand_index(pages.choose(count, seed)) for seed in range(10)]
        spread = f"{min(found):.2f}-{max(found):.2f}"
        print(f"    ten piles of {count} writers: {np.mean(found):.3f} ({spread})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_options(parser)
    parser.add_argument("--method", default=DEFAULT_METHOD)
    parser.add_argument("--repeats", type=int, default=20)
    arguments = parser.parse_args()
    method, repeats = make_method(arguments.method), arguments.repeats
    sets = {
        name: Pages.read(arguments.data / name, method)
        for name in ("iam", "arabic", "csafe", "wills", "iam-strangers")
    }
    iam, arabic = sets["iam"], sets["arabic"]
    lines = Pages.read(hard_queries(arguments, "one_line"), method)

    turns = 2 * max(1, repeats // 10)  # an even number, for verification
    first_pages(iam, sets["iam-strangers"])
    open_set("arabic", arabic, arabic, 50, repeats)
    open_set("one line of iam", iam, lines, 50, repeats)
    open_set("iam", iam, iam, 20, repeats)
    open_set("arabic", arabic, arabic, 20, repeats)
    open_set("csafe", sets["csafe"], sets["csafe"], 12, repeats)
    for name, pages in ("iam", iam), ("arabic", arabic):
        verification(name, pages, pages, turns)
        verification(f"{name}, one reference page each", pages, pages, turns, True)
    verification("iam, page against one line", iam, lines, turns)
    for name, pages in sets.items():
        grouping(name, pages)


if __name__ == "__main__":
    main()
