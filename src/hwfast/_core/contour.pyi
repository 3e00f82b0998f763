import numpy as np
from numpy.typing import NDArray

from hwfast._core.page import Handwriting

VALUES: int
UNIT: float
DIFFERENCE_UNIT: float

def describe_contours(page: Handwriting, /) -> NDArray[np.uint8]: ...
