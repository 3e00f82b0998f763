"""Images to try the kernels on, and one way to call each kernel and its twin."""

import numpy as np
from hypothesis import strategies as st
from scipy import ndimage

from hwfast import _core, kernels

# Every kernel that takes ink, with each of its options.
CALLS = [
    *[
        (name, {"connectivity": connectivity})
        for name in ("label", "components", "connectivity_number")
        for connectivity in (4, 8)
    ],
    *[(name, {"size": (2, 5)}) for name in ("erode", "dilate", "opening", "closing")],
    *[("distance_transform", {"metric": m}) for m in ("euclidean", "chessboard", "cityblock")],
    *[("medial_axis", {"metric": metric}) for metric in ("chessboard", "cityblock")],
    *[(name, {}) for name in ("loop_size", "zhang_suen", "thin", "facet_corners", "contours")],
]
CALL_NAMES = ["-".join([name, *map(str, options.values())]) for name, options in CALLS]


def run(name, ink, **options):
    """The kernel's result in the form that its twin gives."""
    result = getattr(kernels, name)(ink, **options)
    if name == "components":
        return result.boxes, result.areas, result.centroids
    if name == "contours":
        return [(contour.start, contour.codes.tolist(), contour.is_hole) for contour in result]
    return np.asarray(result) if isinstance(result, kernels.Bitmap) else result


def assert_same(actual, expected):
    if isinstance(expected, np.ndarray):
        assert actual.shape == expected.shape
        np.testing.assert_array_equal(actual, expected)
    elif isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair)
    else:
        assert actual == expected


def at_each_level(kernel, *arguments, **options):
    before = _core.simd_level()
    results = []
    try:
        for level in {"baseline", _core.best_simd_level()}:
            _core.set_simd_level(level)
            results.append(kernel(*arguments, **options))
    finally:
        _core.set_simd_level(before)
    return results


def assert_gives(expected, kernel, *arguments, **options):
    for result in at_each_level(kernel, *arguments, **options):
        assert_same(result, expected)


def blots(shape, *, seed=0, share=0.5, blur=0):
    """Random ink: noise, or with `blur` blots and strokes."""
    field = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), blur)
    return field < np.quantile(field, share)


def picture(*rows):
    return np.array([[mark == "#" for mark in row] for row in rows])


@st.composite
def inks(draw):
    """Small images, often about as wide as a word of bits or a vector of them."""
    width = draw(st.integers(1, 40) | st.sampled_from([63, 64, 65, 127, 128, 129, 255, 256, 257]))
    height = draw(st.integers(1, min(30, 1300 // width)))
    return blots(
        (height, width),
        seed=draw(st.integers(0, 2**16)),
        share=draw(st.sampled_from([0.03, 0.2, 0.5, 0.7, 0.95])),
        blur=draw(st.sampled_from([0, 1, 3])),
    )
