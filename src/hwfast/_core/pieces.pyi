import numpy as np
from numpy.typing import NDArray

from hwfast._core.bitmap import BoundClass
from hwfast._core.layout import Layout
from hwfast._core.page import Handwriting

class PlacedShapes(metaclass=BoundClass):
    def __init__(self, page: Handwriting, /) -> None: ...
    def by_band(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]: ...
    def by_line(self, layout: Layout, /) -> tuple[NDArray[np.int32], NDArray[np.float32]]: ...
