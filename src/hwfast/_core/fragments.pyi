import numpy as np
from numpy.typing import NDArray

from hwfast._core.bitmap import Bitmap

LARGEST_WINDOW: int

def cut_windows(ink: Bitmap, size: int, /) -> NDArray[np.uint8]: ...
def count_patterns(windows: Bitmap, size: int, /) -> NDArray[np.int32]: ...
