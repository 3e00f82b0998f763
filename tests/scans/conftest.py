import numpy as np
import pytest

from hwfast.synthetic import write_page


@pytest.fixture(scope="session")
def grey():
    """Black on white, with sides that are no multiple of any block."""
    return np.where(write_page(1, 1, lines=3, dpi=150)[:203, :611] < 128, 0, 255).astype(np.uint8)
