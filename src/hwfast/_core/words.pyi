import numpy as np
from numpy.typing import NDArray

from hwfast._core.bitmap import Bitmap, BoundClass
from hwfast._core.page import Handwriting

class CellOptions(metaclass=BoundClass):
    def __init__(
        self, columns: int, rows: int, threshold: float, keep_fine: bool, extended: bool, /
    ) -> None: ...

# Arrays are flat, word after word.
def measure_cells(
    page: Handwriting, standard: bool, options: CellOptions, /
) -> NDArray[np.float32]: ...
def draw_cells(
    page: Handwriting, standard: bool, options: CellOptions, /
) -> NDArray[np.float32]: ...
def measure_geometry(
    page: Handwriting, standard: bool, extended: bool, /
) -> NDArray[np.float32]: ...
def draw_baselines(page: Handwriting, standard: bool, /) -> NDArray[np.float32]: ...
def draw_words(page: Handwriting, standard: bool, deskew: bool, /) -> list[Bitmap]: ...
