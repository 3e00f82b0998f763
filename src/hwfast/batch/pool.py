"""Worker processes for POSIX systems. One that dies or hangs costs the call that it was on.

A worker is forked where that is safe, and is otherwise a new interpreter. Neither way runs the
caller's script again, so the script needs no `__main__` guard. The pool has no thread, which would
rule out forking: its futures make progress in `poll`. docs/architecture.md says why it is our own.
"""

import fcntl
import gc
import os
import pickle
import select
import signal
import struct
import sys
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from importlib import import_module
from itertools import zip_longest
from typing import Any, NoReturn, TypeAlias

from hwfast.blas import ONE_THREAD, one_blas_thread
from hwfast.errors import HwfastError, PageError

_Call: TypeAlias = tuple[Any, ...]
"""A function and its arguments."""

_MOST_FAILED_STARTS = 3
# Time is counted in such steps, so that a job suspended by Ctrl-Z does not seem to have hung.
_SECONDS_A_POLL = 1
# Waking for each reply would cost a small page a third of its time, so a worker is given about so
# much to do, and is left alone for half of it.
_SECONDS_QUEUED, _SHORTEST_QUEUE, _LONGEST_QUEUE = 0.04, 4, 32
_LENGTH = struct.Struct("Q")
_PIPE_BYTES = 1 << 20
_SPAWNED = """
import sys
sys.path[:] = sys.argv[4:]
from hwfast.batch.pool import serve
serve((), *map(int, sys.argv[1:4]))
"""


def can_fork() -> bool:
    """Whether this is the process's only thread, so that no lock can be caught held."""
    try:
        return len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208
    except OSError:
        return False


class ProcessPool(Executor):
    """Starts workers as they are needed. A call that loses its worker raises PageError."""

    def __init__(self, size: int, timeout: float) -> None:
        self._size = size
        self._timeout = timeout
        self._workers: list[_Worker] = []
        self._failed_starts = 0
        self._seconds_a_call = 0.0

    @property
    def capacity(self) -> int:
        """How many unanswered calls keep it busy."""
        depth = int(_SECONDS_QUEUED / self._seconds_a_call) if self._seconds_a_call else 0
        return self._size * min(max(depth, _SHORTEST_QUEUE), _LONGEST_QUEUE)

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:  # type: ignore[override]
        self._assign(future := Future[Any](), (function, *arguments))
        return future

    def poll(self, *, wait: bool) -> None:
        """Pass on calls and settle futures. With `wait`, waits a little for something to happen."""
        pipes = select.poll()
        for worker in self._workers:
            pipes.register(worker.replies, select.POLLIN)
            if worker.unsent:
                pipes.register(worker.calls, select.POLLOUT)
        start = time.monotonic()
        ready = dict(pipes.poll(0))
        if wait and not ready:
            fewest = min((len(worker.queue) for worker in self._workers), default=0)
            if fewest > _SHORTEST_QUEUE:
                time.sleep(min(fewest * self._seconds_a_call, _SECONDS_QUEUED) / 2)
            ready = dict(pipes.poll(1000 * _SECONDS_A_POLL))
        waited = min(time.monotonic() - start, _SECONDS_A_POLL)
        for worker in list(self._workers):
            worker.flush()
            worker.silence += waited if worker.queue else 0
            if worker.replies in ready:
                self._hear(worker)
            elif worker.silence > self._timeout:
                self._replace(worker, f"took over {self._timeout:g} seconds; see --timeout")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _assign(self, future: Future[Any], call: _Call) -> None:
        worker = min(self._workers, key=lambda one: len(one.queue), default=None)
        if worker is None or (worker.queue and len(self._workers) < self._size):
            self._workers.append(worker := _Worker(call))
        worker.send(future, call)

    def _hear(self, worker: "_Worker") -> None:
        try:
            reply, seconds = _receive(worker.replies)
        except EOFError:
            self._replace(worker)
            return
        if worker.has_started:
            worker.queue.popleft()[0].set_result(reply)
            self._seconds_a_call += (seconds - self._seconds_a_call) / (
                4 if self._seconds_a_call else 1
            )
        worker.has_started, worker.silence, self._failed_starts = True, 0, 0

    def _replace(self, worker: "_Worker", cause: str | None = None) -> None:
        self._workers.remove(worker)
        ending = worker.stop()
        if not worker.has_started:
            self._failed_starts += 1
            if self._failed_starts > _MOST_FAILED_STARTS * self._size:
                raise HwfastError(f"worker processes do not start ({cause or ending})")
        elif worker.queue:
            error = PageError(cause or f"the worker process died on this page ({ending})")
            worker.queue.popleft()[0].set_exception(error)
        for future, call in worker.queue:
            self._assign(future, call)


