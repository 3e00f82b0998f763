"""One worker process: how it starts, what it does, and how it ends.

A worker is forked where that is safe, and is otherwise a new interpreter. Neither way runs the
caller's script again, so the script needs no `__main__` guard.
"""

import fcntl
import gc
import os
import pickle
import signal
import struct
import sys
from contextlib import suppress
from typing import Any, NoReturn

from hwfast.batch.work import Work

_LENGTH = struct.Struct("Q")
_PIPE_BYTES = 1 << 20
_BLAS_LIMITS = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")
_SPAWNED = """
import sys
sys.path[:] = sys.argv[4:]
from hwfast.batch.worker import serve
serve(None, *map(int, sys.argv[1:4]))
"""


def can_fork() -> bool:
    """Whether this is the process's only thread, so that no lock can be caught held."""
    try:
        return len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208
    except OSError:
        return False


class Worker:
    """The caller's end of a worker, which first says None and then answers tasks in order."""

    def __init__(self, work: Work) -> None:
        their_tasks, self._tasks = os.pipe()
        self.answers, their_answers = os.pipe()
        their_lifeline, self._lifeline = os.pipe()
        theirs = their_tasks, their_answers, their_lifeline
        with suppress(OSError, AttributeError):  # so that it can work on while the caller is busy
            fcntl.fcntl(self.answers, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._parent = os.getpid()
        forks = can_fork()
        # Ctrl-C reaches the whole process group, but only the caller should act on it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._pid = _fork(work, theirs) if forks else _spawn(theirs)
        except OSError:
            _close(self._tasks, self.answers, self._lifeline)
            raise
        finally:
            _close(*theirs)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if not forks:
            self.send(work)

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError):  # `receive` reports the death
            _send(self._tasks, message)

    def receive(self) -> Any:
        """The next message. Raises EOFError if the worker has died."""
        return _receive(self.answers)

    def stop(self) -> str:
        """End the worker, and say what ended it."""
        status = 0
        if os.getpid() == self._parent:  # not a forked child's to end
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self._pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        _close(self._tasks, self.answers, self._lifeline)
        return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"


def serve(work: Work | None, tasks: int, answers: int, lifeline: int) -> None:
    # When the caller dies the lifeline closes, and SIGIO ends the worker even inside a decoder.
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    with suppress(EOFError, BrokenPipeError):
        work = work or _receive(tasks)
        _send(answers, None)
        while True:
            _send(answers, work(_receive(tasks)))


def _fork(work: Work, pipes: tuple[int, int, int]) -> int:
    return os.fork() or _serve_forked(work, pipes)


def _serve_forked(work: Work, pipes: tuple[int, int, int]) -> NoReturn:
    try:
        gc.freeze()  # the caller's objects are not ours to finalise, nor worth copying
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        work.release()
        inherited = map(int, os.listdir("/proc/self/fd"))  # noqa: PTH208
        _close(*(fd for fd in inherited if fd > 2 and fd not in pipes))
        if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
            from threadpoolctl import threadpool_limits

            threadpool_limits(1)
        serve(work, *pipes)
    finally:
        os._exit(1)


def _spawn(pipes: tuple[int, int, int]) -> int:
    copies = [max(pipes) + 1 + index for index in range(len(pipes))]
    return os.posix_spawn(
        sys.executable,
        [sys.executable, "-c", _SPAWNED, *map(str, copies), *map(str, sys.path)],
        os.environ | _BLAS_LIMITS,
        file_actions=[(os.POSIX_SPAWN_DUP2, *pair) for pair in zip(pipes, copies, strict=True)],
    )


def _send(pipe: int, message: object) -> None:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    rest = memoryview(_LENGTH.pack(len(body)) + body)
    while rest:
        rest = rest[os.write(pipe, rest) :]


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
