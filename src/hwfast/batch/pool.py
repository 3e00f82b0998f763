"""Worker processes, started as they are needed. One that dies costs the page that it was on."""

import select
from collections import deque

from hwfast.batch.work import Answer, Task, Work
from hwfast.batch.worker import Worker
from hwfast.errors import HwfastError, PageError

_MOST_FAILED_STARTS = 3


class Pool:
    def __init__(self, work: Work, size: int) -> None:
        self._work = work
        self._size = size
        self._queues: dict[Worker, deque[tuple[int, Task]]] = {}
        self._started: set[Worker] = set()
        self._failed_starts = 0

    def submit(self, ticket: int, task: Task) -> None:
        worker = min(self._queues, key=lambda one: len(self._queues[one]), default=None)
        if worker is None or (self._queues[worker] and len(self._queues) < self._size):
            worker = Worker(self._work)
            self._queues[worker] = deque()
        self._queues[worker].append((ticket, task))
        worker.send(task)

    def collect(self, *, wait: bool) -> list[tuple[int, Answer]]:
        workers = {worker.answers: worker for worker in self._queues}
        pipes = select.poll()
        for pipe in workers:
            pipes.register(pipe, select.POLLIN)
        answers = []
        for pipe, _ in pipes.poll(None if wait else 0):
            answers += self._hear(workers[pipe])
        return answers

    def close(self) -> None:
        while self._queues:
            self._queues.popitem()[0].stop()

    def _hear(self, worker: Worker) -> list[tuple[int, Answer]]:
        try:
            answer = worker.receive()
        except EOFError:
            return self._replace(worker)
        if answer is not None:
            return [(self._queues[worker].popleft()[0], answer)]
        self._started.add(worker)
        self._failed_starts = 0
        return []

    def _replace(self, worker: Worker) -> list[tuple[int, Answer]]:
        queue, ending = self._queues.pop(worker), worker.stop()
        lost = []
        if worker not in self._started:
            self._failed_starts += 1
            if self._failed_starts > _MOST_FAILED_STARTS * self._size:
                raise HwfastError(f"worker processes do not start ({ending}); try one job")
        elif queue:
            error = PageError(f"the worker process died on this page ({ending})")
            lost.append((queue.popleft()[0], Answer(error)))
        self._started.discard(worker)
        for ticket, task in queue:
            self.submit(ticket, task)
        return lost
