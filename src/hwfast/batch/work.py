"""The work on one page. The caller, threads, worker processes and clusters all run this."""

import os
import threading
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from hwfast.batch.sources import Content
from hwfast.errors import BlankPageError, PageError, is_from_signal_handler
from hwfast.lazy import at_fork
from hwfast.page import Page
from hwfast.page_hands import HandSearch, MainHand, describe_hands
from hwfast.scans import Crop, ReadOptions, Scan, ScanFile, Stamp, cropped


class Describer(Protocol):
    """The work done on each page; every method is one. Its repr must show all its options."""

    def describe(self, page: Page, /) -> NDArray[Any]: ...


class Task(NamedTuple):
    page: int
    crop: Crop | None
    hashed: tuple[Stamp | None, str] | None
    """The file's stamp and digest as the caller saw them, if the reply is to have a digest."""
    counts_only: bool
    """Only the file's number of pages is wanted."""


class Reply(NamedTuple):
    result: MainHand | PageError | None
    """None if the task only counted pages, or the file does not have the page."""
    page_count: int | None = None
    """0 if the file cannot be opened, and None if the worker did not live to say."""
    stamp: Stamp | None = None
    digest: str = ""
    """Of the very bytes that were decoded: the file may have changed since the caller saw it."""
    turn: int | None = None
    turned_round: MainHand | None = None


class _OpenFile(threading.local):
    """The file of many pages that this thread is part of the way through."""

    key: tuple[bytes, str | bytes] | None = None
    scans: ScanFile | None = None


_open = _OpenFile()
# A forked worker closes every descriptor, so it must not find a file open.
at_fork(after_in_child=lambda: vars(_open).clear())


class Work:
    def __init__(
        self, method: Describer, read: ReadOptions, both_ways: bool, hands: HandSearch
    ) -> None:
        self._both_ways = both_ways
        self._describe = partial(describe_hands, method.describe, search=hands)
        self._read = read
        self._otsu = getattr(method, "needs_otsu", False)
        self._batch = os.urandom(8)  # a later batch must not see a file as this one opened it

    def __call__(self, content: Content, task: Task) -> Reply:
        reply = Reply(None, 0)
        try:
            if isinstance(content, Page | Scan) and content.regions is None:
                self._read.refuse_regions()
            if isinstance(content, Page):
                page = content if task.crop is None else content.cropped(task.crop)
            elif isinstance(content, Scan):
                self._read.check_size(*content.grey.shape)
                page = Page(cropped(content, task.crop), otsu=self._otsu)
            else:
                scans = self._open(content, task)
                reply = Reply(None, scans.page_count, scans.stamp)
                try:
                    if task.counts_only or task.page > scans.page_count:
                        return reply
                    page = Page(scans.read(task.page, task.crop), otsu=self._otsu)
                    reply = reply._replace(digest=scans.digest if task.hashed else "")
                finally:
                    if task.page >= scans.page_count:
                        self.release()
            reply = reply._replace(result=self._describe(page), turn=page.turn)
            if page.turn and self._both_ways:
                with suppress(BlankPageError):
                    return reply._replace(turned_round=self._describe(page.turned_round()))
            return reply
        except Exception as error:  # one odd page must not end a batch
            if is_from_signal_handler(error):
                raise
            if isinstance(error, PageError):  # anew, since its traceback would keep the page
                return reply._replace(result=type(error)(error.cause))
            return reply._replace(result=PageError(f"cannot be described ({error!r})"))

    def release(self) -> None:
        """Close the file that this thread has open."""
        scans, _open.scans, _open.key = _open.scans, None, None
        if scans is not None:
            scans.close()

    def _open(self, file: str | bytes, task: Task) -> ScanFile:
        if _open.scans is None or _open.key != (self._batch, file):
            self.release()
            _open.scans, _open.key = ScanFile(file, self._read, task.hashed), (self._batch, file)
        return _open.scans
