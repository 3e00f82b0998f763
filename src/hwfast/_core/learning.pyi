from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Numbers: TypeAlias = NDArray[np.float32]
_Indices: TypeAlias = NDArray[np.int64]

def nearest_prototypes(
    samples: object, prototypes: object, /
) -> tuple[_Indices, NDArray[np.float64]]: ...
def lvq_epoch(
    samples: object,
    labels: object,
    prototypes: object,
    prototype_labels: object,
    learning_rate: float,
    final_rate: float,
    /,
) -> _Numbers: ...
def kmeans(
    samples: object, k: int, seed: int, start: object, max_iterations: int, /
) -> tuple[_Numbers, _Indices]: ...
def binary_correlation(a: object, b: object, /) -> _Numbers: ...
def best_correlation(a: object, b: object, /) -> tuple[_Numbers, _Indices]: ...
