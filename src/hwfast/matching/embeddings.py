"""Pages as vectors, and bounded samples out of any number of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.lazy import PAGES_A_READ, choose, in_blocks

Vectors: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]
Model: TypeAlias = dict[str, NDArray[Any]]
"""What is learnt: plain numeric arrays, so that storing it needs no pickle."""

# Quarters hold half the writing of halves, so their differences have twice the variance.
_DIFFERENCE_WEIGHTS = np.sqrt(np.array([[1], [0.5], [0.5]], np.float32))


class Block(NamedTuple):
    """A run of an embedding's values that one descriptor gave."""

    size: int
    weight: float
    """Its say in ranking writers, beside the other blocks'."""
    gain: float = 1
    """Its factor in the distances that evidence is drawn from; 0 leaves it out."""


@dataclass(frozen=True)
class Embeddings:
    """A bounded number of pages."""

    vectors: Vectors
    """(page, axis)."""
    differences: Vectors
    """(page, 3, axis): split-half differences, weighted to vary as much as the vector itself."""
    drift: float = 0
    """The squared distance by which one hand's vectors may differ, beyond their noise."""

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, chosen: Indices | NDArray[np.bool_]) -> Self:
        return type(self)(self.vectors[chosen], self.differences[chosen], self.drift)

    def noise(self) -> Vectors:
        """Each vector's expected squared error: the less writing, the more."""
        noise: Vectors = np.square(self.differences).sum(axis=2).mean(axis=1)
        return noise


def no_traits(vectors: Vectors) -> Vectors:
    return vectors[:, :0].copy()


@dataclass(frozen=True)
class LazyEmbeddings:
    """Any number of pages, which become vectors only when they are asked for."""

    pages: Sequence[Any]
    vector_of: Callable[[Any], Vectors]
    differences_of: Callable[[Any], Vectors]
    drift: float = 0
    blocks: Sequence[Block] = ()
    traits_of: Callable[[Vectors], Vectors] = no_traits

    def __len__(self) -> int:
        return len(self.pages)

    def __getitem__(self, chosen: Indices | slice) -> Self:
        some = self.pages[chosen] if isinstance(chosen, slice) else choose(self.pages, chosen)
        return replace(self, pages=some)

    def vectors(self) -> Vectors:
        return np.stack([self.vector_of(page) for page in self.pages], dtype=np.float32)

    def in_batches(self) -> Iterator[Vectors]:
        for batch in in_blocks(self.pages, PAGES_A_READ):
            yield replace(self, pages=batch).vectors()

    def by_writer(self, writers: Indices) -> Iterator[tuple[Vectors, Indices]]:
        """Batches of vectors with their writers, in the order of the writers."""
        order = np.argsort(writers, kind="stable")
        for start in range(0, len(order), PAGES_A_READ):
            batch = order[start : start + PAGES_A_READ]
            yield self[batch].vectors(), writers[batch]

    def load(self) -> Embeddings:
        read = replace(self, pages=list(self.pages))
        differences = np.stack([self.differences_of(page) for page in read.pages], dtype=np.float32)
        return Embeddings(read.vectors(), differences * _DIFFERENCE_WEIGHTS, self.drift)

    def sample(self, most: int) -> Embeddings:
        return self[at_intervals(len(self), most)].load()


def at_intervals(count: int, most: int) -> Indices:
    """Choose at most so many of `count` items, at even intervals."""
    taken = min(most, count)
    return np.arange(taken) * count // max(taken, 1)


def places_by_writer(writers: Indices) -> Indices:
    """For each page, how many of its writer's pages come before it."""
    order = np.argsort(writers, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - np.searchsorted(writers[order], writers[order])
    return places


def stratified_sample(writers: Indices, most: int) -> Indices:
    """Choose at most so many pages, spread evenly over the writers and over their pages."""
    if len(writers) <= most:
        return np.arange(len(writers))
    shuffled = np.random.default_rng(0).permutation(len(writers))
    turns = places_by_writer(writers[shuffled])
    return np.sort(shuffled[np.argsort(turns, kind="stable")[:most]])


def sums_by_group(vectors: Vectors, groups: Indices) -> Vectors:
    """For a batch of vectors, in groups that count from 0."""
    sums: Vectors = (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32) @ vectors
    return sums


def concentration(tables: Vectors) -> Vectors:
    """For each table, the log of how far it is from having full rank: 0 if its rank is one."""
    scatters = tables.swapaxes(1, 2) @ tables
    squares = np.einsum("ijk,ijk->i", scatters, scatters)
    logs: Vectors = np.log((squares + 1e-12) / (np.einsum("ijj->i", scatters) ** 2 + 1e-12))
    return logs


def unit(vectors: Vectors) -> Vectors:
    units: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return units


def dot_rows(a: Vectors, b: Vectors) -> Vectors:
    dots: Vectors = np.einsum("ij,ij->i", a, b)
    return dots
