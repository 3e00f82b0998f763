"""Exact, fast kernels on binary images and tables of numbers.

Ink is any non-zero value of a 2-D bool or integer image, given as a Bitmap or as anything that
NumPy can read. Outside the image is paper. Points are (row, column).

The C++ kernels check the values of their arguments, for Python and C alike.
"""

from hwfast._core.bitmap import Bitmap
from hwfast.kernels.ink import binarize, closing, dilate, erode, opening, otsu_threshold
from hwfast.kernels.learning import (
    best_correlation,
    binary_correlation,
    kmeans,
    lvq_epoch,
    nearest_prototypes,
)
from hwfast.kernels.regions import (
    Components,
    Contour,
    Contours,
    components,
    contours,
    label,
    loop_size,
)
from hwfast.kernels.skeleton import (
    connectivity_number,
    distance_transform,
    facet_corners,
    medial_axis,
    thin,
    zhang_suen,
)

__all__ = [
    "Bitmap",
    "Components",
    "Contour",
    "Contours",
    "best_correlation",
    "binarize",
    "binary_correlation",
    "closing",
    "components",
    "connectivity_number",
    "contours",
    "dilate",
    "distance_transform",
    "erode",
    "facet_corners",
    "kmeans",
    "label",
    "loop_size",
    "lvq_epoch",
    "medial_axis",
    "nearest_prototypes",
    "opening",
    "otsu_threshold",
    "thin",
    "zhang_suen",
]
