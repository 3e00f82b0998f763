"""Runs tasks on a Dask cluster."""

import time
from collections import deque
from functools import partial
from queue import SimpleQueue
from typing import Any

import hwfast
from hwfast.batch.work import Answer, Task, Work
from hwfast.errors import HwfastError, MissingExtraError, PageError

try:
    from distributed import Client, KilledWorker
except ImportError:
    raise MissingExtraError("a scheduler needs an extra: pip install 'hwfast[dask]'") from None

_TASKS_A_THREAD = 8
_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_HEAD_COUNTS = 2


def describe_page(work: Work, task: Task, version: str) -> Answer:
    if version != hwfast.__version__:
        raise HwfastError(f"a worker has hwfast {hwfast.__version__}, not {version}")
    return work(task)


class ClusterRunner:
    """Dask gives a dead worker's tasks to the others, and gives up on those that outlive several.

    That may hit the neighbours of the page at fault, so each such task gets a last try alone.
    """

    def __init__(self, work: Work, scheduler: Any) -> None:
        self._work = work
        self._owns_client = isinstance(scheduler, str)
        self._client = _connect(scheduler) if self._owns_client else scheduler
        self._running: dict[Any, tuple[int, Task]] = {}
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._suspects: deque[tuple[int, Task]] = deque()
        self._on_trial: int | None = None
        self._threads, self._counted_at = 0, -float("inf")

    @property
    def capacity(self) -> int:
        if self._suspects or self._on_trial is not None:
            return 0
        if time.monotonic() > self._counted_at + _SECONDS_BETWEEN_HEAD_COUNTS:
            self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return _TASKS_A_THREAD * max(self._threads, 1)

    def submit(self, ticket: int, task: Task) -> None:
        # Dask would search plain arguments for keys and tasks.
        call = partial(describe_page, self._work, task, hwfast.__version__)
        future = self._client.submit(call, pure=False, priority=-ticket)
        self._running[future] = ticket, task
        future.add_done_callback(self._finished.put)

    def collect(self, *, wait: bool) -> list[tuple[int, Answer]]:
        if self._suspects and not self._running:
            self._on_trial, task = self._suspects.popleft()
            self.submit(self._on_trial, task)
        futures = [self._finished.get()] if wait else []
        futures += [self._finished.get() for _ in range(self._finished.qsize())]
        return [answer for future in futures if (answer := self._answer_of(future))]

    def close(self) -> None:
        self._running.clear()  # Dask drops the tasks whose futures are gone
        if self._owns_client:
            self._client.close()

    def _answer_of(self, future: Any) -> tuple[int, Answer] | None:
        ticket, task = self._running.pop(future)
        was_alone, self._on_trial = ticket == self._on_trial, None
        try:
            return ticket, future.result()
        except KilledWorker:
            if was_alone:
                return ticket, Answer(PageError("the cluster's workers died on this page"))
            self._suspects.append((ticket, task))
            return None
        except Exception as error:
            raise HwfastError(f"the cluster cannot run the batch: {error}") from error


def _connect(address: str) -> Any:
    try:
        if not address.strip():  # Dask would start a cluster of its own
            raise ValueError("the address is empty")
        return Client(address, set_as_default=False, timeout=_SECONDS_TO_CONNECT)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise HwfastError(f"no Dask scheduler answers at {address}: {error}") from None
