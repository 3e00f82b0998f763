"""Keeps a runner busy with a bounded window of pages, and gives out their outcomes in order."""

import stat
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, get_args

from hwfast.batch.executors import Runner, count_jobs, too_few_for_workers
from hwfast.batch.journal import Journal
from hwfast.batch.sources import (
    Content,
    Document,
    Sources,
    Writers,
    content_digest,
    each_document,
    stamp_and_digest,
)
from hwfast.batch.work import Describer, Reply, Task, Work
from hwfast.errors import PageError, UnreadableScanError, is_from_signal_handler
from hwfast.options import check_positive
from hwfast.page_hands import HandSearch
from hwfast.results import Described, Failed, Outcome
from hwfast.scans import ReadOptions, Stamp
from hwfast.scans.content import stamp_of

DEFAULT_TIMEOUT = 60

Recall: TypeAlias = Callable[[Document, int, str], Described | None]
"""Takes a page's document, number and digest, and gives the page if it has it."""
StandIns: TypeAlias = Callable[[Document], list[Described]]


class BatchOptions(TypedDict, total=False):
    """What every call that reads pages passes on to `describe_pages`."""

    jobs: int | None
    read: ReadOptions | None
    scheduler: Any
    isolate: bool
    timeout: float
    digests: bool
    journal: Journal | None
    progress: Callable[[int], object] | None


def describe_pages(
    sources: Sources,
    method: Describer,
    writers: Writers = None,
    *,
    known: Recall | None = None,
    stand_ins: StandIns | None = None,
    both_ways: bool = False,
    hands: HandSearch = "none",
    jobs: int | None = None,
    read: ReadOptions | None = None,
    scheduler: Any = None,
    isolate: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    digests: bool = False,
    journal: Journal | None = None,
    progress: Callable[[int], object] | None = None,
) -> Generator[Outcome, None, None]:
    """Describe every page of `sources`, in order, holding only a few pages at a time.

    A page that is blank or unreadable, or whose worker dies or hangs, comes out as `Failed`.

    Args:
        writers: One for each source, or one for all; they come out with the pages.
        known: Supplies the pages that need not be read. It is called in the caller's thread.
        stand_ins: Supplies the pages, if any, to give in place of a document's failure.
        both_ways: Describe a page that had to be turned the other way up too.
        hands: "several" describes a page by its main hand alone, and lists the hands of a page
            that has several. "all" lists a lone hand too, at the cost of finding its lines.
        jobs: How many pages to work on at once. None or -1 is one a usable core, -2 one less.
        scheduler: A Dask scheduler's address, or a Dask client, to work on instead.
        isolate: Decode files in worker processes even with one job or a few pages.
        timeout: The seconds that a worker process may spend on one page.
        digests: Fill in each outcome's `digest`. `known` and `journal` imply it.
        journal: Keeps each description, and supplies those of an unfinished run.
        progress: Called with the index of each page's source, once the page has been read.
    """
    options = read or ReadOptions()
    may_be_small = count_jobs(jobs) > 1 and scheduler is None and not isolate
    check_positive("timeout", timeout)
    if hands not in get_args(HandSearch):
        raise ValueError(f"hands must be 'none', 'several' or 'all', not {hands!r}")
    documents = each_document(sources, writers, options)
    notebook = journal.notebook(method, options, hands) if journal else None
    recalls = [recall for recall in (known, notebook and notebook.recall) if recall]

    def outcomes() -> Generator[Outcome, None, None]:
        few = too_few_for_workers(jobs) if may_be_small else -1
        first = deque(islice(documents, few + 1))
        work = Work(method, options, both_ways, hands)
        runner = Runner(
            work, jobs, scheduler, timeout, isolate=isolate, looks_small=len(first) <= few
        )
        everything = chain((first.popleft() for _ in range(len(first))), documents)
        with closing(runner):
            note = notebook.note if notebook else None
            for outcome in _Stream(everything, runner, options, digests, recalls, note, stand_ins):
                if progress is not None:
                    progress(outcome.source)
                yield outcome

    return outcomes()


class _Slot:
    """A page's place in the output."""

    outcome: Outcome | None = None
    is_settled = False

    def __init__(self, page: int) -> None:
        self.page = page


class _Reading:
    """A document's pages in the window. The reply for its first page says how many more it has."""

    digest = ""
    hashed: tuple[Stamp | None, str] | None = None
    """What `Task.hashed` is for its pages."""
    stamp: Stamp | None = None
    """Of the file as its first page found it."""

    def __init__(self, document: Document, content: Content, first_page: int) -> None:
        self.document = document
        self.content = content
        self.awaits_count = document.page is None
        self.unsent = deque([first_page if document.page is None else document.page])
        self.slots: deque[_Slot] = deque()


