"""Reads bounded samples and blocks out of any number of descriptions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from hwfast.methods.base import Description, Method

Vectors: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]

_PAGES_A_BLOCK = 256
# Quarters hold half the writing of halves, so their contrasts have twice the variance.
_CONTRAST_WEIGHTS = np.sqrt(np.array([[1], [0.5], [0.5]], np.float32))


def summarise(method: Method, descriptions: Iterable[Description]) -> Vectors:
    return np.stack([method.summarise(description) for description in descriptions])


def summary_blocks(method: Method, descriptions: Iterable[Description]) -> Iterator[Vectors]:
    remaining = iter(descriptions)
    while block := list(islice(remaining, _PAGES_A_BLOCK)):
        yield summarise(method, block)


def sample_pages(writers: Indices, most: int) -> Indices:
    """Choose at most so many pages, spread evenly over the writers and over their pages."""
    if len(writers) <= most:
        return np.arange(len(writers))
    shuffled = np.random.default_rng(0).permutation(len(writers))
    order = shuffled[np.argsort(writers[shuffled], kind="stable")]
    turn = np.empty_like(order)
    turn[order] = np.arange(len(order)) - np.searchsorted(writers[order], writers[order])
    return np.sort(shuffled[np.argsort(turn[shuffled], kind="stable")[:most]])


def spread_evenly(descriptions: Sequence[Description], most: int) -> list[Description]:
    count = min(most, len(descriptions))
    return [descriptions[i * len(descriptions) // count] for i in range(count)]


@dataclass(frozen=True)
class Pages:
    """Summaries of a bounded number of pages, with their weighted contrasts."""

    summaries: Vectors
    contrasts: Vectors

    @classmethod
    def of(cls, method: Method, descriptions: Iterable[Description]) -> Self:
        descriptions = list(descriptions)
        contrasts = np.stack([method.contrasts(description) for description in descriptions])
        return cls(summarise(method, descriptions), contrasts * _CONTRAST_WEIGHTS)

    def __len__(self) -> int:
        return len(self.summaries)

    def __getitem__(self, chosen: Indices | NDArray[np.bool_] | slice) -> Self:
        return type(self)(self.summaries[chosen], self.contrasts[chosen])

    def noise(self) -> Vectors:
        """Each summary's expected squared error: the less writing, the more."""
        noise: Vectors = np.square(self.contrasts).sum(axis=2).mean(axis=1)
        return noise


class LazyDescriptions(Sequence[Description]):
    """Descriptions that `read` fetches by their keys, a block at a time, when asked for."""

    def __init__(self, read: Callable[[list[int]], list[Description]], keys: Indices) -> None:
        self.read = read
        self.keys = keys

    def __len__(self) -> int:
        return len(self.keys)

    @overload
    def __getitem__(self, index: int) -> Description: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Description]: ...
    def __getitem__(self, index: int | slice) -> Description | Sequence[Description]:
        if isinstance(index, slice):
            return LazyDescriptions(self.read, self.keys[index])
        return self.read([int(self.keys[index])])[0]

    def __iter__(self) -> Iterator[Description]:
        for start in range(0, len(self), _PAGES_A_BLOCK):
            yield from self.read(self.keys[start : start + _PAGES_A_BLOCK].tolist())


def choose(descriptions: Sequence[Description], chosen: Indices) -> Sequence[Description]:
    """Some of the descriptions, as lazy as they were."""
    if isinstance(descriptions, LazyDescriptions):
        return LazyDescriptions(descriptions.read, descriptions.keys[chosen])
    return [descriptions[index] for index in chosen.tolist()]
