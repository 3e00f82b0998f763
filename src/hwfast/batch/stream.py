"""Keeps a runner busy with a bounded window of pages, and gives out their outcomes in order."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from numpy.typing import NDArray

from hwfast.batch.journal import Notebook
from hwfast.batch.outcomes import Described, Failed, Known, Outcome
from hwfast.batch.sources import Content
from hwfast.batch.work import Answer, Runner, Task
from hwfast.errors import PageError, UnreadableScanError
from hwfast.scans import ReadOptions

_WINDOW = 8
"""How many times its capacity a runner may get ahead of the first page that is not given out."""


class _Slot:
    """A page's place in the output."""

    outcome: Outcome | None = None
    is_settled = False


class _Document:
    """A file's pages in the window. The answer for its first page says how many more it has."""

    def __init__(self, index: int, content: Content, only_page: int | None) -> None:
        self.index = index
        self.content = content
        self.awaits_count = only_page is None
        self.slots: deque[_Slot] = deque()
        self.unsent: deque[int] = deque()


class Stream:
    def __init__(
        self,
        documents: Iterator[tuple[int, Content, int | None]],
        runner: Runner,
        read: ReadOptions,
        *,
        digests: bool,
        known: Callable[[str, int], bool] | None,
        notebook: Notebook | None,
    ) -> None:
        self._documents = documents
        self._runner = runner
        self._read = read
        self._digests = digests or known is not None or notebook is not None
        self._known = known
        self._notebook = notebook
        self._window: deque[_Document] = deque()
        self._held = 0
        self._tickets = count()
        self._running: dict[int, tuple[_Document, _Slot, Task]] = {}

    def __iter__(self) -> Iterator[Outcome]:
        while self._fill():
            first = self._window[0]
            is_ready = bool(first.slots) and first.slots[0].is_settled
            for ticket, answer in self._runner.collect(wait=not is_ready):
                self._settle(*self._running.pop(ticket), answer)
            if first.slots and first.slots[0].is_settled:
                outcome = first.slots.popleft().outcome
                self._held -= 1
                if not first.slots and not first.unsent:
                    self._window.popleft()
                if outcome is not None:
                    yield outcome

    def _fill(self) -> bool:
        """Start pages, earliest first, while there is room. False once all are given out."""
        while len(self._running) < (capacity := self._runner.capacity):
            most = _WINDOW * capacity if capacity > 1 else 1
            document = next((document for document in self._window if document.unsent), None)
            # Later documents may fill the window, but must not hold up the first.
            is_first = document is not None and document is self._window[0]
            if (len(self._window[0].slots) if is_first else self._held) >= most:
                break
            if (document := document or self._next_document()) is None:
                break
            self._start(document, document.unsent.popleft())
        return bool(self._window)

    def _next_document(self) -> _Document | None:
        for index, content, only_page in self._documents:
            document = _Document(index, content, only_page)
            first_page = self._read.pages.first if self._read.pages else 1
            document.unsent.append(first_page if only_page is None else only_page)
            self._window.append(document)
            return document
        return None

    def _start(self, document: _Document, page: int) -> None:
        document.slots.append(slot := _Slot())
        self._held += 1
        slot.outcome = self._recall(document, page)
        if slot.outcome is None or document.awaits_count:
            self._submit(document, slot, page)
        else:
            document.content.drop_pixels()
            slot.is_settled = True

    def _recall(self, document: _Document, page: int) -> Outcome | None:
        if not self._digests or not (digest := document.content.digest):
            return None
        if self._known is not None and self._known(digest, page):
            return Known(document.index, document.content.file, page, digest)
        description = self._notebook.recall(digest, page) if self._notebook else None
        return None if description is None else self._described(document, page, description)

    def _submit(self, document: _Document, slot: _Slot, page: int) -> None:
        task = Task(document.content.source, page, counts_only=slot.outcome is not None)
        self._running[ticket := next(self._tickets)] = document, slot, task
        self._runner.submit(ticket, task)

    def _settle(self, document: _Document, slot: _Slot, task: Task, answer: Answer) -> None:
        result, page_count = answer
        if result is None and not document.awaits_count:
            result = UnreadableScanError(f"no such page: the file has {page_count}")
        if isinstance(result, PageError):
            file = document.content.file
            error = type(result)(result.cause, file, task.page)
            slot.outcome = Failed(document.index, file, task.page, error)
        elif result is not None:
            slot.outcome = self._described(document, task.page, result)
            if self._notebook is not None and slot.outcome.digest:
                self._notebook.note(slot.outcome.digest, task.page, result)
        if document.awaits_count and page_count is None and not task.counts_only:
            self._submit(document, slot, task.page)  # the file's other pages may be sound
            return
        if document.awaits_count:
            document.awaits_count = False
            later = range(task.page + 1, (page_count or 0) + 1)
            document.unsent.extend(filter(self._read.selects, later))
        document.content.drop_pixels()
        slot.is_settled = True

    def _described(self, document: _Document, page: int, description: NDArray[Any]) -> Described:
        digest = document.content.digest if self._digests else ""
        return Described(document.index, document.content.file, page, digest, description)
