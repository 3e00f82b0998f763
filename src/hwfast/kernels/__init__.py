"""Exact, fast kernels on binary images and tables of numbers.

Ink is any non-zero value of a 2-D bool or integer image, given as a Bitmap or as anything that
NumPy can read. Outside the image is paper. Points are (row, column).
"""

from hwfast._core.bitmap import Bitmap
from hwfast.kernels.borders import Contour, Contours, contours
from hwfast.kernels.distance import distance_transform, medial_axis
from hwfast.kernels.learning import (
    best_correlation,
    binary_correlation,
    kmeans,
    lvq_epoch,
    nearest_prototypes,
)
from hwfast.kernels.morphology import closing, dilate, erode, opening
from hwfast.kernels.regions import Components, components, label, loop_size
from hwfast.kernels.skeleton import connectivity_number, facet_corners, thin, zhang_suen
from hwfast.kernels.threshold import binarize, otsu_threshold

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
