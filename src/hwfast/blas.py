"""Keeps BLAS to one thread while hwfast fits or matches.

The matrices are too small to gain from more, and OpenBLAS's threads wait for each other by
spinning: beside a pool of workers, or any busy program, a fit can take a hundred times as long.
"""

import os
import threading
from contextlib import ContextDecorator
from functools import cache
from typing import Any

# Read once, as BLAS does: setting it later changes nothing.
_IS_LIMITED = os.environ.get("OPENBLAS_NUM_THREADS") == "1"


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so the first caller sets it and the last lifts it."""

    def __init__(self) -> None:
        self._callers = 0
        self._limit: Any = None
        self._renew_lock()
        os.register_at_fork(after_in_child=self._renew_lock)

    def _renew_lock(self) -> None:
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            if self._callers == 0 and not _IS_LIMITED:
                self._limit = _controller().limit(limits=1, user_api="blas")
            self._callers += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._callers -= 1
            if self._callers == 0 and self._limit is not None:
                self._limit.restore_original_limits()
                self._limit = None


one_blas_thread = _OneThread()
