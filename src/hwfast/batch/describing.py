"""Describes pages in order."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from hwfast.batch.digests import file_digest
from hwfast.batch.journal import Journal
from hwfast.batch.outcomes import Described, Describer, Failed, Known, Outcome, Source
from hwfast.errors import PageError
from hwfast.page import Page
from hwfast.scans import LabelledScan, ReadOptions, Scan, find_scans, read_scan, to_grey


def describe_pages(
    sources: Iterable[Source],
    method: Describer,
    *,
    jobs: int | None = None,
    read: ReadOptions | None = None,
    scheduler: Any = None,
    digests: bool = False,
    known: Callable[[str, int], bool] | None = None,
    journal: Journal | None = None,
) -> Iterator[Outcome]:
    """Describe every page of `sources`, lazily and in order."""
    import hashlib

    for index, source in enumerate(sources):
        source = source.file if isinstance(source, LabelledScan) else source
        files = find_scans(source) if isinstance(source, str | os.PathLike) else [None]
        for file in files:
            try:
                if file is not None:
                    page = Page(read_scan(file, 1, read))
                    digest = file_digest(file)
                else:
                    page = source if isinstance(source, Page) else Page(Scan(to_grey(source)))
                    digest = hashlib.sha256(np.packbits(page.ink)).hexdigest()
                if known is not None and known(digest, 1):
                    yield Known(index, file, 1, digest)
                else:
                    yield Described(index, file, 1, digest, method.describe(page))
            except PageError as error:
                yield Failed(index, file, 1, type(error)(error.cause, file, 1))
