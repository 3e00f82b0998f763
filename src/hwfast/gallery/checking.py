"""Finds what should not be in a gallery: twins, copies, strays and junk."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.decisions.groups import hands_among
from hwfast.decisions.open_set import DEFAULT_FALSE_ACCEPT_RATE, is_accepted, twins
from hwfast.decisions.writings import Profile, Writing, are_copies, distances_between
from hwfast.gallery.enrolled import MOST_PAGES_A_WRITER
from hwfast.gallery.fitted import PAGES_A_BLOCK, FittedGallery, Pages
from hwfast.gallery.naming import as_one_hand, each_page, weigh_writers
from hwfast.lazy import PAGES_A_READ, in_blocks
from hwfast.matching.embeddings import Indices, Vectors, unit
from hwfast.matching.search import best_first
from hwfast.results import EnrolledPage, FaultKind, GalleryFault

_TWINS = "These writers seem to be one hand."
_COPY = "These pages seem to be scans of the same sheet."
_STRAY = "This page is unlike its writer's others: another style, another hand, or no handwriting."
_JUNK = "This page is unlike the rest of the gallery, and may be no handwriting."

# Junk may come in twos, so a page is judged by its third neighbour among other writers' pages.
_NEIGHBOURS = 3
# Times the usual squared distance to that neighbour. Few real pages of seven collections reach it.
_FAR = 2
_FEWEST_PAGES_TO_FIND_JUNK = 10
# Copies have the same words in the same places, and so share their split-half differences.
_SHARED_DIFFERENCES = 0.25
# In a gallery of any size, about so many pairs of look-alikes are taken for twins.
_FALSE_TWINS = 0.5


@one_blas_thread
def check(
    fitted: FittedGallery, pages: Sequence[EnrolledPage], descriptions: Pages
) -> list[GalleryFault]:
    writers = np.array([fitted.writer_numbers.get(page.writer or "", -1) for page in pages])
    own_pages: list[list[int]] = [[] for _ in fitted.writers]
    for page in np.flatnonzero(writers >= 0).tolist():
        own_pages[writers[page]].append(page)

    def fault(kind: FaultKind, reason: str, *numbers: int) -> GalleryFault:
        found = tuple(pages[number] for number in numbers)
        names = dict.fromkeys(page.writer for page in found if page.writer is not None)
        return GalleryFault(kind, tuple(names), found, reason)

    copies, junk = _copies_and_junk(fitted, descriptions, writers)
    strays = {page for own in own_pages for page in _strays(fitted, descriptions, own)}
    pairs = _twins(fitted, descriptions, own_pages)
    return [
        *(
            GalleryFault("twins", (fitted.writers[a], fitted.writers[b]), (), _TWINS)
            for a, b in pairs
        ),
        *(fault("copy", _COPY, *pair) for pair in copies),
        *(fault("stray", _STRAY, page) for page in sorted(strays - set(junk))),
        *(fault("junk", _JUNK, page) for page in junk),
    ]


def _twins(
    fitted: FittedGallery, descriptions: Pages, own_pages: list[list[int]]
) -> list[tuple[int, int]]:
    """Each writer is asked for as a stranger would be, and should get no name."""
    count, pairs = len(own_pages), set()
    rate = min(DEFAULT_FALSE_ACCEPT_RATE, _FALSE_TWINS / max(count, 1))
    for writer, own in enumerate(own_pages if count > 1 else ()):
        some = [descriptions[page] for page in own[:MOST_PAGES_A_WRITER]]
        question = as_one_hand(each_page(fitted, list(compress(some, fitted.in_main_hand(some)))))
        question.nearness[writer] = -np.inf
        nearest = int(question.nearness.argmax())
        evidence, (rivals,) = weigh_writers(fitted, [question], [nearest])
        if is_accepted(fitted.calibration, evidence, count, rate)[0]:
            found = nearest, *compress(rivals, twins(evidence)[0])
            pairs |= {(min(writer, other), max(writer, other)) for other in found}
    return sorted(pairs)


def _strays(fitted: FittedGallery, descriptions: Pages, own: list[int]) -> Iterator[int]:
    """A prolific writer's pages are judged a part at a time, each part from all over them."""
    parts = -(-len(own) // PAGES_A_READ) if len(own) > 1 else 0
    for part in (own[start::parts] for start in range(parts)):
        writings = fitted.writings([descriptions[page] for page in part])
        for hand in hands_among(fitted.method.calibration, writings)[1:]:
            yield from (part[n] for n in hand)


def _copies_and_junk(
    fitted: FittedGallery, descriptions: Pages, writers: Indices
) -> tuple[list[tuple[int, int]], list[int]]:
    @lru_cache(4 * PAGES_A_READ)
    def writing(page: int) -> Writing:
        return fitted.writings([descriptions[page]])[0]

    copies, reaches = set(), np.zeros(len(writers))
    blocks = in_blocks(descriptions, PAGES_A_BLOCK)
    for page, row in enumerate(row for block in blocks for row in fitted.similarities(block)):
        row[page] = -np.inf
        nearest = _nearest(row)
        row[(writers == writers[page]) & (writers >= 0)] = -np.inf
        case = [writing(n) for n in (page, *nearest, *_nearest(row))]
        distances = distances_between(case)
        is_copy = are_copies(distances, Profile.stack([one.profile for one in case]))[0, 1:]
        copies |= {(min(page, n), max(page, n)) for n in compress(nearest, is_copy)}
        reaches[page] = distances[0, 1 + len(nearest) :].sum(axis=1).max(initial=0)
    is_junk = (reaches > _FAR * np.median(reaches)) & (len(writers) >= _FEWEST_PAGES_TO_FIND_JUNK)
    sure = (pair for pair in copies if _share_differences(fitted, [descriptions[n] for n in pair]))
    return sorted(sure), np.flatnonzero(is_junk).tolist()


def _nearest(similarities: Vectors) -> list[int]:
    return [n for n in best_first(similarities, _NEIGHBOURS).tolist() if similarities[n] > -np.inf]


def _share_differences(fitted: FittedGallery, pair: Pages) -> bool:
    first, second = unit(fitted.method.embeddings(pair).load().differences.reshape(2, -1))
    return bool(first @ second > _SHARED_DIFFERENCES)
