"""Groups a pile's pages by hand, and names the groups."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from hwfast.decisions.groups import group_pages
from hwfast.gallery.answers import descriptions_of
from hwfast.gallery.fitted import FittedGallery
from hwfast.gallery.naming import name_one_hand
from hwfast.methods.base import Description
from hwfast.results import (
    Described,
    Failed,
    GroupedPage,
    Outcome,
)


def cluster(
    fitted: FittedGallery, rate: float, outcomes: Sequence[Outcome]
) -> list[GroupedPage | Failed]:
    """`fitted` may have no parts, for a pile that has no gallery."""
    pages = descriptions_of(page for page in outcomes if isinstance(page, Described))
    context = fitted.parts.get("pile_context")
    groups = group_pages(fitted.method.embeddings(pages), context).tolist() if pages else []
    members: dict[int, list[Description]] = defaultdict(list)
    for group, page in zip(groups, pages, strict=True):
        members[group].append(page)
    writers = {
        group: name_one_hand(fitted, own, 1, rate).writer if fitted.writers else None
        for group, own in members.items()
    }
    # Groups may have been enrolled as writers, and a new group must not pass for one of them.
    spare = (name for n in count(1) if (name := f"group-{n}") not in fitted.writer_numbers)
    names = {group: writer or next(spare) for group, writer in writers.items()}
    labels = ((names[group], writers[group]) for group in groups)
    return [p if isinstance(p, Failed) else GroupedPage(*p.place, *next(labels)) for p in outcomes]
