from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast._core.bitmap import Bitmap

_Numbers: TypeAlias = NDArray[np.float32]
_Indices: TypeAlias = NDArray[np.int64]

def nearest_prototypes(
    samples: _Numbers, prototypes: _Numbers, /
) -> tuple[_Indices, NDArray[np.float64]]: ...
def lvq_epoch(
    samples: _Numbers,
    labels: _Indices,
    prototypes: _Numbers,
    prototype_labels: _Indices,
    first_rate: float,
    last_rate: float,
    /,
) -> None: ...
def kmeans(
    samples: _Numbers, seed: int | None, max_iterations: int, centres: _Numbers, /
) -> _Indices: ...
def binary_correlation(a: Bitmap, b: Bitmap, /) -> _Numbers: ...
def best_correlation(a: Bitmap, b: Bitmap, /) -> tuple[_Numbers, _Indices]: ...
