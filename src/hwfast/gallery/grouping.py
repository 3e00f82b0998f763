"""Groups a pile's pages by hand, or a gallery's own, and names the groups."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from hwfast.decisions.groups import Grouping, group_pages
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.gallery.naming import name_one_hand
from hwfast.methods.base import Description
from hwfast.results import Described, EnrolledPage, Failed, GroupedPage, Outcome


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
    grouping = group_pages(fitted.method.calibration, fitted.method.embeddings(pages), strictness)
    groups = grouping.groups.tolist()
    members: dict[int, list[Description]] = {}
    for group, page in zip(groups, pages, strict=True):
        members.setdefault(group, []).append(page)
    writers = {
        group: name_one_hand(fitted, own, 1, rate).writer if fitted.writers else None
        for group, own in members.items()
    }
    placings = _place(grouping, writers, fitted.writer_numbers)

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
    grouping = group_pages(fitted.method.calibration, embeddings, strictness)
    groups = grouping.groups.tolist()
    shares = Counter((g, page.writer) for g, page in zip(groups, pages, strict=True) if page.writer)
    writers: dict[int, str | None] = {}
    taken = set()
    for (group, writer), _ in shares.most_common():
        if group not in writers and writer not in taken:
            writers[group] = writer
            taken.add(writer)
    placings = _place(grouping, writers, {page.writer for page in pages})
    return [
        GroupedPage(
            *(source, page.file, page.page, page.digest, page.crop, None),
            placing.group,
            page.writer,
            confidence=placing.confidence,
            next_group=placing.next_group,
        )
        for source, (page, placing) in enumerate(zip(pages, placings, strict=True))
    ]


def _place(
    grouping: Grouping, writers: dict[int, str | None], enrolled: Container[str | None]
) -> Iterator[_Placing]:
    # Groups may have been enrolled as writers, and a new group must not pass for one of them.
    spare = (name for n in count(1) if (name := f"group-{n}") not in enrolled)
    names = [writers.get(group) or next(spare) for group in range(grouping.groups.max() + 1)]
    for group, confidence, next_group in zip(*grouping, strict=True):
        other = None if names[next_group] == names[group] else names[next_group]
        yield _Placing(names[group], rounded(confidence), other)
