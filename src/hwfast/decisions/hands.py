"""Whether the lines of a page fall into several hands.

The page comes as pieces of a few letters, each with its line, and their correlations. The best
split of the lines is that of two-means. A logistic model then weighs how far the parts lie apart,
how evenly their pieces agree, and the evidence that the parts share a writer.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = NDArray[np.float64]

FEWEST_LETTERS = 45
"""A page with less writing is taken to be in one hand."""
# A heading, a signature or a line of ornament is less than this.
_FEWEST_PIECES, _LEAST_SHARE = 3, 0.15
# Beyond these, the number of lines, the share and the evidence say no more.
_LINES, _FULL_SHARE, _STRONGEST_EVIDENCE = (3, 20), 1 / 3, 3


class Terms(NamedTuple):
    """What the model weighs, or its weights. The sum of their products is above 0 for two hands."""

    constant: float
    distance: float
    """Between the parts, free of noise; its logarithm."""
    spread: float
    """Of the pieces along the line between the parts; its logarithm. Ornament and strike-outs
    touch some pieces, and another hand all."""
    lines: float
    """Their logarithm: a long page has more chances of an odd stretch."""
    share: float
    """The smaller part's, of the page."""
    evidence: float
    """The log10 likelihood ratio for one writer."""


WEIGHTS = Terms(0.99, 4.78, -2.42, -1.35, 9.37, -0.9)
"""From `python -m benchmarks.hands --splices 40`, fitted on all of its collections."""


class Pieces(NamedTuple):
    lines: NDArray[np.int32]
    """Each piece's line, in rising order."""
    correlations: NDArray[np.float32]

    def on(self, lines: Mask) -> "Pieces":
        kept = lines[self.lines]
        return Pieces(self.lines[kept], self.correlations[np.ix_(kept, kept)])


class Split(NamedTuple):
    parts: tuple[Mask, Mask]
    """The lines of each."""
    terms: Terms
    """With no evidence as yet."""

    def with_evidence(self, log10_ratio: float) -> Terms:
        bounded = np.clip(log10_ratio, -_STRONGEST_EVIDENCE, _STRONGEST_EVIDENCE)
        return self.terms._replace(evidence=float(bounded))


def part_hands(
    pieces: Pieces, lines: int, evidence: Callable[[Mask, Mask], float], weights: Terms = WEIGHTS
) -> list[Mask]:
    """The lines of each hand. Parts are split again until none is in two hands.

    `evidence` gives the log10 likelihood ratio that two sets of lines share a writer. It is costly,
    so it is asked only where it could change the answer.
    """

    def is_two(terms: Terms) -> bool:
        return bool(np.dot(terms, weights) > 0)

    hands, pending = [], [np.ones(lines, np.bool_)]
    while pending:
        among = pending.pop()
        split = best_split(pieces, among)
        if (
            split is not None
            and is_two(split.with_evidence(-np.inf))
            and (
                is_two(split.with_evidence(np.inf))
                or is_two(split.with_evidence(evidence(*split.parts)))
            )
        ):
            pending += split.parts
        else:
            hands.append(among)
    return hands


def best_split(pieces: Pieces, among: Mask) -> Split | None:
    """Part some of the page's lines in two, if both parts can be large enough to be hands."""
    own = pieces.on(among)
    least = max(_FEWEST_PIECES, _LEAST_SHARE * len(pieces.lines))
    if len(own.lines) < 2 * least:
        return None
    products = _centred_products(own)
    sums, sizes = _by_line(products, own.lines)
    if len(sizes) < 2:
        return None
    # A hand is a stretch of the lines in reading order, or else along one of their principal axes.
    axes = np.linalg.eigh(sums / np.sqrt(sizes * sizes[:, None]))[1][:, -2:].T / np.sqrt(sizes)
    orders = [np.arange(len(sizes)), *np.argsort(axes)]
    gain, is_chosen = max(
        (_best_stretch(sums, sizes, o, least) for o in orders), key=lambda s: s[0]
    )
    if gain <= 0:
        return None

    chosen = np.repeat(is_chosen, sizes)
    leans = _nearness(products, chosen) - _nearness(products, ~chosen)
    one, other = leans[chosen], leans[~chosen]
    # A heading must not reach the size of a hand by taking an ordinary line with it.
    middle = (one.mean() + other.mean()) / 2
    if min((one > middle).sum(), (other < middle).sum()) < _LEAST_SHARE * len(pieces.lines):
        return None
    terms = Terms(
        constant=1,
        distance=np.log(max(one.mean() - other.mean(), 0) + 0.03),
        spread=np.log(np.sqrt((one.var() + other.var()) / 2) + 0.003),
        lines=np.log(np.clip(len(among), *_LINES)),
        share=min(min(len(one), len(other)) / len(pieces.lines), _FULL_SHARE),
        evidence=0,
    )
    # A line too short for a piece most often ends the paragraph above it.
    above = np.searchsorted(own.lines, np.arange(len(among)), "right") - 1
    follows = chosen[np.maximum(above, 0)]
    return Split((among & follows, among & ~follows), terms)


def _centred_products(pieces: Pieces) -> Matrix:
    """Inner products of the pieces about their mean, without their noise and in units of it.

    The noise is what parts the pieces of one line. With it gone from the diagonal, any distance
    between sets of pieces is 0 on average for one hand, however little writing they hold.
    """
    products = pieces.correlations.astype(np.float64)
    are_neighbours = pieces.lines == pieces.lines[:, None]
    np.fill_diagonal(are_neighbours, False)
    if not are_neighbours.any():  # a list of single words
        are_neighbours = np.eye(len(products), k=1, dtype=np.bool_)
    shared = products[are_neighbours].mean()
    np.fill_diagonal(products, shared)
    means = products.mean(axis=0)
    centred: Matrix = (products - means - (means - means.mean())[:, None]) / max(1 - shared, 0.1)
    return centred


def _by_line(products: Matrix, lines: NDArray[np.integer]) -> tuple[Matrix, NDArray[np.intp]]:
    """The products of the lines' sums, and their numbers of pieces."""
    sizes = np.bincount(lines)
    sizes = sizes[sizes > 0]
    starts = sizes.cumsum() - sizes
    return np.add.reduceat(np.add.reduceat(products, starts), starts, axis=1), sizes


def _best_stretch(
    sums: Matrix, sizes: NDArray[np.intp], order: NDArray[np.intp], least: float
) -> tuple[float, Mask]:
    """The lines next to each other in `order` that have most scatter between them and the rest."""
    table = np.zeros((len(order) + 1,) * 2)
    table[1:, 1:] = sums[np.ix_(order, order)].cumsum(axis=0).cumsum(axis=1)
    ends = np.append(0, sizes[order].cumsum())
    inside = ends - ends[:, None]
    outside = ends[-1] - inside
    squares = table.diagonal() + table.diagonal()[:, None] - 2 * table
    gains = squares * (np.minimum(inside, outside) >= least) / np.maximum(inside * outside, 1)
    start, end = divmod(int(gains.argmax()), len(ends))
    is_chosen = np.zeros(len(order), np.bool_)
    is_chosen[order[start:end]] = True
    return gains[start, end], is_chosen


def _nearness(products: Matrix, part: Mask) -> Matrix:
    """For each piece x, x.m - m.m / 2, where m is the mean of the part's other pieces."""
    totals = products @ part - products.diagonal() * part
    count = part.sum() - part
    nearness: Matrix = (totals - (totals @ part - 2 * totals * part) / (2 * (count - 1))) / count
    return nearness