class _Stream:
    def __init__(
        self,
        documents: Iterator[tuple[Document, Content]],
        runner: Runner,
        read: ReadOptions,
        digests: bool,
        recalls: list[Recall],
        note: Callable[[Described], None] | None,
        stand_ins: StandIns | None,
    ) -> None:
        self._documents = documents
        self._runner = runner
        self._read = read
        self._digests = digests or bool(recalls)
        self._recalls = recalls
        self._note = note
        self._stand_ins = stand_ins
        self._window: deque[_Reading] = deque()
        self._held = self._running = 0
        self._last_hashed: tuple[Stamp | None, str] = None, ""

    def __iter__(self) -> Iterator[Outcome]:
        while self._fill():
            first = self._window[0]
            is_ready = bool(first.slots) and first.slots[0].is_settled
            for (reading, slot), reply in self._runner.collect(wait=not is_ready):
                self._running -= 1
                self._settle(reading, slot, reply)
            if first.slots and first.slots[0].is_settled:
                outcome = first.slots.popleft().outcome
                self._held -= 1
                if not first.slots and not first.unsent:
                    self._window.popleft()
                stand_ins = self._stand_ins if isinstance(outcome, Failed) else None
                if stand_ins and (pages := stand_ins(first.document)):
                    yield from pages
                elif outcome is not None:
                    yield outcome

    def _fill(self) -> bool:
        """Start pages, earliest first, while there is room. False once all are given out."""
        while self._running < self._runner.capacity:
            reading = next((reading for reading in self._window if reading.unsent), None)
            # Later documents may fill the window, but must not hold up the first.
            is_first = reading is not None and reading is self._window[0]
            if (len(self._window[0].slots) if is_first else self._held) >= self._runner.window:
                break
            if (reading := reading or self._next_reading()) is None:
                break
            self._start(reading, _Slot(reading.unsent.popleft()))
        return bool(self._window)

    def _next_reading(self) -> _Reading | None:
        for document, content in self._documents:
            reading = _Reading(document, content, self._read.pages.first if self._read.pages else 1)
            if self._digests and isinstance(content, str):
                _, reading.digest = reading.hashed = self._hash(content)
            elif self._digests and not isinstance(content, str):
                reading.digest = content_digest(content)
            self._window.append(reading)
            return reading
        return None

    def _hash(self, file: str) -> tuple[Stamp | None, str]:
        """Once for all a table's rows of one file. Its task reports a file that cannot be read."""
        try:
            if stat.S_ISREG((status := Path(file).stat()).st_mode):
                if stamp_of(status) != self._last_hashed[0]:
                    self._last_hashed = stamp_and_digest(file)
                return self._last_hashed
        except (OSError, ValueError) as error:
            if is_from_signal_handler(error):
                raise
        return None, ""

    def _start(self, reading: _Reading, slot: _Slot) -> None:
        reading.slots.append(slot)
        self._held += 1
        for recall in self._recalls if reading.digest else ():
            slot.outcome = slot.outcome or recall(reading.document, slot.page, reading.digest)
        if slot.outcome is None or reading.awaits_count:
            self._submit(reading, slot)
        else:
            _close(reading, slot)

    def _submit(self, reading: _Reading, slot: _Slot) -> None:
        self._running += 1
        task = Task(slot.page, reading.document.crop, reading.hashed, slot.outcome is not None)
        self._runner.submit((reading, slot), reading.content, task)

    def _settle(self, reading: _Reading, slot: _Slot, reply: Reply) -> None:
        document, result, only_counted = reading.document, reply.result, slot.outcome is not None
        reading.stamp = reading.stamp or reply.stamp
        if reply.stamp not in (None, reading.stamp):
            result = UnreadableScanError("the file changed while its pages were being read")
        elif result is None and not reading.awaits_count:
            result = UnreadableScanError(f"no such page: the file has {reply.page_count}")
        if isinstance(result, PageError):
            error = type(result)(result.cause, document.file, slot.page)
            slot.outcome = Failed(document.source, document.file, slot.page, error)
        elif result is not None:
            reading.digest = reply.digest or reading.digest
            slot.outcome = document.described(slot.page, reading.digest, reply.turn, *result)
            if reply.turned_round is not None:  # the journal has room for one way up
                description, hands = reply.turned_round
                slot.outcome = replace(
                    slot.outcome, turned_round=description, hands_turned_round=hands
                )
            elif self._note is not None:
                self._note(slot.outcome)
        if reading.awaits_count and reply.page_count is None and not only_counted:
            self._submit(reading, slot)  # its worker is gone, but the other pages may be sound
            return
        if reading.awaits_count:
            reading.awaits_count = False
            later = range(slot.page + 1, (reply.page_count or 0) + 1)
            reading.unsent.extend(filter(self._read.selects, later))
        _close(reading, slot)


def _close(reading: _Reading, slot: _Slot) -> None:
    slot.is_settled = True
    if not reading.unsent:
        reading.content = b""  # lets go of its pixels while the outcome waits for its turn
