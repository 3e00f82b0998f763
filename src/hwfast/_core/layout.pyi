import numpy as np
from numpy.typing import NDArray

from hwfast._core.page import Handwriting

def find_layout(
    page: Handwriting, /
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
