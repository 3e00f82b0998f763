import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from hwfast.scans import to_grey

sides = st.integers(0, 70)


def noise(*shape):
    return np.random.default_rng(shape).integers(2, 256, shape, np.uint8)


@given(sides, sides, st.sampled_from([2, 3, 4]))
def test_channels_become_luma_on_white(simd_level, height, width, channels):
    pixels = noise(height, width, channels)
    expected = pixels[..., 0] if channels == 2 else pixels[..., :3] @ [0.299, 0.587, 0.114]
    if channels != 3:
        alpha = pixels[..., -1] / 255
        expected = expected * alpha + 255 * (1 - alpha)
    np.testing.assert_allclose(to_grey(pixels), expected, atol=1.6)


@given(sides, sides, st.booleans(), *[st.sampled_from([1, -1, 2])] * 2)
def test_any_view_is_copied_in_order(simd_level, height, width, turned, down, across):
    view = noise(height, width)[::down, ::across]
    view = view.T if turned else view
    grey = to_grey(view)
    assert grey.flags.c_contiguous
    np.testing.assert_array_equal(grey, view)


@pytest.mark.parametrize(
    "deepen",
    [
        lambda levels: levels.astype(np.int64),
        lambda levels: levels.astype(np.uint16) * 257,
        lambda levels: (levels.astype(np.uint16) * 16).astype(">u2"),
        lambda levels: levels / 255,
        lambda levels: levels.astype(np.float32),
        lambda levels: levels[..., None],
        lambda levels: np.dstack([levels] * 3),
        lambda levels: np.dstack([levels * np.uint16(16), np.full(levels.shape, 65535, "u2")]),
        lambda levels: levels.tolist(),
    ],
)
def test_depth_does_not_change_the_levels(deepen):
    levels = np.arange(256, dtype=np.uint8).reshape(16, 16)
    np.testing.assert_array_equal(to_grey(deepen(levels)), levels)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int32, float])
def test_ones_are_white(grey, dtype):
    np.testing.assert_array_equal(to_grey((grey > 0).astype(dtype)), grey)


def test_white_strokes_on_a_clear_sheet_stay_visible(grey):
    np.testing.assert_array_equal(to_grey(np.dstack([grey | 255, ~grey])), ~grey)


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "CMYK", "YCbCr", "I", "F"])
def test_pillow_modes(grey, mode):
    np.testing.assert_array_equal(to_grey(Image.fromarray(grey).convert(mode)), grey)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_pillow_orientation(grey, orientation):
    image = Image.fromarray(grey)
    image.getexif()[274] = orientation
    np.testing.assert_array_equal(to_grey(image), ImageOps.exif_transpose(image))


@pytest.mark.parametrize(
    ("image", "error"),
    [
        (np.zeros(5), ValueError),
        (np.zeros((3, 9, 9)), ValueError),
        (np.full((2, 2), np.nan), ValueError),
        (None, TypeError),
    ],
)
def test_what_is_no_image_is_refused(image, error):
    with pytest.raises(error):
        to_grey(image)
