"""Groups a pile's pages by hand, or a gallery's own, and names the groups."""

import math
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.decisions.groups import _similarities, group_pages, whiten_pile
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.gallery.naming import name_one_hand
from hwfast.lazy import PAGES_A_READ
from hwfast.matching.embeddings import Embeddings, LazyEmbeddings
from hwfast.methods.base import Description
from hwfast.results import Described, EnrolledPage, Failed, GroupedPage, Outcome

# The similarity at which one hand is as likely as two, and its rise for each power of ten.
_EVEN_SIMILARITY, _SIMILARITY_A_DECADE = 0.5, 0.1


class _Placing(NamedTuple):
    group: str
    confidence: float
    next_group: str | None


def cluster(
    fitted: FittedGallery, rate: float, outcomes: Sequence[Outcome], strictness: float = 0
) -> list[GroupedPage | Failed]:
    """`fitted` may have no parts, for a pile that has no gallery."""
    pages = descriptions_of(page for page in outcomes if isinstance(page, Described))
    if not pages:
        return [page for page in outcomes if isinstance(page, Failed)]
    embeddings, context = fitted.method.embeddings(pages), fitted.parts.get("pile_context")
    groups = group_pages(embeddings, context, _least_similarity(strictness)).tolist()
    members: dict[int, list[Description]] = {}
    for group, page in zip(groups, pages, strict=True):
        members.setdefault(group, []).append(page)
    writers = {
        group: name_one_hand(fitted, own, 1, rate).writer if fitted.writers else None
        for group, own in members.items()
    }
    names = _names(groups, writers, fitted.writer_numbers)
    placings = _place(embeddings, context, names, strictness)

    def grouped(page: Described) -> GroupedPage:
        group, confidence, next_group = next(placings)
        writer = group if group in fitted.writer_numbers else None
        return GroupedPage(*page.place, group, writer, confidence=confidence, next_group=next_group)

    return [page if isinstance(page, Failed) else grouped(page) for page in outcomes]


def cluster_enrolled(
    fitted: FittedGallery, pages: Sequence[EnrolledPage], descriptions: Pages, strictness: float
) -> list[GroupedPage | Failed]:
    """Group a gallery's own pages, blind to their writers, which then only name the groups.

    A name goes to one group, that with most of the writer's pages, so that a split shows.
    """
    embeddings = fitted.method.embeddings(descriptions)
    groups = group_pages(embeddings, None, _least_similarity(strictness)).tolist()
    shares = Counter((g, page.writer) for g, page in zip(groups, pages, strict=True) if page.writer)
    writers: dict[int, str | None] = {}
    taken = set()
    for (group, writer), _ in shares.most_common():
        if group not in writers and writer not in taken:
            writers[group] = writer
            taken.add(writer)
    names = _names(groups, writers, {page.writer for page in pages})
    return [
        GroupedPage(
            *(source, page.file, page.page, page.digest, page.crop, None),
            placing.group,
            page.writer,
            confidence=placing.confidence,
            next_group=placing.next_group,
        )
        for source, (page, placing) in enumerate(
            zip(pages, _place(embeddings, None, names, strictness), strict=True)
        )
    ]


def _least_similarity(strictness: float) -> float:
    # Far past any similarity, and still within single precision.
    return _EVEN_SIMILARITY + _SIMILARITY_A_DECADE * min(max(strictness, -1e6), 1e6)


def _names(
    groups: list[int], writers: dict[int, str | None], enrolled: Container[str | None]
) -> list[str]:
    """The name of each page's group."""
    # Groups may have been enrolled as writers, and a new group must not pass for one of them.
    spare = (name for n in count(1) if (name := f"group-{n}") not in enrolled)
    names = {group: writers.get(group) or next(spare) for group in dict.fromkeys(groups)}
    return [names[group] for group in groups]


@one_blas_thread
def _place(
    pages: LazyEmbeddings, context: Embeddings | None, groups: list[str], strictness: float
) -> Iterator[_Placing]:
    """Weigh each page's mean similarity to the rest of its group against the best other choice.

    That is to join the next-nearest group or to stand alone, which counts as the least similarity.
    """
    numbers = {name: number for number, name in enumerate(dict.fromkeys(groups))}
    names, labels = list(numbers), np.array([numbers[name] for name in groups])
    order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    table, alone = _similarities(pages, *whiten_pile(pages, context)), _least_similarity(strictness)
    np.fill_diagonal(table, 0)
    placings = []
    for start in range(0, len(labels), PAGES_A_READ):
        block = slice(start, start + PAGES_A_READ)
        sums = np.add.reduceat(table[block, order], np.cumsum(sizes) - sizes, axis=1)
        for label, row in zip(labels[block], sums, strict=True):
            means, mates = row / sizes, sizes[label] - 1
            means[label] = -np.inf
            rival = means.argmax()
            margin = (
                row[label] / mates - max(means[rival], alone) if mates else alone - means[rival]
            )
            belief = (1 + math.tanh(margin / _SIMILARITY_A_DECADE * math.log(10) / 2)) / 2
            next_group = names[rival] if len(names) > 1 else None
            placings.append(_Placing(names[label], rounded(belief), next_group))
    return iter(placings)
