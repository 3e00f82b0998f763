"""Chooses where each page is worked on, and gathers the replies."""

import math
import os
import time
from collections import deque
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import cache
from operator import index
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, NamedTuple

from hwfast.batch.sources import Content
from hwfast.batch.work import Reply, Task, Work
from hwfast.errors import HwfastError, PageError

if TYPE_CHECKING:
    from hwfast.batch.dask import DaskExecutor
    from hwfast.batch.pool import ProcessPool

# Up to this many pages are done sooner than a worker is forked, or than an interpreter starts.
_FEW_PAGES_FOR_A_FORK, _FEW_PAGES = 2, 16
_SECONDS_IN_THE_CALLER = 0.15
_TASKS_A_WORKER, _TASKS_A_CLUSTER_THREAD = 4, 8
_WINDOW_A_JOB = 32
_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (
    ["cpu.max"],  # cgroup v2 has quota and period in one file, and v1 in two
    ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"],
)
_HAS_PROCESSES = hasattr(os, "posix_spawn")


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, _quota()))


@cache
def _quota() -> float:
    for files in _QUOTA_FILES:
        with suppress(OSError, ValueError):
            quota, period = (int(n) for file in files for n in (_CGROUP / file).read_text().split())
            if quota > 0:
                return quota / period
    return math.inf


def count_jobs(jobs: int | None) -> int:
    """As joblib counts: -1 is every core, -2 all but one, and so on. None is every core too."""
    if jobs is not None and index(jobs) == 0:
        raise ValueError("jobs cannot be 0: give 1 or more, or None for every core")
    return jobs if jobs is not None and jobs > 0 else max(usable_cores() + 1 + (jobs or -1), 1)


def too_few_for_workers(jobs: int | None) -> int:
    """The most documents that are not worth starting workers for."""
    if jobs is not None or not _HAS_PROCESSES:
        return 1
    from hwfast.batch.pool import can_fork

    return _FEW_PAGES_FOR_A_FORK if can_fork() else _FEW_PAGES


class _Job(NamedTuple):
    ticket: object
    content: Content
    task: Task


class Runner:
    """Files go to processes, since decoders hold the GIL and may crash. Pixels in memory go to
    threads, since the kernels release it and nothing need be copied. A cluster takes both.

    Unless told to `isolate` the decoders, one job stays in the caller, and so does a batch that
    `looks_small` until it turns out not to be.
    """

    def __init__(
        self,
        work: Work,
        jobs: int | None,
        scheduler: Any,
        timeout: float,
        *,
        isolate: bool,
        looks_small: bool,
    ) -> None:
        self._work = work
        self._jobs = count_jobs(jobs)
        self._most_on_cluster = math.inf if jobs is None else self._jobs
        self._timeout = timeout
        self._seconds_here = 0.0
        if scheduler is None and not isolate:
            self._seconds_here = (
                math.inf if self._jobs == 1 else _SECONDS_IN_THE_CALLER * looks_small
            )
        self._pool: ProcessPool | None = None
        self._threads: Executor | None = None
        self._cluster: DaskExecutor | None = None
        if scheduler is not None:
            from hwfast.batch import dask

            self._cluster = dask.DaskExecutor(scheduler)
        self._replies: list[tuple[Any, Reply]] = []
        self._running: dict[Future[Reply], tuple[_Job, Executor]] = {}
        self._finished: SimpleQueue[Future[Reply]] = SimpleQueue()
        # Dask gives up on every task that has outlived several workers, which may hit the
        # neighbours of the page at fault. So each such task gets a last try alone.
        self._suspects: deque[_Job] = deque()
        self._on_trial: _Job | None = None

    @property
    def capacity(self) -> int:
        """How many unanswered tasks keep it busy."""
        if self._suspects or self._on_trial:
            return 0
        if self._cluster is not None:
            return int(min(_TASKS_A_CLUSTER_THREAD * self._cluster.threads, self._most_on_cluster))
        if self._pool is not None and self._threads is None:
            return self._pool.capacity
        return 1 if self._seconds_here > 0 else _TASKS_A_WORKER * self._jobs

    @property
    def window(self) -> int:
        """How many pages may be held, done or not, while the first of them is awaited."""
        return 1 if self._seconds_here > 0 else max(_WINDOW_A_JOB * self._jobs, 2 * self.capacity)

    def submit(self, ticket: object, content: Content, task: Task) -> None:
        if self._seconds_here <= 0:
            self._start(_Job(ticket, content, task))
            return
        start = time.perf_counter()
        reply = self._work(content, task)
        self._seconds_here -= time.perf_counter() - start
        if (reply.page_count or 0) > _FEW_PAGES and self._jobs > 1:
            self._seconds_here = 0
        self._replies.append((ticket, reply))

    def collect(self, *, wait: bool) -> list[tuple[Any, Reply]]:
        """The replies that have come, with their tickets. With `wait`, waits a while for one."""
        if self._suspects and not self._running:
            self._on_trial = self._suspects.popleft()
            self._start(self._on_trial)
        wait = wait and not self._replies and self._finished.empty()
        executors = (executor for _, executor in self._running.values())
        is_elsewhere = wait and any(executor is not self._pool for executor in executors)
        if self._pool is not None:
            self._pool.poll(wait=wait and not is_elsewhere)
        for _ in range(max(self._finished.qsize(), is_elsewhere)):
            self._settle(self._finished.get())
        replies, self._replies = self._replies, []
        return replies

    def close(self) -> None:
        for executor in filter(None, (self._pool, self._threads, self._cluster)):
            executor.shutdown(wait=False, cancel_futures=True)
        self._work.release()

    def _start(self, job: _Job) -> None:
        executor = self._executor_for(job.content)
        future = executor.submit(self._work, job.content, job.task)
        self._running[future] = job, executor
        future.add_done_callback(self._finished.put)

    def _executor_for(self, content: Content) -> Executor:
        if self._cluster is not None:
            return self._cluster
        if isinstance(content, str | bytes) and _HAS_PROCESSES:
            from hwfast.batch.pool import ProcessPool

            self._pool = self._pool or ProcessPool(self._jobs, self._timeout)
            return self._pool
        from concurrent.futures import ThreadPoolExecutor

        self._threads = self._threads or ThreadPoolExecutor(self._jobs)
        return self._threads

    def _settle(self, future: Future[Reply]) -> None:
        job, _ = self._running.pop(future)
        was_alone, self._on_trial = job is self._on_trial, None
        if self._cluster is not None and (error := _cluster_error(future)):
            if not was_alone:
                self._suspects.append(job)
                return
            reply = Reply(error)
        else:
            lost = future.exception()
            reply = Reply(lost) if isinstance(lost, PageError) else future.result()
        self._replies.append((job.ticket, reply))


def _cluster_error(future: Future[Reply]) -> PageError | None:
    """What to report if the task's workers died. Any other failure ends the batch."""
    from hwfast.batch.dask import KilledWorker

    try:
        future.result()
    except KilledWorker:
        return PageError("the cluster's workers died on this page")
    except Exception as error:
        raise HwfastError(f"the cluster cannot run the batch: {error!r}") from error
    return None
