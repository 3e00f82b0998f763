import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from hwfast.scans import ReadOptions, read_scan, to_scan
from tests.scans.files import saved

CB_CR = np.array([[-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]])


def chroma_of(rgb):
    rgb = np.asarray(rgb, float)
    rgb = np.pad(rgb, [(0, rgb.shape[0] % 2), (0, rgb.shape[1] % 2), (0, 0)], "edge")
    means = rgb.reshape(len(rgb) // 2, 2, -1, 2, 3).mean((1, 3))
    return np.moveaxis(128 + means @ CB_CR.T, -1, 0)


@pytest.fixture(scope="module")
def patches():
    colours = np.random.default_rng(0).integers(30, 226, (3, 5, 3), np.uint8)
    return Image.fromarray(colours.repeat(32, 0).repeat(32, 1)[:-1, :-3])


@given(st.integers(1, 5), st.integers(1, 70) | st.integers(1022, 1027), st.sampled_from([3, 4]))
def test_chroma_is_that_of_jfif(simd_level, height, width, channels):
    pixels = np.random.default_rng([height, width]).integers(0, 256, (height, width, channels))
    pixels[0, 0] = (0, 0, 255, 255)[:channels]
    alpha = pixels[..., 3:] / 255 if channels == 4 else 1
    expected = chroma_of(pixels[..., :3] * alpha + 255 * (1 - alpha))
    np.testing.assert_allclose(to_scan(pixels.astype(np.uint8)).chroma, expected, atol=2.1)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
@pytest.mark.parametrize("form", ["PNG", "TIFF", "BMP", "WEBP"])
def test_lossless_forms_give_the_same_chroma(patches, form, mode):
    image = patches.quantize().convert(mode)
    expected = to_scan(np.asarray(patches)).chroma
    np.testing.assert_array_equal(to_scan(image).chroma, expected)
    np.testing.assert_array_equal(read_scan(saved(image, form, lossless=True)).chroma, expected)


@pytest.mark.parametrize(
    ("form", "mode", "options"),
    [
        *[("JPEG", "RGB", {"subsampling": sampling}) for sampling in range(3)],
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "RGB", {"keep_rgb": True}),
        *[(form, "CMYK", {}) for form in ("JPEG", "TIFF")],
        *[("TIFF", mode, {"compression": "jpeg", "strip_size": 999}) for mode in ("RGB", "YCbCr")],
        *[("PDF", mode, {}) for mode in ("RGB", "P")],
        ("GIF", "RGB", {}),
    ],
    ids=str,
)
def test_other_forms_come_close(patches, form, mode, options):
    image = patches.quantize() if mode == "P" else patches.convert(mode)
    chroma = read_scan(saved(image, form, **options)).chroma
    assert np.abs(chroma - chroma_of(patches)).mean() < 2


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("form", ["PNG", "JPEG", "TIFF", "PDF", "BMP"])
def test_grey_has_no_chroma(patches, form, mode):
    assert read_scan(saved(patches.convert("L").convert(mode), form)).chroma is None


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("crop", [None, (3, 5, 70, 999), (4, 2, 61, 55)])
def test_chroma_follows_orientation_and_crop(patches, orientation, crop):
    image = patches.copy()
    image.getexif()[274] = orientation
    scan = read_scan(saved(image, "PNG", exif=image.getexif()), read=ReadOptions(crop))
    top, left, bottom, right = crop or [None] * 4
    expected = chroma_of(np.asarray(ImageOps.exif_transpose(image))[top:bottom, left:right])
    assert scan.chroma.flags.c_contiguous
    assert np.mean(np.abs(scan.chroma - expected) < 1.5) > 0.85  # but along the patches' edges
