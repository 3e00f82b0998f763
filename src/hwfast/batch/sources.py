"""Turns what callers pass into documents: single files and pages in memory, with their writers."""

import os
from collections.abc import Iterable, Iterator, Sequence, Sized
from copy import deepcopy
from itertools import repeat, zip_longest
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.errors import LabelError
from hwfast.labels import normal_name
from hwfast.page import Page
from hwfast.page_hands import DescribedHand
from hwfast.results import Described
from hwfast.scans import (
    Crop,
    LabelledScan,
    ReadOptions,
    Scan,
    Stamp,
    contents_of,
    file_digest,
    label_scans,
    to_scan,
)
from hwfast.scans.content import stamp_of

Source: TypeAlias = object
"""A file, a folder, a file's bytes, an open file, a `LabelledScan`, or pixels in any form."""
Sources: TypeAlias = Source | Iterable[Source]
"""One source or several."""
Writers: TypeAlias = str | Iterable[str | int | None] | None
"""A writer for each source, or one for them all. With None, a folder's subfolders name them."""

Content: TypeAlias = str | bytes | Scan | Page
"""A file by its absolute path, a file's contents, or a page in memory."""


class Document(NamedTuple):
    source: int
    file: str | None
    page: int | None
    """The one page that is wanted, or None for all."""
    crop: Crop | None
    writer: str | None

    def described(
        self,
        page: int,
        digest: str,
        turn: int | None,
        description: NDArray[Any],
        hands: tuple[DescribedHand, ...] = (),
    ) -> Described:
        return Described(
            self.source,
            self.file,
            page,
            digest,
            self.crop,
            turn,
            self.writer,
            description,
            hands=hands,
        )


def each_source(sources: Sources) -> Iterable[Source]:
    """Tell one source from several. A table's single column of paths is several."""
    shape: tuple[int, ...] = getattr(sources, "shape", ())
    if len(shape) == 2 and (cells := np.asarray(sources)).dtype.kind in "OU" and shape[1] == 1:
        return list(cells[:, 0].tolist())
    is_image = len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)
    is_file = hasattr(sources, "read") or isinstance(sources, str | bytes | bytearray | memoryview)
    if is_image or is_file or isinstance(sources, LabelledScan | Scan):
        return [sources]
    return sources if isinstance(sources, Iterable) else [sources]


def writer_name(writer: object) -> str:
    """Numbers become their text."""
    if not isinstance(writer, str | Integral):
        raise TypeError(f"a writer is a name or a whole number, not {writer!r}")
    name = normal_name(str(writer))
    if not name:
        raise LabelError("a writer's name cannot be empty")
    return name


def each_document(
    sources: Sources, writers: Writers, read: ReadOptions
) -> Iterator[tuple[Document, Content]]:
    """Sources are drawn one at a time. Writers are checked at once, as far as they can be."""
    several = each_source(sources)
    # We read ahead, and a generator may fill the same array again.
    copies = not isinstance(several, Sequence | np.ndarray)
    return (
        (Document(index, file, page, crop or read.crop, own if writers is None else name), content)
        for index, (source, name) in enumerate(_with_names(several, writers))
        for file, own, page, crop, content in _unfold(source, copies)
        if file is None or page is None or read.selects(page)
    )


def stamp_and_digest(file: str) -> tuple[Stamp, str]:
    """As `ScanFile` takes them. The stamp comes first, so that no change can fall between."""
    return stamp_of(Path(file).stat()), file_digest(file)


def content_digest(content: bytes | Scan | Page) -> str:
    """The SHA-256 of what is in memory: a file's bytes, a Scan's grey pixels, or a Page's ink."""
    import hashlib  # loads OpenSSL, which most runs can do without

    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    pixels = content.grey if isinstance(content, Scan) else np.asarray(content.handwriting.ink)
    digest = hashlib.sha256(f"{pixels.dtype}{pixels.shape}{content.origin}".encode())
    packed = np.ascontiguousarray(pixels) if isinstance(content, Scan) else np.packbits(pixels)
    digest.update(packed.data)
    for polygon in content.regions.lines if content.regions else ():
        digest.update(polygon.tobytes())
    return digest.hexdigest()


def _with_names(sources: Iterable[Source], writers: Writers) -> Iterator[tuple[Source, str | None]]:
    if writers is None or isinstance(writers, str | Integral):
        return zip(sources, repeat(None if writers is None else writer_name(writers)))
    names: Iterable[str | None] = (None if one is None else writer_name(one) for one in writers)
    if isinstance(writers, Sized) or isinstance(sources, Sized):
        names = list(names)
        if isinstance(sources, Sized) and len(names) != len(sources):
            raise ValueError(f"{len(names)} writers were given for {len(sources)} sources")
    return _in_step(sources, names)


def _in_step(
    sources: Iterable[Source], names: Iterable[str | None]
) -> Iterator[tuple[Source, str | None]]:
    for count, (source, name) in enumerate(zip_longest(sources, names, fillvalue=...)):
        if source is ... or name is ...:
            ended, others = ("sources", "writers") if source is ... else ("writers", "sources")
            raise ValueError(f"the {ended} ended after {count}, and there are more {others}")
        yield source, name


def _absolute(file: str) -> str:
    """Workers may have another current folder. pathlib would cost a small page a twentieth."""
    return os.fspath(file) if os.path.isabs(file) else os.path.join(os.getcwd(), file)  # noqa: PTH109, PTH117, PTH118


def _unfold(
    source: Source, copies: bool
) -> Iterator[tuple[str | None, str | None, int | None, Crop | None, Content]]:
    """Yield the fields of a `LabelledScan`, and the content."""
    if isinstance(source, LabelledScan | str | os.PathLike):
        for scan in [source] if isinstance(source, LabelledScan) else label_scans(source):
            writer = None if scan.writer is None else writer_name(scan.writer)
            yield scan.file, writer, scan.page, scan.crop, _absolute(scan.file)
    elif isinstance(source, Page):
        yield source.file, None, source.number, None, source
    elif (contents := contents_of(source)) is not None:
        yield None, None, None, None, contents
    else:
        one = source if isinstance(source, Scan) else to_scan(source)
        yield one.file, None, one.page, None, deepcopy(one) if copies else one
