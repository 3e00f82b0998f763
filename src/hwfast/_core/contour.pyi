import numpy as np
from numpy.typing import NDArray

from hwfast._core.page import Handwriting

VALUES: int
UNIT: float
CONTRAST_UNIT: float

def describe_borders(page: Handwriting, /) -> NDArray[np.uint8]: ...
