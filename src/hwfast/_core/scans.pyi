import numpy as np
from numpy.typing import NDArray

def split(
    pixels: NDArray[np.uint8], backdrop: int, is_ycbcr: bool, /
) -> tuple[NDArray[np.uint8], NDArray[np.uint8] | None]: ...
def transposed(view: NDArray[np.uint8], /) -> NDArray[np.uint8]: ...
