"""The enrolled writers' hands, as evidence needs them.

Only the few nearest to a question are wanted, so each is made from its stored pages when first
asked for. That keeps them out of the model, which would otherwise double the file.
"""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from hwfast.decisions.groups import hands_among
from hwfast.decisions.writings import RIVALS, Floats, Writing, distances_between, pool, writings_of
from hwfast.matching.search import best_first
from hwfast.methods.base import Description, Method

PagesOf: TypeAlias = Callable[[int], Sequence[Description]]
"""Gives up to MOST_PAGES_A_WRITER of a writer's pages; none once the writer has been removed."""

MOST_PAGES_A_WRITER = 24
_MOST_WRITERS_KEPT = 1024


class EnrolledHands:
    """A writer's pages are pooled by hand, so that a second style, or a stray, spoils nothing."""

    def __init__(self, method: Method, pages_of: PagesOf) -> None:
        self.hands_of = lru_cache(_MOST_WRITERS_KEPT)(partial(_hands_of, method, pages_of))

    def nearest(self, nearness: Floats, without: Collection[int] = ()) -> dict[int, Writing]:
        """The main hands of up to RIVALS writers, nearest first; none whose nearness is -inf."""
        order = best_first(nearness, RIVALS + len(without))
        order = order[nearness[order] > -np.inf].tolist()
        hands = {n: self.hands_of(n) for n in [n for n in order if n not in without][:RIVALS]}
        return {writer: own[0] for writer, own in hands.items() if own}

    def hand_nearest(self, writing: Writing, writer: int) -> Writing:
        """Of a writer's hands. The writing itself stands in for one who has been removed."""
        hands = self.hands_of(writer) or [writing]
        if len(hands) == 1:
            return hands[0]
        distances = distances_between([writing, *hands])[0, 1:].sum(axis=1)
        return hands[int(np.argmin(distances - [hand.profile.noise.sum() for hand in hands]))]


def _hands_of(method: Method, pages_of: PagesOf, writer: int) -> list[Writing]:
    if not (pages := pages_of(writer)):
        return []
    each = writings_of(method.embeddings(pages))
    return [pool([each[n] for n in hand]) for hand in hands_among(method.calibration, each)]
