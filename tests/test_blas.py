import os
import subprocess
import sys

import numpy  # noqa: F401 (loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from hwfast.blas import one_blas_thread


def numpy_threads():
    return next(one["num_threads"] for one in threadpool_info() if "numpy" in one["filepath"])


def test_the_limit_holds_until_the_last_caller_leaves(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # too late for BLAS to see
    with threadpool_limits(2):
        with one_blas_thread:
            with one_blas_thread:
                pass
            assert numpy_threads() == 1
        assert numpy_threads() == 2


def test_the_limit_holds_if_its_variable_is_set_between_numpy_and_hwfast():
    script = """
import os, numpy, threadpoolctl
threadpoolctl.threadpool_limits(2)
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from hwfast.blas import one_blas_thread
with one_blas_thread:
    assert [one["num_threads"] for one in threadpoolctl.threadpool_info()] == [1]
"""
    subprocess.run(
        [sys.executable, "-c", script], check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    )


def test_a_blas_that_loads_under_the_limit_is_limited_and_freed_too():
    script = """
import numpy, threadpoolctl
from hwfast.blas import one_blas_thread
threads = lambda: {one["num_threads"] for one in threadpoolctl.threadpool_info()}
threadpoolctl.threadpool_limits(2)
with one_blas_thread:
    import scipy.linalg
    threadpoolctl.ThreadpoolController().lib_controllers[-1].set_num_threads(2)
    one_blas_thread.look_again()
    assert threads() == {1}
assert 2 in threads()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
