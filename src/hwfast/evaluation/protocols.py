"""Ways to part labelled pages into those that are enrolled and those that are scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from hwfast.errors import LabelError
from hwfast.matching.embeddings import places_by_writer
from hwfast.options import check_count

ProtocolName: TypeAlias = Literal["k-fold", "leave-one-out", "first-page", "each-page", "retrieval"]
PROTOCOL_NAMES = get_args(ProtocolName)
DEFAULT_FOLDS = 5


class Split(NamedTuple):
    """Pages by index. Every writer has an enrolled page. Only in retrieval is a query enrolled."""

    enrolled: NDArray[np.intp]
    queries: NDArray[np.intp]


@dataclass(frozen=True)
class Protocol:
    name: ProtocolName = "k-fold"
    folds: int = DEFAULT_FOLDS

    def __post_init__(self) -> None:
        if self.name not in PROTOCOL_NAMES:
            raise ValueError(f"unknown protocol {self.name!r}; use {', '.join(PROTOCOL_NAMES)}")
        check_count("folds", self.folds, least=2)

    def __str__(self) -> str:
        return f"{self.folds}-fold" if self.name == "k-fold" else self.name

    def count(self, writers: NDArray[np.intp]) -> int:
        """The number of splits."""
        sizes = np.bincount(writers)
        return {
            "k-fold": min(self.folds, int(sizes.max())),
            "leave-one-out": int(sizes[sizes > 1].sum()),
            "first-page": 1,
            "retrieval": 1,
            "each-page": int(sizes.max()),
        }[self.name]

    def splits(self, writers: NDArray[np.intp]) -> Iterator[Split]:
        """Split pages whose writers count from 0. A writer's only page is always enrolled."""
        sizes = np.bincount(writers)[writers]
        places = places_by_writer(writers)
        scorable = np.flatnonzero(sizes > 1)
        for turn in range(self.count(writers)):
            if self.name == "k-fold":
                queries = (places % self.folds == turn) & (sizes > 1)
                enrolled = ~queries
            elif self.name == "leave-one-out":
                queries = np.arange(len(writers)) == scorable[turn]
                enrolled = ~queries
            elif self.name == "retrieval":
                queries, enrolled = sizes > 1, np.ones(len(writers), np.bool_)
            else:
                # A writer who has run out of pages stays enrolled, but is not asked for again.
                enrolled = places == turn % sizes
                queries = ~enrolled & (turn < sizes)
            yield Split(np.flatnonzero(enrolled), np.flatnonzero(queries))


def require_enough(writers: NDArray[np.intp]) -> None:
    sizes = np.bincount(writers)
    if len(sizes) < 2:
        raise LabelError(f"an evaluation needs pages by two writers or more; found {len(sizes)}")
    if sizes.max() < 2:
        raise LabelError(
            "an evaluation needs a writer with two different pages, one to enrol and one to score"
        )
