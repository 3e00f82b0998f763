"""The half of a gallery that answers questions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from hwfast.batch import Failed, Source, Sources
from hwfast.decisions.open_set import DEFAULT_FALSE_ACCEPT_RATE
from hwfast.gallery import answers as answering
from hwfast.gallery import catalogue, verifying
from hwfast.gallery.answers import Answerer
from hwfast.gallery.clustering import group_outcomes
from hwfast.gallery.sources import BatchOptions, Writers, describe, label_sources
from hwfast.gallery.store import Store
from hwfast.results import (
    ClaimCheck,
    GroupedPage,
    Identification,
    SearchResult,
    Verification,
)

DEFAULT_TOP = 5


class Gallery(Store):
    """Known writers' pages in one SQLite file, and the questions that they answer.

        with Gallery("writers.db") as gallery:
            gallery.enroll(paths, writers)
            gallery.identify(other_paths)

    Sources are files, folders, arrays, Pillow images or Pages. A query gives a result for each
    page, in order, with a `hwfast.batch.Failed` for one that is blank or unreadable. Each `iter_`
    twin gives the same results as they come, in constant memory. All take the `jobs`, `read`,
    `scheduler`, `digests` and `journal` of `hwfast.batch.describe_pages`, and `progress`.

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
        _check_limits(top, false_accept_rate)
        if per not in ("page", "document"):
            raise ValueError(f"per must be 'page' or 'document', not {per!r}")
        answerer, pages = (
            self._answerer_with_writers(),
            describe(sources, self.method, batch),
        )
        if per == "document":
            return answerer.by_document(pages, top, false_accept_rate)
        return answerer.in_blocks(
            pages, partial(answering.identify, top=top, rate=false_accept_rate)
        )

    def verify(self, first: Source, second: Source, **batch: Unpack[BatchOptions]) -> Verification:
        """Weigh whether two pages share a writer, who need not be enrolled.

        The gallery is the reference population. Raises GalleryError if it is too small for that,
        and PageError unless each side has exactly one written page.
        """
        answerer = self._answerer()
        batch["digests"] = True
        one, other = (
            verifying.only_written_page(describe([source], self.method, batch), side)
            for side, source in enumerate((first, second))
        )
        with self._database.reading() as sql:
            enrolled = any(catalogue.find_twin(sql, page) for page in (one, other))
        return answerer.ask(lambda now: verifying.verify(now, one, other, enrolled))

    def check_claims(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> list[ClaimCheck | Failed]:
        """Check each page against the writer that it is claimed to be by, given as to `enroll`.

        A page with no claim, or whose claimed writer is not enrolled, fails.
        """
        rate = false_accept_rate
        return list(self.iter_check_claims(sources, writers, false_accept_rate=rate, **batch))

    def iter_check_claims(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> Iterator[ClaimCheck | Failed]:
        _check_limits(DEFAULT_TOP, false_accept_rate)
        labelled = label_sources(sources, writers)
        claims = [writer for _, _, writer in labelled]
        results = self._answerer_with_writers().in_blocks(
            describe([scan for _, scan, _ in labelled], self.method, batch),
            partial(answering.check_claims, claims=claims, top=DEFAULT_TOP, rate=false_accept_rate),
        )
        return (
            result._replace(source=labelled[result.source][0])
            if isinstance(result, Failed)
            else replace(result, source=labelled[result.source][0])
            for result in results
        )

    def search(
        self, sources: Sources, *, top: int = DEFAULT_TOP, **batch: Unpack[BatchOptions]
    ) -> list[SearchResult | Failed]:
        """Find the `top` enrolled pages that are most like each page, labelled or not."""
        return list(self.iter_search(sources, top=top, **batch))

    def iter_search(
        self, sources: Sources, *, top: int = DEFAULT_TOP, **batch: Unpack[BatchOptions]
    ) -> Iterator[SearchResult | Failed]:
        _check_limits(top)
        pages = describe(sources, self.method, batch)
        return self._answerer().in_blocks(pages, partial(answering.search, top=top))

    def cluster(
        self,
        sources: Sources,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> list[GroupedPage | Failed]:
        """Group pages by hand. A group that matches an enrolled writer takes the name."""
        _check_limits(DEFAULT_TOP, false_accept_rate)
        answerer, pages = self._answerer(), list(describe(sources, self.method, batch))
        return answerer.ask(lambda now: group_outcomes(pages, self.method, now, false_accept_rate))

    def distributions(
        self, against: Literal["writers", "pages"] = "writers"
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Samples of held-out scores for the same writer and for others. Either may be empty.

        "writers" are on the scale of `identify` and `check_claims`, "pages" on that of `verify`.
        """
        if against not in ("writers", "pages"):
            raise ValueError(f"against must be 'writers' or 'pages', not {against!r}")
        return self._answerer().ask(lambda now: now.reference.distributions(against))

    def _answerer_with_writers(self) -> Answerer:
        answerer = self._answerer()
        if not answerer.snapshot.writers:
            raise self._database.error("has no page with a writer, so it can only be searched")
        return answerer


def _check_limits(top: int, false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE) -> None:
    if not isinstance(top, Integral) or top < 1:
        raise ValueError(f"top must be a whole number from 1, not {top!r}")
    if not 0 < false_accept_rate < 1:
        raise ValueError(f"false_accept_rate must be between 0 and 1, not {false_accept_rate!r}")
