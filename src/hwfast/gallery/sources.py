"""What callers pass: pages, their writers, and how to read them."""

import os
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any, TypeAlias, TypedDict

from hwfast.batch import Journal, Outcome, Source, Sources, describe_pages, each_source
from hwfast.errors import LabelError
from hwfast.labels import normal_name
from hwfast.methods.base import Method
from hwfast.scans import LabelledScan, ReadOptions, label_scans

Writers: TypeAlias = str | Iterable[str | int | None] | None
"""A writer for each source, or one for them all. Numbers become their text."""


class BatchOptions(TypedDict, total=False):
    """Those of `hwfast.batch.describe_pages`, and `progress`."""

    jobs: int | None
    read: ReadOptions | None
    scheduler: Any
    digests: bool
    journal: Journal | None
    progress: Callable[[int], object] | None
    """Called with the index of each page's source, once the page has been read."""


def describe(
    sources: Sources,
    method: Method,
    batch: BatchOptions,
    known: Callable[[str, int], bool] | None = None,
) -> Iterator[Outcome]:
    options: dict[str, Any] = dict(batch)
    progress = options.pop("progress", None)
    for page in describe_pages(sources, method, known=known, **options):
        if progress is not None:
            progress(page.source)
        yield page


def writer_name(writer: object) -> str:
    if not isinstance(writer, str | Integral):
        raise TypeError(f"a writer is a name or a whole number, not {writer!r}")
    name = normal_name(str(writer))
    if not name:
        raise LabelError("a writer's name cannot be empty")
    return name


def label_sources(sources: Sources, writers: Writers) -> list[tuple[int, Source, str | None]]:
    """Give each source's index, the source and its writer.

    With no `writers`, a folder gives its scans, each labelled by the subfolder that it is in.
    """
    listed = list(each_source(sources))
    labelled: list[tuple[int, Source, object]] = []
    if writers is None:
        for index, source in enumerate(listed):
            for scan in label_scans(source) if isinstance(source, str | os.PathLike) else [source]:
                writer = scan.writer if isinstance(scan, LabelledScan) else None
                labelled.append((index, scan, writer))
    else:
        names = [writers] * len(listed) if isinstance(writers, str | Integral) else list(writers)
        if len(names) != len(listed):
            raise ValueError(f"{len(names)} writers were given for {len(listed)} sources")
        labelled.extend(zip(range(len(listed)), listed, names, strict=True))
    return [(i, scan, None if name is None else writer_name(name)) for i, scan, name in labelled]
