"""Finds a gallery's nearest pages, and gives the vectors that it finds them by."""

from collections.abc import Iterable

import numpy as np

from hwfast.errors import HwfastError
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.gallery.snapshot import Snapshot
from hwfast.matching.embeddings import Vectors
from hwfast.matching.search import best_first
from hwfast.results import (
    Described,
    EmbeddedPage,
    Failed,
    Match,
    SearchResult,
)

# In standard deviations of a page's scores. On IAM and the Arabic set, the wrong way up gained so
# much for no enrolled writer, and for under a tenth of the strangers.
_CLEAR_GAIN = 1.25


def prefers_second(fitted: FittedGallery, both_ways: Pages) -> bool:
    first, second = fitted.whitened_similarities(both_ways)
    return bool(second.max() - first.max() > _CLEAR_GAIN * first.std())


def search(
    snapshot: Snapshot, top: int, exclude_self: bool, pages: list[Described]
) -> list[SearchResult]:
    results = []
    for page, row in zip(pages, snapshot.fitted.similarities(descriptions_of(pages)), strict=True):
        own = snapshot.numbers_of(page) if exclude_self else []
        nearest = best_first(row, top + len(own))
        nearest = nearest[[number not in own for number in nearest.tolist()]][:top]
        matches = tuple(
            Match(found.file, found.page, found.digest, found.writer, found.crop, rounded(score))
            for found, score in zip(snapshot.pages(nearest), row[nearest], strict=True)
            if found is not None
        )
        results.append(SearchResult(*page.place, matches))
    return results


def embed(fitted: FittedGallery, pages: list[Described]) -> list[EmbeddedPage]:
    vectors = fitted.search_vectors(descriptions_of(pages))
    return [EmbeddedPage(*page.place, vector) for page, vector in zip(pages, vectors, strict=True)]


def as_rows(results: Iterable[EmbeddedPage | Failed]) -> Vectors:
    """Any failure raises, since a file that cannot be opened has an unknown number of rows."""
    rows = []
    for result in results:
        if isinstance(result, Failed):
            error = result.error
            raise type(error)(error.cause, error.file or f"source {result.source}", error.page)
        rows.append(result.vector)
    if not rows:
        raise HwfastError("there is no page to embed")
    return np.stack(rows)
