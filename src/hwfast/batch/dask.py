"""A Dask cluster as an executor."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any

import hwfast
from hwfast.errors import HwfastError, MissingExtraError

try:
    from distributed import Client
    from distributed import KilledWorker as KilledWorker
except ImportError:
    raise MissingExtraError("a scheduler needs an extra: pip install 'hwfast[dask]'") from None

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_HEAD_COUNTS = 2


class DaskExecutor(Executor):
    """Dask's own executor, on a client or an address, with a check of the workers' version."""

    def __init__(self, scheduler: Any) -> None:
        self._owns_client = isinstance(scheduler, str)
        self._client = _connect(scheduler) if self._owns_client else scheduler
        self._executor: Executor = self._client.get_executor(pure=False)
        self._threads, self._counted_at = 0, -float("inf")

    @property
    def threads(self) -> int:
        if time.monotonic() > self._counted_at + _SECONDS_BETWEEN_HEAD_COUNTS:
            self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return max(self._threads, 1)

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:  # type: ignore[override]
        # Dask would search plain arguments for keys and tasks.
        return self._executor.submit(
            partial(describe_page, hwfast.__version__, function, arguments)
        )

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._executor.shutdown(wait=wait)  # without waiting, it cancels what is left
        if self._owns_client:
            self._client.close()


def describe_page(version: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    if version != hwfast.__version__:
        raise HwfastError(f"a worker has hwfast {hwfast.__version__}, not {version}")
    return function(*arguments)


def _connect(address: str) -> Any:
    try:
        if not address.strip():  # Dask would start a cluster of its own
            raise ValueError("the address is empty")
        return Client(address, set_as_default=False, timeout=_SECONDS_TO_CONNECT)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise HwfastError(f"no Dask scheduler answers at {address}: {error}") from None
