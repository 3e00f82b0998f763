"""Each image kernel with its rivals, its target, and the check that they agree.

Rivals get ink as uint8 0 and 255, or as bools where that suits them. They are not made to pad the
image, so where they treat the border differently the check leaves the border out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cc3d
import cv2
import edt
import numpy as np
from skimage.morphology import skeletonize

from benchmarks.rivals import images as written
from hwfast import kernels


@dataclass
class Rival:
    call: Callable
    agrees: Callable  # (their answer, ours)
    takes: str = "bytes"


@dataclass
class Race:
    ours: Callable
    rivals: dict[str, Rival]
    target: float = 1  # On a 300 dpi page; elsewhere we must be no slower.
    takes: str = "bools"


def same_inside(theirs, ours, reach=32):
    inside = tuple(slice(cut := min(reach, side // 3), side - cut) for side in ours.shape)
    return np.array_equal(theirs[inside] != 0, ours[inside] != 0)


def near_inside(theirs, ours):
    """Compares the pixels that are nearer to paper than to the border."""
    rows, columns = (np.minimum(np.arange(side), np.arange(side)[::-1]) for side in ours.shape)
    inside = ours <= np.minimum.outer(rows, columns)
    return np.allclose(theirs[inside], ours[inside], rtol=1e-4)


def same_partition(theirs, ours):
    labels, count = ours
    renumbered = np.zeros(count + 1, theirs.dtype)
    renumbered[labels] = theirs
    return theirs.max() == count and np.array_equal(renumbered[labels], theirs)


def same_areas(theirs, ours):
    return np.array_equal(np.sort(theirs[2][1:, cv2.CC_STAT_AREA]), np.sort(ours.areas))


def same_border_lengths(theirs, ours):
    return sorted(map(len, theirs[0])) == sorted(np.diff(ours.offsets).clip(1).tolist())


def similar_skeleton(theirs, ours):
    """scikit-image has a rule of its own, so only the amount of ink can agree."""
    return 0.7 < theirs.sum() / ours.sum() < 1.4


def nearly_equal(theirs, ours):
    """Allows for the rare pixel that single precision puts on the other side of the threshold."""
    return np.count_nonzero(theirs != ours) <= 1 + ours.size * 1e-6


def morphology(kernel, operation, size, target=1):
    element = np.ones(size, np.uint8)
    opencv = Rival(lambda ink: cv2.morphologyEx(ink, operation, element), same_inside)
    return Race(lambda ink: kernel(ink, size), {"OpenCV": opencv}, target)


def distances(metric, opencv_metric, mask, target=1, **others):
    opencv = Rival(lambda ink: cv2.distanceTransform(ink, opencv_metric, mask), near_inside)
    ours = partial(kernels.distance_transform, metric=metric)
    return Race(ours, {"OpenCV": opencv, **others}, target)


def opencv_otsu(grey):
    return cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]


def opencv_contours(ink):
    return cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)


# OpenCV's thinning is several times slower still, so it takes no part.
SKIMAGE = {"scikit-image": Rival(skeletonize, similar_skeleton, "bools")}

RACES = {
    "binarize": Race(
        kernels.binarize, {"OpenCV": Rival(opencv_otsu, np.array_equal, "grey")}, 2, "grey"
    ),
    "label": Race(
        kernels.label,
        {
            "OpenCV": Rival(lambda ink: cv2.connectedComponents(ink)[1], same_partition),
            "cc3d": Rival(cc3d.connected_components, same_partition, "bools"),
        },
        2.5,
    ),
    "components": Race(
        kernels.components, {"OpenCV": Rival(cv2.connectedComponentsWithStats, same_areas)}, 30
    ),
    "erode 3x3": morphology(kernels.erode, cv2.MORPH_ERODE, (3, 3)),
    "dilate 3x3": morphology(kernels.dilate, cv2.MORPH_DILATE, (3, 3)),
    "opening 3x3": morphology(kernels.opening, cv2.MORPH_OPEN, (3, 3), 2),
    "closing 9x31": morphology(kernels.closing, cv2.MORPH_CLOSE, (9, 31), 5),
    "zhang_suen": Race(kernels.zhang_suen, SKIMAGE, 50),
    "thin": Race(kernels.thin, SKIMAGE, 30),
    "distance_transform": distances(
        "euclidean",
        cv2.DIST_L2,
        cv2.DIST_MASK_PRECISE,
        10,
        edt=Rival(partial(edt.edt, black_border=True), np.allclose, "bools"),
    ),
    "distance_transform chessboard": distances("chessboard", cv2.DIST_C, 3),
    "distance_transform cityblock": distances("cityblock", cv2.DIST_L1, 3),
    "medial_axis": Race(
        kernels.medial_axis, {"OpenCV": Rival(written.medial_axis, same_inside)}, 4
    ),
    "contours": Race(
        kernels.contours, {"OpenCV": Rival(opencv_contours, same_border_lengths)}, 2.5
    ),
    "loop_size": Race(
        kernels.loop_size, {"OpenCV + Numba": Rival(written.loop_size, np.array_equal)}, 5
    ),
    "connectivity_number": Race(
        kernels.connectivity_number,
        {"Numba": Rival(written.connectivity_number, np.array_equal)},
        5,
    ),
    "facet_corners": Race(
        kernels.facet_corners, {"OpenCV + Numba": Rival(written.facet_corners, nearly_equal)}, 5
    ),
}
