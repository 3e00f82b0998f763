import numpy as np
from numpy.typing import NDArray

from hwfast._core.bitmap import Bitmap
from hwfast._core.page import Handwriting

def find_layout(
    page: Handwriting, /
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def count_lines_by_column(ink: Bitmap, /) -> int: ...
