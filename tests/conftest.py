import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from hwfast import _core

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, which programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real handwriting, which is no part of the repository."""
    folder = os.environ.get("HWFAST_DATA")
    if not folder:
        pytest.skip("HWFAST_DATA names no folder of real handwriting")
    return Path(folder).resolve()


@pytest.fixture(params=sorted({"baseline", _core.best_simd_level()}))
def simd_level(request):
    """Runs a test at each instruction-set level that this CPU has."""
    before = _core.simd_level()
    _core.set_simd_level(request.param)
    yield request.param
    _core.set_simd_level(before)
