"""Keeps BLAS to one thread while hwfast fits or matches.

The matrices are too small to gain from more, and OpenBLAS's threads wait for each other by
spinning: beside a pool of workers, or any busy program, a fit can take a hundred times as long.
BLAS itself is asked, since its environment variable may have been set after it loaded.
"""

import os
import sys
import threading
from contextlib import ContextDecorator
from typing import Any

from hwfast.lazy import at_fork, lazy_property

ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")
"""The environment in which BLAS starts no threads."""


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so the first caller sets it and the last lifts it."""

    def __init__(self) -> None:
        self._callers = 0
        self._limited: list[tuple[Any, int]] = []
        self._renew_lock()
        at_fork(after_in_child=self._renew_lock)

    def _renew_lock(self) -> None:
        self._lock = threading.Lock()

    def for_good(self) -> None:
        """For a program that is ours alone. NumPy then loads sooner, and workers can be forked."""
        if "numpy" not in sys.modules:
            os.environ.update(ONE_THREAD)
            vars(self)["_libraries"] = []

    @lazy_property
    def _libraries(self) -> list[Any]:
        from threadpoolctl import ThreadpoolController

        return list(ThreadpoolController().select(user_api="blas").lib_controllers)

    def look_again(self) -> None:
        """For a caller under the limit who has loaded another BLAS."""
        with self._lock:
            vars(self).pop("_libraries", None)
            self._limit()

    def _limit(self) -> None:
        for library in self._libraries:
            if (threads := library.num_threads) != 1:
                self._limited.append((library, threads))
                library.set_num_threads(1)

    def __enter__(self) -> None:
        with self._lock:
            if self._callers == 0:
                self._limit()
            self._callers += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._callers -= 1
            if self._callers == 0:
                while self._limited:
                    library, threads = self._limited.pop()
                    library.set_num_threads(threads)


one_blas_thread = _OneThread()
