"""Groups an unlabelled pile by hand, with or without a gallery."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import count
from typing import Unpack

from hwfast.batch import Described, Failed, Outcome, Sources
from hwfast.decisions.groups import group_pages
from hwfast.decisions.open_set import DEFAULT_FALSE_ACCEPT_RATE
from hwfast.gallery.answers import named_writer
from hwfast.gallery.snapshot import Snapshot
from hwfast.gallery.sources import BatchOptions, describe
from hwfast.methods import DEFAULT_METHOD, make_method
from hwfast.methods.base import Description, Method
from hwfast.results import GroupedPage, page_of


def cluster(
    sources: Sources, method: str | Method = DEFAULT_METHOD, **batch: Unpack[BatchOptions]
) -> list[GroupedPage | Failed]:
    """Group pages by hand, with no gallery. A page that matches nothing gets a group of its own."""
    method = make_method(method) if isinstance(method, str) else method
    return group_outcomes(list(describe(sources, method, batch)), method)


def group_outcomes(
    outcomes: Sequence[Outcome],
    method: Method,
    snapshot: Snapshot | None = None,
    rate: float = DEFAULT_FALSE_ACCEPT_RATE,
) -> list[GroupedPage | Failed]:
    descriptions = [page.description for page in outcomes if isinstance(page, Described)]
    context = () if snapshot is None else snapshot.descriptions()
    groups = group_pages(method, descriptions, context).tolist() if descriptions else []

    members: dict[int, list[Description]] = defaultdict(list)
    for group, description in zip(groups, descriptions, strict=True):
        members[group].append(description)
    writers: dict[int, str | None] = dict.fromkeys(members)
    if snapshot is not None and snapshot.writers:
        for group, pages in members.items():
            ranking = snapshot.reference.rank_pooled(pages, 1, rate)
            writers[group] = named_writer(snapshot, ranking)

    spare_names = iter(_group_names(taken=() if snapshot is None else snapshot.writer_numbers))
    names = {group: writer or next(spare_names) for group, writer in writers.items()}
    labels = ((names[group], writers[group]) for group in groups)
    return [
        page if isinstance(page, Failed) else GroupedPage(*page_of(page), *next(labels))
        for page in outcomes
    ]


def _group_names(taken: Container[str]) -> Iterable[str]:
    """Groups may have been enrolled as writers, and a new group must not pass for one of them."""
    return (name for number in count(1) if (name := f"group-{number}") not in taken)
