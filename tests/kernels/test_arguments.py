"""What the image kernels take, and what they refuse."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from hwfast import Bitmap, kernels
from hwfast._core.page import Handwriting
from tests.kernels.images import CALL_NAMES, CALLS, assert_same, blots, run

each_call = pytest.mark.parametrize(("name", "options"), CALLS, ids=CALL_NAMES)
INK = blots((70, 131), blur=1)


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def layouts(image):
    read_only = image.copy()
    read_only.flags.writeable = False
    yield from (read_only, np.asfortranarray(image), memoryview(image), Tensor(image))
    for stored in (image, np.asfortranarray(image)):
        for axes in (0, 1, (0, 1)):
            yield np.flip(np.flip(stored, axes).copy("K"), axes)
        yield np.pad(stored, 3, constant_values=1)[3:-3, 3:-3]
    yield image.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3]


def forms(ink):
    yield from layouts(ink)
    yield from layouts(ink.astype(np.int32))
    yield from (ink * np.uint8(255), ink * np.int8(-128), (ink * np.uint8(255)).view(bool))
    yield from (ink * np.uint16(256), ink * np.int64(-(2**40)), ink.astype(">u4"))
    yield from (Image.fromarray(ink), Image.fromarray(ink * np.uint8(255)), ink.tolist())


@pytest.mark.usefixtures("simd_level")
@each_call
def test_every_form_of_the_same_ink_gives_the_same_result(name, options):
    ink = INK.copy()
    packed, expected = Bitmap(ink), run(name, ink, **options)
    for form in [*forms(ink), packed]:
        assert_same(run(name, form, **options), expected)
    assert_same(ink, INK)
    assert_same(np.asarray(packed), INK)


def test_every_form_of_the_same_grey_gives_the_same_ink():
    grey = np.random.default_rng(0).integers(0, 256, (40, 90), np.uint8)
    for form in [*layouts(grey), Image.fromarray(grey)]:
        assert_same(kernels.binarize(form), grey <= kernels.otsu_threshold(grey))


@pytest.mark.parametrize("line", [INK[:1], INK[:, :1], INK[:1, :1]])
def test_broadcast_arrays(line):
    ink = np.broadcast_to(line, INK.shape)
    assert_same(np.asarray(Bitmap(ink)), ink)


@each_call
def test_a_bitmap_comes_back_in_place_of_a_bool_array(name, options):
    kernel = getattr(kernels, name)
    plain, packed = kernel(INK, **options), kernel(Bitmap(INK), **options)
    if isinstance(plain, np.ndarray) and plain.dtype == bool:
        assert plain.view(np.uint8).max() == 1
        assert isinstance(packed, Bitmap)
        # Counting whole rows, and labelling, would both find any stray bits past the width.
        assert packed.count() == plain.sum() == kernels.components(packed).areas.sum()
    else:
        assert type(packed) is type(plain)


@each_call
@pytest.mark.parametrize(
    ("ink", "error", "message"),
    [
        (np.zeros((3, 3, 3), bool), ValueError, r"ink .* shape \(3, 3, 3\)"),
        (np.zeros(3, bool), ValueError, r"ink .* shape \(3,\)"),
        (np.full((3, 3), np.nan), TypeError, "ink .* float64"),
        (None, TypeError, "ink .* NoneType"),
        ("page.png", TypeError, "ink .* str"),
        (np.broadcast_to(np.int64(1), (2**16, 2**15)), ValueError, "limits"),
        (np.zeros((2**40, 0), bool), ValueError, "limits"),
    ],
    ids=["3-D", "1-D", "NaN", "None", "str", "large", "long"],
)
def test_what_is_no_ink_is_refused(name, options, ink, error, message):
    with pytest.raises(error, match=message):
        run(name, ink, **options)


@pytest.mark.parametrize("kernel", [kernels.otsu_threshold, kernels.binarize])
def test_what_is_no_grey_image_is_refused(kernel):
    for dtype in ("float32", "uint16", "int8", "bool"):
        with pytest.raises(TypeError, match=f"grey .* {dtype}"):
            kernel(np.zeros((3, 3), dtype))
    with pytest.raises(ValueError, match=r"grey .* shape \(4, 4, 3\)"):
        kernel(Image.new("RGB", (4, 4)))


@pytest.mark.parametrize(
    ("name", "option", "values"),
    [
        ("label", "connectivity", [6, 1, "8", None, 8.0]),
        ("components", "connectivity", [2]),
        ("connectivity_number", "connectivity", [np.array([4, 8])]),
        ("erode", "size", [(0, 3), (3, -1), 3, (3,), (3, 3, 3), (1.5, 2), None, "33"]),
        ("closing", "size", [np.ones((2, 2), int), (np.nan, 1)]),
        ("distance_transform", "metric", ["taxicab", 2, None, []]),
        ("medial_axis", "metric", ["euclidean"]),
        ("facet_corners", "threshold", [np.nan, np.inf, -1, "1", None, 10**400]),
        ("binarize", "packed", ["yes", None]),
    ],
)
def test_a_wrong_option_is_named(name, option, values):
    for value in values:
        with pytest.raises((TypeError, ValueError), match=f"^{option} must"):
            run(name, INK.view(np.uint8), **{option: value})


@pytest.mark.parametrize("ink", [INK, INK[:0], INK[:, :0], INK[:, :64]])
def test_a_bitmap_pickles_and_copies(ink):
    packed = Bitmap(ink)
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    pickled = [pickle.loads(pickle.dumps(packed, protocol)) for protocol in protocols]
    for twin in [*pickled, copy.deepcopy(packed), Bitmap(packed)]:
        assert twin.shape == ink.shape
        assert_same(np.asarray(twin), ink)


def test_a_damaged_pickle_is_refused():
    for state in [(2, 2, b"short"), (-1, 0, b""), (2**40, 0, b"")]:
        with pytest.raises(ValueError, match=r"damaged|limits"):
            Bitmap.__new__(Bitmap).__setstate__(state)


@pytest.mark.parametrize("use", [kernels.label, np.asarray, repr, pickle.dumps, Bitmap.count])
def test_a_bitmap_that_was_never_filled_is_refused(use):
    with pytest.raises(TypeError, match="initialised"):
        use(Bitmap.__new__(Bitmap))


def test_a_bitmap_that_another_object_owns_is_taken():
    ink = Handwriting.from_ink(Bitmap(INK), Bitmap(INK)).ink
    assert_same(np.asarray(ink), INK)
    assert_same(kernels.label(ink), kernels.label(INK))


def test_a_bitmap_unpacks_as_numpy_asks():
    packed = Bitmap(INK)
    assert np.asarray(packed).dtype == bool
    assert_same(np.asarray(packed, np.float32), INK.astype(np.float32))
    with pytest.raises(ValueError, match="copy"):
        np.asarray(packed, copy=False)


def test_importing_the_kernels_loads_no_library_but_numpy_and_lazy_loader():
    script = """
import sys, numpy
before = set(sys.modules)
import hwfast.kernels
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert set(loaded.split()) - {"numpy"} == {"hwfast", "lazy_loader"}
