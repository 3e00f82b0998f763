"""Times one contender on one case. `python -m benchmarks.table` sets the results side by side."""

import os
import sys
import time
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from hwfast import _core

SECONDS_EACH = 0.15
# Quicker calls are timed in batches, so that the clock's own cost does not count.
SHORTEST_ROUND = 2e-4


def pytest_addoption(parser):
    parser.addoption("--scans", type=Path, help="also time the kernels on this folder of scans")


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_update_machine_info(machine_info):
    machine_info["simd_level"] = _core.simd_level()
    machine_info["cores"] = os.cpu_count()


@pytest.fixture
def race(benchmark):
    """Times `call` on one thread and returns its result, for the test to assert.

    Our contender is "hwfast"; "hwfast ..." is another form of it, and any other name is a rival.
    `target` is the wanted ratio over the fastest rival.
    """

    def run(*, kernel, case, contender, call, target=None, pixels=None):
        benchmark.group = f"{kernel}: {case}"
        benchmark.extra_info.update(
            kernel=kernel,
            case=case,
            contender=contender,
            target=target,
            pixels=pixels,
        )
        if "cv2" in sys.modules:
            sys.modules["cv2"].setNumThreads(1)
        with threadpool_limits(1):
            start = time.perf_counter()
            answer = call()
            once = time.perf_counter() - start
            if once < 10 * SECONDS_EACH:  # Time again: the first call may have had to set up.
                start = time.perf_counter()
                call()
                once = time.perf_counter() - start
            batch = max(1, int(SHORTEST_ROUND / once))
            rounds = max(3 if once < 1 else 1, int(SECONDS_EACH / (once * batch)))
            benchmark.pedantic(lambda: call() is None, rounds=rounds, iterations=batch)
        return answer

    return run
