import numpy as np
import pytest

from hwfast.scans import content
from hwfast.synthetic import write_page


@pytest.fixture(scope="session")
def grey():
    """Black on white, with sides that are no multiple of any block."""
    return np.where(write_page(1, 1, lines=3, dpi=150)[:203, :611] < 128, 0, 255).astype(np.uint8)


@pytest.fixture
def large(monkeypatch):
    """Every file counts as too large to hold."""
    monkeypatch.setattr(content, "_LARGEST_HELD", 0)


@pytest.fixture(params=["held", "large"])
def either_way(request):
    if request.param == "large":
        request.getfixturevalue("large")
