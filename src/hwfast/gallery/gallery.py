"""The Gallery, and the questions that it answers."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral
from typing import Literal, TypeVar, Unpack

import numpy as np

from hwfast.batch import BatchOptions, Sources, Writers, describe_pages
from hwfast.decisions.open_set import (
    DEFAULT_FALSE_ACCEPT_RATE,
    FEWEST_WRITERS,
    check_false_accept_rate,
)
from hwfast.gallery import (
    answers,
    attributing,
    checking,
    claims,
    grouping,
    naming,
    searching,
    verifying,
)
from hwfast.gallery.fitted import WEIGHING, FittedGallery, Pages, Part
from hwfast.gallery.keeping import GalleryKeeper
from hwfast.matching.embeddings import Vectors
from hwfast.methods import DEFAULT_METHOD, MethodChoice, Options, make_method
from hwfast.options import check_finite
from hwfast.page_hands import HandSearch
from hwfast.results import (
    ClaimCheck,
    Described,
    EmbeddedPage,
    EnrolledPage,
    Failed,
    GalleryFault,
    GroupedPage,
    Identification,
    Outcome,
    PageHands,
    SearchResult,
    Verification,
)

DEFAULT_TOP = 5

_Found = TypeVar("_Found")


class Gallery(GalleryKeeper):
    """Known writers' pages in one SQLite file, and the questions that they answer.

        with Gallery("writers.db") as gallery:
            gallery.enroll(paths, writers)
            gallery.identify(other_paths)

    Sources are files, folders, files' bytes, open files, arrays, Pillow images or Pages. A query
    gives a result for each page, in order, with a `hwfast.Failed` for one that is blank or
    unreadable. Each `iter_` twin gives the same results as they come, in constant memory. All take
    the options of `hwfast.batch.describe_pages`.

    Threads and forked children may share one Gallery, and programs may share one file.
    """

    def identify(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        per: Literal["page", "document"] = "page",
        **batch: Unpack[BatchOptions],
    ) -> list[Identification | Failed]:
        """Name each page's writer, or nobody, and list the `top` candidates.

        `false_accept_rate` is the share of strangers' pages that may be given a name.
        `per="document"` pools the pages of each file into one `DocumentIdentification`.
        """
        rate = false_accept_rate
        return list(self.iter_identify(sources, top=top, false_accept_rate=rate, per=per, **batch))

    def iter_identify(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        per: Literal["page", "document"] = "page",
        **batch: Unpack[BatchOptions],
    ) -> Iterator[Identification | Failed]:
        limits = _check_top(top), check_false_accept_rate(false_accept_rate)
        _check_per(per)
        fitted = self._with_writers()
        pages = self._queries(fitted, sources, None, batch)
        if per == "page":
            return answers.page_by_page(pages, self._guarded(naming.identify, fitted, *limits))
        pooled = self._guarded(naming.identify_document, fitted, *limits)
        return answers.document_by_document(pages, pooled)

    def verify(
        self, first: Sources, second: Sources, **batch: Unpack[BatchOptions]
    ) -> Verification:
        """Weigh whether two writings share a writer, who need not be enrolled.

        The pages of each side's main hand are pooled. The gallery is the reference, as far as it
        resembles them. Raises PageError if a page is unreadable, or a side has no written page.
        """
        method = self._prepared().fitted.method
        sides = verifying.read_sides(first, second, method, batch)
        fitted = self._prepared(*WEIGHING).fitted

        def is_enrolled(page: Described) -> bool:
            with self._database.reading() as tables:
                return bool(tables.find_twin(page.description))

        with self._database.reading() as tables:
            self._settings.check(tables, method)
        return self._guarded(verifying.verify, fitted)(sides, is_enrolled)

    def check_claims(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        per: Literal["page", "document"] = "page",
        **batch: Unpack[BatchOptions],
    ) -> list[ClaimCheck | Failed]:
        """Check each page against the writer that it is claimed to be by, given as to `enroll`.

        A page with no claim, or whose claimed writer is not enrolled, fails. `per="document"`
        gives one `DocumentClaimCheck` for each file and writer that it is claimed for.
        """
        rate = false_accept_rate
        return list(
            self.iter_check_claims(sources, writers, false_accept_rate=rate, per=per, **batch)
        )

    def iter_check_claims(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        per: Literal["page", "document"] = "page",
        **batch: Unpack[BatchOptions],
    ) -> Iterator[ClaimCheck | Failed]:
        limits = DEFAULT_TOP, check_false_accept_rate(false_accept_rate)
        _check_per(per)
        fitted = self._with_writers()
        pages = self._queries(fitted, sources, writers, batch)
        if per == "page":
            return answers.page_by_page(pages, self._guarded(claims.check_pages, fitted, *limits))
        return claims.script_by_script(pages, self._guarded(claims.check_script, fitted, *limits))

    def hands(
        self,
        sources: Sources,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> list[PageHands | Failed]:
        """Find which lines of each page are in which hand, and name each as `identify` would."""
        return list(self.iter_hands(sources, false_accept_rate=false_accept_rate, **batch))

    def iter_hands(
        self,
        sources: Sources,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> Iterator[PageHands | Failed]:
        rate = check_false_accept_rate(false_accept_rate)
        fitted = self._prepared(*WEIGHING).fitted
        identify = self._guarded(naming.identify, fitted, 1, rate) if fitted.writers else None
        pages = self._queries(fitted, sources, None, batch, hands="all")
        return answers.page_by_page(pages, partial(attributing.list_hands, identify))

    def search(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        exclude_self: bool = False,
        **batch: Unpack[BatchOptions],
    ) -> list[SearchResult | Failed]:
        """Find the `top` enrolled pages that are most like each page, labelled or not.

        `exclude_self` passes over the page itself, which is known by its content.
        """
        return list(self.iter_search(sources, top=top, exclude_self=exclude_self, **batch))

    def iter_search(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        exclude_self: bool = False,
        **batch: Unpack[BatchOptions],
    ) -> Iterator[SearchResult | Failed]:
        top, snapshot = _check_top(top), self._prepared("index")
        if exclude_self:
            batch["digests"] = True
        pages = self._queries(snapshot.fitted, sources, None, batch, is_search=True)
        return answers.page_by_page(
            pages, self._guarded(searching.search, snapshot, top, exclude_self)
        )

    def embed(self, sources: Sources, **batch: Unpack[BatchOptions]) -> Vectors:
        """A unit vector for each page, as rows in order. Their dot products are `search`'s scores.

        Every page must have its row, so one that is blank or unreadable raises PageError.
        `iter_embed` goes past those, and tells which page each vector is of.
        """
        return searching.as_rows(self.iter_embed(sources, **batch))

    def iter_embed(
        self, sources: Sources, **batch: Unpack[BatchOptions]
    ) -> Iterator[EmbeddedPage | Failed]:
        fitted = self._prepared("index").fitted
        pages = self._queries(fitted, sources, None, batch, is_search=True)
        return answers.page_by_page(pages, self._guarded(searching.embed, fitted))

    def cluster(
        self,
        sources: Sources | None = None,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        strictness: float = 0,
        **batch: Unpack[BatchOptions],
    ) -> list[GroupedPage | Failed]:
        """Group pages by hand. A group that matches an enrolled writer takes the name.

        With no `sources` it groups the gallery's own pages, and reads no scan. A higher
        `strictness` gives finer groups, and one below 0 coarser.
        """
        rate = check_false_accept_rate(false_accept_rate)
        strictness = check_finite("strictness", strictness)
        if sources is None:
            return self._on_all_pages(partial(grouping.cluster_enrolled, strictness=strictness))
        fitted = self._prepared(*WEIGHING).fitted
        pages = list(self._queries(fitted, sources, None, batch))
        return self._guarded(grouping.cluster, fitted, rate)(pages, strictness)

    def distributions(
        self, against: Literal["writers", "pages"] = "writers"
    ) -> tuple[Vectors, Vectors]:
        """Samples of held-out scores for the same writer and for others. Either may be empty.

        "writers" are on the scale of `identify` and `check_claims`, "pages" on that of `verify`.
        """
        if against not in ("writers", "pages"):
            raise ValueError(f"against must be 'writers' or 'pages', not {against!r}")
        if len(self._prepared().fitted.writers) < FEWEST_WRITERS:
            return np.empty(0, np.float32), np.empty(0, np.float32)
        part: Part = "pair_scores" if against == "pages" else "held_out"
        same, different = self._prepared(*WEIGHING, part).fitted.parts[part]
        return same, different

    def check(self) -> list[GalleryFault]:
        """List writers who seem to be one hand, copies of a page, strays and junk."""
        return self._on_all_pages(checking.check, *WEIGHING, "index")

    def _on_all_pages(
        self, work: Callable[[FittedGallery, list[EnrolledPage], Pages], _Found], *parts: Part
    ) -> _Found:
        while True:  # until no page is removed meanwhile
            snapshot = self._prepared(*parts)
            descriptions = snapshot.descriptions
            pages = list(filter(None, snapshot.pages(np.arange(len(descriptions)))))
            if len(pages) == len(descriptions):
                found = self._guarded(work, snapshot.fitted)(pages, descriptions)
                if not snapshot.is_torn:
                    return found

    def _queries(
        self,
        fitted: FittedGallery,
        sources: Sources,
        writers: Writers,
        batch: BatchOptions,
        *,
        is_search: bool = False,
        hands: HandSearch = "several",
    ) -> Iterator[Outcome]:
        can_score = is_search or bool(fitted.writers)
        pages = describe_pages(
            sources, fitted.method, writers, both_ways=can_score, hands=hands, **batch
        )
        prefers_second = partial((searching if is_search else naming).prefers_second, fitted)
        return map(self._guarded(answers.right_way_up, prefers_second), pages)

    def _with_writers(self) -> FittedGallery:
        fitted = self._prepared(*WEIGHING).fitted
        if not fitted.writers:
            raise self._file.error("has no page with a writer, so it can only be searched")
        return fitted


def verify(
    first: Sources,
    second: Sources,
    gallery: Gallery | str | os.PathLike[str] | None = None,
    method: MethodChoice | None = None,
    *,
    options: Options = None,
    preset: str | None = None,
    **batch: Unpack[BatchOptions],
) -> Verification:
    """Weigh whether two writings share a writer, as `Gallery.verify` does, with or without one.

    `gallery` is a Gallery or its path. `method` is the gallery's, or else the default.
    """
    if gallery is None:
        chosen = make_method(method or DEFAULT_METHOD, options, preset=preset)
        sides = verifying.read_sides(first, second, chosen, batch)
        return verifying.verify(FittedGallery(chosen), sides)
    if not isinstance(gallery, Gallery):
        with Gallery(gallery, method, create=False, options=options, preset=preset) as opened:
            return opened.verify(first, second, **batch)
    if method or options or preset:
        raise ValueError("an open Gallery has its method already; give no other")
    return gallery.verify(first, second, **batch)


def cluster(
    sources: Sources,
    method: MethodChoice = DEFAULT_METHOD,
    *,
    strictness: float = 0,
    options: Options = None,
    preset: str | None = None,
    **batch: Unpack[BatchOptions],
) -> list[GroupedPage | Failed]:
    """Group pages by hand, with no gallery. A page that matches nothing gets a group of its own.

    A higher `strictness` gives finer groups, and one below 0 coarser.
    """
    strictness = check_finite("strictness", strictness)
    chosen = make_method(method, options, preset=preset)
    pages = list(describe_pages(sources, chosen, hands="several", **batch))
    return grouping.cluster(FittedGallery(chosen), DEFAULT_FALSE_ACCEPT_RATE, pages, strictness)


def hands(sources: Sources, **batch: Unpack[BatchOptions]) -> list[PageHands | Failed]:
    """Find which lines of each page are in which hand, with no gallery and so no names."""
    return list(iter_hands(sources, **batch))


def iter_hands(sources: Sources, **batch: Unpack[BatchOptions]) -> Iterator[PageHands | Failed]:
    pages = describe_pages(sources, make_method("contour"), hands="all", **batch)  # the quickest
    return answers.page_by_page(pages, partial(attributing.list_hands, None))


def _check_per(per: str) -> None:
    if per not in ("page", "document"):
        raise ValueError(f"per must be 'page' or 'document', not {per!r}")


def _check_top(top: int) -> int:
    if not isinstance(top, Integral) or top < 1:
        raise ValueError(f"top must be a whole number from 1, not {top!r}")
    return top
