"""Turns a batch's sources into its documents: single files, and pages in memory."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np

from hwfast.batch.digests import file_digest, pixel_digest
from hwfast.batch.outcomes import Source
from hwfast.lazy import lazy_property
from hwfast.page import Page
from hwfast.scans import LabelledScan, ReadOptions, Scan, to_grey
from hwfast.scans.finding import walk

Sources: TypeAlias = Source | Iterable[Source]
"""One source or several."""


def each_source(sources: Sources) -> Iterable[Source]:
    """Tell one source from several. A table's single column of paths is several."""
    shape: tuple[int, ...] = getattr(sources, "shape", ())
    if len(shape) == 2 and (cells := np.asarray(sources)).dtype.kind in "OU" and shape[1] == 1:
        return list(cells[:, 0].tolist())
    is_image = len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)
    if is_image or isinstance(sources, str | bytes | LabelledScan | Scan):
        return [sources]
    return sources if isinstance(sources, Iterable) else [sources]


class Content:
    """What a task reads: a file, by its absolute path, or a page in memory."""

    def __init__(self, source: str | Scan | Page) -> None:
        self.file = source if isinstance(source, str) else source.file
        self.source = str(Path(source).absolute()) if isinstance(source, str) else source

    @lazy_property
    def digest(self) -> str:
        """Empty for a file that cannot be read, which its task then reports."""
        if not isinstance(self.source, str):
            return pixel_digest(self.source)
        with suppress(OSError):
            if Path(self.source).is_file():
                return file_digest(self.source)
        return ""

    def drop_pixels(self) -> None:
        """Let go of a page in memory while its outcome waits for its turn."""
        if not isinstance(self.source, str):
            del self.source


def each_document(
    sources: Iterable[Source], read: ReadOptions
) -> Iterator[tuple[int, Content, int | None]]:
    """Yield the source's index, the content, and the one page wanted of it or else None."""
    content = None
    for index, source in enumerate(sources):
        if isinstance(source, LabelledScan):
            if content is None or content.file != source.file:
                content = Content(source.file)  # rows of one file share its digest
            if source.page is None or read.selects(source.page):
                yield index, content, source.page
        elif isinstance(source, str | os.PathLike):
            for file in walk(os.fspath(source)):
                yield index, Content(file), None
        elif isinstance(source, Page):
            yield index, Content(source), source.number
        elif isinstance(source, Scan):
            yield index, Content(source), source.page
        else:
            grey = to_grey(source)
            # We read ahead, and an iterator may fill the same array again.
            yield index, Content(Scan(grey.copy() if isinstance(sources, Iterator) else grey)), 1
