"""Groups pages by hand: those of an unlabelled pile, and those of one document or writer.

A pile has no enrolled rivals, so it is its own reference. Beside their absolute log odds, two pages
have a whitened cosine within the pile, with Spearman's correction for attenuation:

    similarity = cosine / sqrt(reliability of one page * reliability of the other)

where a page's reliability is the share of its squared length that its split-half difference does
not account for. The constants were tuned on the seven collections of docs/evidence.md.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.decisions.evidence import Calibration, absolute_log_odds, log_odds_between, log_ratio
from hwfast.decisions.writings import Floats, Profile, Writing, profiles_of, spans_of
from hwfast.errors import HwfastError
from hwfast.lazy import PAGES_A_READ
from hwfast.matching.embeddings import Indices, LazyEmbeddings, Vectors, dot_rows
from hwfast.matching.linkage import link
from hwfast.matching.whitening import MOST_FITTED_PAGES, Whitening, whiten_unlabelled

MOST_PAGES = 40_000
"""The similarities of so many take 9.6 GB."""

# The similarity that says nothing, and the log odds that a unit more adds.
_EVEN_SIMILARITY, _ODDS_OF_SIMILARITY = 0.35, 32
# Two hands of a kind that is rare in the pile are similar too, so it adds no more than this.
_MOST_FOR_SIMILARITY = 4
# The log odds that a join takes grow with the log of the pile, since a pair is less often one hand.
_BAR, _BAR_PER_LOG_PAGES = -0.5, 0.5
# Two pages that each have a close mate ask more of each other (local scaling): by this share of
# the lesser mate's log odds, up to so many.
_SHARE_OF_MATES, _CLOSEST_MATE = 0.2, 12
# Linkage averages this power of the odds, so that a page's best matches count for more.
_POWER, _MOST_LOG_ODDS = 0.25, 5
# Pages that came together are parted only if they are clearly unlike.
_ANOTHER_HAND = -3
_LEAST_RELIABILITY = 0.42


class Grouping(NamedTuple):
    """For each page."""

    groups: Indices
    """Numbered from 0, in order of first appearance."""
    confidence: Floats
    """From 0 to 1: its group against the next best choice, which may be to stand alone."""
    next_groups: Indices
    """The nearest other group; its own if there is none."""


@one_blas_thread
def group_pages(calibration: Calibration, pages: LazyEmbeddings, strictness: float = 0) -> Grouping:
    """Average linkage. Each unit of `strictness` makes a join take ten times the odds."""
    if len(pages) > MOST_PAGES:
        raise HwfastError(f"at most {MOST_PAGES:,} pages can be grouped, not {len(pages):,}")
    bar = _BAR + _BAR_PER_LOG_PAGES * math.log(len(pages)) + strictness * math.log(10)
    table = _log_odds(calibration, pages)
    np.fill_diagonal(table, 0)
    mates = np.minimum(table.max(axis=1), _CLOSEST_MATE) * _SHARE_OF_MATES
    for row, mate in zip(table, mates, strict=True):
        odds = row - np.minimum(mates, mate) - np.clip(bar, -200, 200)
        row[:] = np.exp(np.minimum(odds, _MOST_LOG_ODDS) * _POWER)
    kept = table.astype(np.float16)  # the linkage spoils its table
    groups = link(table, 1)
    return Grouping(groups, *_place(kept, groups))


def whiten_pile(pages: LazyEmbeddings) -> tuple[Whitening, float]:
    """The whitening in which a pile's pages are compared, and the leeway of its centre."""
    return whiten_unlabelled(pages.sample(MOST_FITTED_PAGES))


def hands_among(calibration: Calibration, pages: Sequence[Writing]) -> list[Indices]:
    """The pages of a document or a writer, by hand: first the hand with most, or else the first."""
    if len(pages) == 1:
        return [np.zeros(1, np.intp)]
    odds = log_odds_between(calibration, pages).astype(np.float32)
    groups = link(odds, _ANOTHER_HAND)
    return [np.flatnonzero(groups == n) for n in np.argsort(-np.bincount(groups), kind="stable")]


def _log_odds(calibration: Calibration, pages: LazyEmbeddings) -> Vectors:
    whitening, leeway = whiten_pile(pages)
    count, hands = len(pages), len(whitening.writer_means)
    batches = [slice(start, start + PAGES_A_READ) for start in range(0, count, PAGES_A_READ)]
    centred = np.empty((count, len(whitening.centre)), np.float32)
    noise, squares = np.empty((2, count), np.float32)
    each: list[Profile] = []
    for batch in batches:
        some = pages[batch].load()
        centred[batch] = some.vectors - whitening.centre
        noise[batch] = whitening.squared_lengths(some.differences[:, 0])
        squares[batch] = whitening.squared_lengths(centred[batch]) + leeway
        each += profiles_of(pages, some)
    reliability = np.clip(1 - noise / squares, 0, 1)
    # One difference is a rough measure of noise, so the pile's usual share has half the say.
    reliability = np.maximum((reliability + np.median(reliability)) / 2, _LEAST_RELIABILITY)
    lengths, profiles = np.sqrt(squares * reliability), Profile.stack(each)
    blocks = [(centred[:, span], gain) for span, gain in spans_of(pages.blocks, centred.shape[1])]
    norms = [dot_rows(block, block) for block, _ in blocks]

    table = np.empty((count, count), np.float32)
    for batch in batches:
        before = slice(batch.stop)
        products = whitening.filters(centred[batch]) @ centred[before].T + leeway
        similarities = products / (lengths[batch, None] * lengths[before])
        odds = _ODDS_OF_SIMILARITY * (similarities - _EVEN_SIMILARITY)
        if calibration.absolute:
            distances = [
                gain**2 * (norm[batch, None] + norm[before] - 2 * block[batch] @ block[before].T)
                for (block, gain), norm in zip(blocks, norms, strict=True)
            ]
            sides = profiles.at(batch, None), profiles.at(before)
            absolute = absolute_log_odds(calibration, np.stack(distances, axis=-1), *sides)
            odds = np.minimum(odds * (hands - 1) / (hands + 1), _MOST_FOR_SIMILARITY)
            odds += log_ratio(absolute)
        table[batch, before] = odds
        table[batch, batch] = (table[batch, batch] + table[batch, batch].T) / 2
        table[: batch.start, batch] = table[batch, : batch.start].T
    return table


def _place(table: Floats, groups: Indices) -> tuple[Floats, Indices]:
    """`table` is on the scale of the linkage, where standing alone is worth 1."""
    np.fill_diagonal(table, 0)
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    own, rival, next_groups = np.empty(len(groups)), np.empty(len(groups)), np.empty_like(groups)
    for start in range(0, len(groups), PAGES_A_READ):
        batch = slice(start, start + PAGES_A_READ)
        sums = np.add.reduceat(table[batch, order], np.cumsum(sizes) - sizes, axis=1, dtype=float)
        places = np.arange(len(sums)), groups[batch]
        own[batch], sums[places] = sums[places], 0
        next_groups[batch], rival[batch] = (sums / sizes).argmax(axis=1), (sums / sizes).max(axis=1)
    mates = sizes[groups] - 1
    odds = np.where(mates > 0, own / np.maximum(mates, 1), 1) ** (1 / _POWER)
    return odds / (odds + rival ** (1 / _POWER) + (mates > 0)), next_groups
