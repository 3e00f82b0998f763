"""Doing work late, and a block at a time, so that memory stays flat."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Value = TypeVar("Value")

PAGES_A_READ = 256
"""How many descriptions are in memory at once, in a pass over a gallery."""


def at_fork(**handlers: Callable[[], object]) -> None:
    """`os.register_at_fork`, on the systems that fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(**handlers)


class lazy_property(Generic[Value]):
    """As functools.cached_property, less the lock that it holds in Python 3.11.

    That lock is shared by all instances, so threads would wait for each other's pages, and a child
    forked while it is held would hang.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Value = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value


def in_blocks(
    items: Iterable[Value], size: int, weigh: Callable[[Value], float] = lambda item: 1
) -> Iterator[list[Value]]:
    """Gather items into lists, each given out as soon as it weighs `size`."""
    block: list[Value] = []
    weight = 0.0
    for item in items:
        block.append(item)
        weight += weigh(item)
        if weight >= size:
            yield block
            block, weight = [], 0
    if block:
        yield block


class LazyList(Sequence[Value]):
    """Items that `read` fetches by their keys, a block at a time, when they are asked for."""

    def __init__(self, read: Callable[[list[Any]], list[Value]], keys: "NDArray[Any]") -> None:
        self.read = read
        self.keys = keys

    def __len__(self) -> int:
        return len(self.keys)

    @overload
    def __getitem__(self, index: int) -> Value: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Value]: ...
    def __getitem__(self, index: int | slice) -> Value | Sequence[Value]:
        if isinstance(index, slice):
            return LazyList(self.read, self.keys[index])
        return self.read([self.keys[index].tolist()])[0]

    def __iter__(self) -> Iterator[Value]:
        for keys in in_blocks(self.keys.tolist(), PAGES_A_READ):
            yield from self.read(keys)


def choose(items: Sequence[Value], chosen: "NDArray[np.intp]") -> Sequence[Value]:
    """Some of the items, as lazy as they were."""
    if isinstance(items, LazyList):
        return LazyList(items.read, items.keys[chosen])
    return [items[index] for index in chosen.tolist()]
