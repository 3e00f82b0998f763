import numpy  # noqa: F401 (loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from hwfast.blas import one_blas_thread


def numpy_threads():
    return next(one["num_threads"] for one in threadpool_info() if "numpy" in one["filepath"])


def test_the_limit_holds_until_the_last_caller_leaves(monkeypatch):
    monkeypatch.setattr("hwfast.blas._IS_LIMITED", False)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # too late for BLAS to see
    with threadpool_limits(2):
        with one_blas_thread:
            with one_blas_thread:
                pass
            assert numpy_threads() == 1
        assert numpy_threads() == 2
