"""The work on one page. The caller, threads, worker processes and clusters all run this."""

import os
import threading
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from hwfast.batch.outcomes import Describer
from hwfast.errors import PageError
from hwfast.page import Page
from hwfast.scans import ReadOptions, Scan, ScanFile, cropped


class Task(NamedTuple):
    source: str | Scan | Page
    page: int
    counts_only: bool = False
    """Only the file's number of pages is wanted."""


class Answer(NamedTuple):
    result: NDArray[Any] | PageError | None
    """None if the task only counted pages, or the file does not have the page."""
    page_count: int | None = None
    """0 if the file cannot be opened, and None if the worker did not live to say."""


class Runner(Protocol):
    """Somewhere to run tasks, each known by a ticket."""

    @property
    def capacity(self) -> int:
        """How many unanswered tasks keep it busy."""

    def submit(self, ticket: int, task: Task) -> None: ...

    def collect(self, *, wait: bool) -> list[tuple[int, Answer]]:
        """The answers that have come. With `wait`, waits for something to happen first."""

    def close(self) -> None: ...


class _OpenFile(threading.local):
    """The file of many pages that this thread is part of the way through."""

    key: tuple[bytes, str] | None = None
    scans: ScanFile | None = None


_open = _OpenFile()


class Work:
    def __init__(self, method: Describer, read: ReadOptions) -> None:
        self._method = method
        self._read = read
        self._batch = os.urandom(8)  # a later batch must not see a file as this one opened it

    def __call__(self, task: Task) -> Answer:
        source, page_count = task.source, 0
        try:
            if isinstance(source, str):
                page_count = (scans := self._open(source)).page_count
                try:
                    if task.counts_only or task.page > page_count:
                        return Answer(None, page_count)
                    source = scans.read(task.page)
                finally:
                    if task.page >= page_count:
                        self.release()
            elif isinstance(source, Scan):
                source = cropped(source, self._read.crop)
            page = source if isinstance(source, Page) else Page(source)
            del source  # the grey pixels are most of the memory
            return Answer(self._method.describe(page), page_count)
        except PageError as error:
            return Answer(type(error)(error.cause), page_count)  # a traceback would keep the page
        except Exception as error:  # one odd page must not end a batch
            return Answer(PageError(f"cannot be described ({error!r})"), page_count)

    def release(self) -> None:
        """Close the file that this thread has open."""
        scans, _open.scans, _open.key = _open.scans, None, None
        if scans is not None:
            scans.close()

    def _open(self, file: str) -> ScanFile:
        if _open.scans is None or _open.key != (self._batch, file):
            self.release()
            _open.scans, _open.key = ScanFile(file, self._read), (self._batch, file)
        return _open.scans
