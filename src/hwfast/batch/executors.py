"""Runs tasks on this machine: in the caller, in threads or in worker processes."""

import math
import os
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hwfast.batch.work import Answer, Task, Work

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from hwfast.batch.pool import Pool

SMALL_BATCH = 16
"""Up to this many pages are done sooner than a new interpreter starts."""

_PATIENCE_SECONDS = 0.15
_TASKS_A_WORKER = 4


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, math.ceil(quota / period))
    return cores or 1


class LocalRunner:
    """Files go to processes, since decoders hold the GIL and may crash. Pages in memory go to
    threads, since the kernels release it and nothing need be copied.

    A batch that `looks_small` stays in the caller until it turns out not to be.
    """

    def __init__(self, work: Work, jobs: int, *, looks_small: bool) -> None:
        self._work = work
        self._jobs = jobs
        self._patience = _PATIENCE_SECONDS if looks_small else 0.0
        self._answers: list[tuple[int, Answer]] = []
        self._pool: Pool | None = None
        self._threads: ThreadPoolExecutor | None = None
        self._futures: deque[tuple[int, Future[Answer]]] = deque()

    @property
    def capacity(self) -> int:
        return 1 if self._jobs == 1 or self._patience > 0 else _TASKS_A_WORKER * self._jobs

    def submit(self, ticket: int, task: Task) -> None:
        if self.capacity == 1:
            start = time.perf_counter()
            answer = self._work(task)
            self._patience -= time.perf_counter() - start
            if (answer.page_count or 0) > SMALL_BATCH:
                self._patience = 0
            self._answers.append((ticket, answer))
        elif isinstance(task.source, str):
            from hwfast.batch.pool import Pool

            self._pool = self._pool or Pool(self._work, self._jobs)
            self._pool.submit(ticket, task)
        else:
            from concurrent.futures import ThreadPoolExecutor

            self._threads = self._threads or ThreadPoolExecutor(self._jobs)
            self._futures.append((ticket, self._threads.submit(self._work, task)))

    def collect(self, *, wait: bool) -> list[tuple[int, Answer]]:
        answers, self._answers = self._answers, []
        while self._futures and (self._futures[0][1].done() or (wait and not answers)):
            ticket, future = self._futures.popleft()
            answers.append((ticket, future.result()))
        if self._pool is not None:
            answers += self._pool.collect(wait=wait and not answers)
        return answers

    def close(self) -> None:
        if self._pool is not None:
            self._pool.close()
        if self._threads is not None:
            self._threads.shutdown(wait=False, cancel_futures=True)
        self._work.release()
