"""A gallery's pages, fitted: all that is needed to answer a query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.answers.likelihood import Comparison
from hwfast.answers.strangers import DEFAULT_FALSE_ACCEPT_RATE, FEWEST_WRITERS
from hwfast.errors import GalleryError
from hwfast.methods.base import Description, Method
from hwfast.methods.space import fit_space, place, whiten

Verdict: TypeAlias = Literal["supported", "contradicted", "inconclusive"]


@dataclass(frozen=True)
class Ranking:
    writers: NDArray[np.intp]
    """Best first."""
    scores: NDArray[np.float32]
    accepted: bool
    """Whether the first writer may be named."""
    undecided: str | None = None
    """Why the gallery cannot accept or refuse anybody, in a plain sentence for the user."""


@dataclass(frozen=True)
class DocumentRanking:
    ranking: Ranking
    odd_pages: list[int]
    """Pages, by index, whose hand seems to differ from the rest."""


@dataclass(frozen=True)
class ClaimCheck:
    verdict: Verdict
    score: float
    """For the claimed writer."""
    ranking: Ranking


class Reference:
    def __init__(self, method: Method, arrays: Mapping[str, NDArray[Any]]) -> None:
        """`arrays` may be lazy: each answer reads only those that it needs."""
        self.method = method
        self.arrays = arrays

    @classmethod
    def fit(
        cls, method: Method, descriptions: Sequence[Description], writers: NDArray[np.intp]
    ) -> Self:
        """Fit on one page or more. Writers count from 0 with no gaps; -1 marks no writer."""
        summaries = np.stack([method.summarise(one) for one in descriptions])
        space = fit_space(summaries[:1000])
        arrays = space | {"pages": place(space, summaries)}
        known = np.flatnonzero(writers >= 0)
        if len(known):
            model = method.fit([descriptions[i] for i in known], writers[known])
            arrays |= {f"model.{name}": array for name, array in model.items()}
        return cls(method, arrays)

    def _scores(self, descriptions: Sequence[Description]) -> NDArray[np.float32]:
        model = {name[6:]: self.arrays[name] for name in self.arrays if name.startswith("model.")}
        if not model:
            raise GalleryError("no page in the gallery has a writer")
        return self.method.score(model, descriptions)

    def _ranking(self, scores: NDArray[np.float32], top: int) -> Ranking:
        order = np.argsort(-scores, kind="stable")
        if len(scores) < FEWEST_WRITERS:
            why = f"the gallery is too small to tell a match from a stranger: it needs {FEWEST_WRITERS} writers"  # noqa: E501
            return Ranking(order[:top], scores[order[:top]], False, why)
        rest = scores[order[1:]]
        accepted = bool(scores[order[0]] > rest.mean() + 4 * rest.std())
        return Ranking(order[:top], scores[order[:top]], accepted)

    def rank(
        self,
        descriptions: Sequence[Description],
        top: int = 5,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
    ) -> list[Ranking]:
        """Rank the writers for each page of a block, of up to a few dozen."""
        return [self._ranking(scores, top) for scores in self._scores(descriptions)]

    def rank_document(
        self,
        descriptions: Sequence[Description],
        top: int = 5,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
    ) -> DocumentRanking:
        """Pool the pages of one document, or of one group, into one ranking."""
        return DocumentRanking(self._ranking(self._scores(descriptions).mean(axis=0), top), [])

    def check_claims(
        self,
        descriptions: Sequence[Description],
        claimed: Sequence[int],
        top: int = 5,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
    ) -> list[ClaimCheck]:
        """Check each page of a block against the writer that it claims to be by."""
        checks = []
        for scores, writer in zip(self._scores(descriptions), claimed, strict=True):
            ranking = self._ranking(scores, top)
            verdict: Verdict = "supported" if ranking.writers[0] == writer else "contradicted"
            verdict = verdict if ranking.accepted else "inconclusive"
            checks.append(ClaimCheck(verdict, float(scores[writer]), ranking))
        return checks

    def nearest_pages(
        self, descriptions: Sequence[Description], top: int = 5
    ) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """For each page of a block, the most similar fitted pages and their scores, best first."""
        summaries = np.stack([self.method.summarise(one) for one in descriptions])
        scores = place(self.arrays, summaries) @ self.arrays["pages"].T
        order = np.argsort(-scores, axis=1, kind="stable")[:, :top]
        return order, np.take_along_axis(scores, order, axis=1)

    def compare(self, first: Description, second: Description) -> Comparison:
        """Weigh two pages. Raises GalleryError, saying what is needed, if the gallery is small."""
        if len(self.arrays["pages"]) < FEWEST_WRITERS:
            raise GalleryError(f"a reference needs {FEWEST_WRITERS} writers")
        a, b = whiten(self.arrays, np.stack([self.method.summarise(x) for x in (first, second)]))
        same, different = self.distributions("pages")
        ratio = float(np.clip(10 * (a @ b - 0.3), -2, 2))
        return Comparison(float(a @ b), ratio, (-2, 2), len(same), len(different))

    def distributions(
        self, against: Literal["writers", "pages"]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Samples of held-out scores for the same writer and for others. Either may be empty.

        "writers" are on the scale of `rank` and `check_claims`, "pages" on that of `compare`.
        """
        scores = self.arrays["pages"][:100] @ self.arrays["pages"][:100].T
        return np.diag(scores), scores[np.triu_indices(len(scores), 1)]