class _Worker:
    """The caller's end of a worker, which says when it has started and then answers in order."""

    def __init__(self, first: _Call) -> None:
        self.queue: deque[tuple[Future[Any], _Call]] = deque()
        self.unsent = bytearray()
        self.has_started = False
        self.silence = 0.0
        their_calls, self.calls = os.pipe()
        self.replies, their_replies = os.pipe()
        their_lifeline, self._lifeline = os.pipe()
        theirs = their_calls, their_replies, their_lifeline
        os.set_blocking(self.calls, False)  # a worker that hangs must not hold up the caller
        with suppress(OSError, AttributeError):  # so that it can work on while the caller is busy
            for pipe in self.calls, self.replies:
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._parent = os.getpid()
        self._last = first if can_fork() else ()
        # Ctrl-C reaches the whole process group, but only the caller should act on it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._pid = (
                (os.fork() or _serve_forked(first, theirs)) if self._last else _spawn(theirs)
            )
        except OSError:
            _close(self.calls, self.replies, self._lifeline)
            raise
        finally:
            _close(*theirs)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def send(self, future: Future[Any], call: _Call) -> None:
        """What the last call had too, such as the method or a book's bytes, is not sent again."""
        self.queue.append((future, call))
        pairs = enumerate(zip_longest(call, self._last))
        changes = {place: new for place, (new, old) in pairs if new is not old}
        # The function may hold a class of the caller's script, which a new interpreter lacks.
        pickler = import_module("cloudpickle") if 0 in changes else pickle
        self.unsent += _framed(pickler.dumps(changes, pickle.HIGHEST_PROTOCOL))
        self._last = call
        self.flush()

    def flush(self) -> None:
        with suppress(BlockingIOError, BrokenPipeError):  # its replies' pipe reports a death
            while self.unsent:
                del self.unsent[: os.write(self.calls, self.unsent)]

    def stop(self) -> str:
        """End the worker, and say what ended it."""
        status = 0
        if os.getpid() == self._parent:  # not a forked child's to end
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self._pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        _close(self.calls, self.replies, self._lifeline)
        return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"


def serve(first: _Call, calls: int, replies: int, lifeline: int) -> None:
    # When the caller dies the lifeline closes, and SIGIO ends the worker even inside a decoder.
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    call, reply = dict(enumerate(first)), (None, 0.0)
    with suppress(EOFError, BrokenPipeError), os.fdopen(replies, "wb") as pipe:
        while True:
            pipe.write(_framed(pickle.dumps(reply, pickle.HIGHEST_PROTOCOL)))
            pipe.flush()
            call |= _receive(calls)
            function, *arguments = call.values()
            start = time.monotonic()
            reply = function(*arguments), time.monotonic() - start


def _serve_forked(first: _Call, pipes: tuple[int, int, int]) -> NoReturn:
    try:
        gc.freeze()  # the caller's objects are not ours to finalise, nor worth copying
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        inherited = map(int, os.listdir("/proc/self/fd"))  # noqa: PTH208
        _close(*(fd for fd in inherited if fd > 2 and fd not in pipes))
        with one_blas_thread:
            serve(first, *pipes)
    finally:
        os._exit(1)


def _spawn(pipes: tuple[int, int, int]) -> int:
    copies = [max(pipes) + 1 + index for index in range(len(pipes))]
    return os.posix_spawn(
        sys.executable,
        [sys.executable, "-c", _SPAWNED, *map(str, copies), *map(str, sys.path)],
        os.environ | ONE_THREAD,
        file_actions=[(os.POSIX_SPAWN_DUP2, *pair) for pair in zip(pipes, copies, strict=True)],
    )


def _framed(body: bytes) -> bytes:
    return _LENGTH.pack(len(body)) + body


def _receive(pipe: int) -> Any:
    (length,) = _LENGTH.unpack(_read(pipe, _LENGTH.size))
    return pickle.loads(_read(pipe, length))


def _read(pipe: int, length: int) -> bytearray:
    data = bytearray(length)
    rest = memoryview(data)
    while rest:
        if not (count := os.readv(pipe, [rest])):
            raise EOFError
        rest = rest[count:]
    return data


def _close(*descriptors: int) -> None:
    for descriptor in descriptors:
        with suppress(OSError):
            os.close(descriptor)
