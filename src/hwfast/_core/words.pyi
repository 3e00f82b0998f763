import numpy as np
from numpy.typing import NDArray

from hwfast._core.bitmap import Bitmap, BoundClass
from hwfast._core.layout import Words
from hwfast._core.page import Handwriting

class CellOptions(metaclass=BoundClass):
    def __init__(
        self,
        *,
        columns: int,
        rows: int,
        corner_threshold: float,
        keep_fine_strokes: bool,
        extended: bool,
        mended_thinning: bool,
        own_ink: bool,
    ) -> None: ...

# Arrays are flat, word after word.
class PageWords(metaclass=BoundClass):
    def __init__(self, page: Handwriting, words: Words, standard: bool, /) -> None: ...
    def measure_cells(self, options: CellOptions, /) -> NDArray[np.float32]: ...
    def draw_cells(self, options: CellOptions, /) -> NDArray[np.float32]: ...
    def measure_geometry(self, extended: bool, /) -> NDArray[np.float32]: ...
    def draw_baselines(self) -> NDArray[np.float32]: ...
    def draw_words(self, deskew_each: bool, /) -> list[Bitmap]: ...
