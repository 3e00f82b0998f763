"""Files as scanners and copiers really write them, and their damaged look-alikes."""

import struct
import zlib
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
import tifffile
from imagecodecs import jpeg8_encode
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps

from hwfast.errors import UnreadableScanError
from hwfast.scans import ReadOptions, ScanFile, read_scan, read_scans, to_grey, to_scan
from hwfast.synthetic import write_page
from tests.scans.files import saved, tiff_of, with_height, with_late_height


@pytest.fixture(scope="module")
def page():
    return Image.fromarray(write_page(1, 1, lines=4)[100:500, 200:1100])


def assert_refused(data, cause="damaged or cut short"):
    with pytest.raises(UnreadableScanError, match=cause):
        list(read_scans(data))


def exif_with(across, down):
    exif = Image.Exif()
    exif.update({282: across, 283: down})
    return exif


TAGGED = [
    *[(form, mode, "dpi") for form in ("TIFF", "JPEG", "PNG", "BMP") for mode in ("L", "RGB")],
    ("PNG", "P", "dpi"),
    *[(form, "L", "exif") for form in ("JPEG", "PNG", "WEBP")],
]


def tagged(image, form, mode, tag, dpi):
    image = ImageOps.colorize(image, "navy", "ivory") if mode == "RGB" else image.convert(mode)
    return saved(image, form, **{tag: dpi if tag == "dpi" else exif_with(*dpi)})


@pytest.mark.parametrize("dpi", [(300, 150), (150, 300), (300, 200), (300, 100)], ids=str)
@pytest.mark.parametrize("form", TAGGED, ids=str)
def test_oblong_pixels_are_made_square(page, form, dpi):
    oblong = page.resize((page.width * dpi[0] // 300, page.height * dpi[1] // 300))
    scan = read_scan(tagged(oblong, *form, dpi))
    np.testing.assert_allclose(scan.grey.shape, (page.height, page.width), atol=2)
    if form[1] == "RGB":
        assert scan.chroma.shape == (2, *((side + 1) // 2 for side in scan.grey.shape))


@pytest.mark.parametrize("dpi", [(300, 150), (72, 300), (300, 1), (300, 0), (204, 196)], ids=str)
@pytest.mark.parametrize("form", TAGGED[::2], ids=str)
def test_a_wrong_resolution_changes_nothing(page, form, dpi):
    expected = read_scan(tagged(page, *form, (300, 300))).grey
    assert_array_equal(read_scan(tagged(page, *form, dpi)).grey, expected)


@pytest.mark.parametrize("form", ["TIFF", "PNG", "BMP"])
def test_a_fax_is_squared_in_any_format(grey, form):
    standard, superfine = (saved(Image.fromarray(grey), form, dpi=(204, d)) for d in (98, 391))
    assert_array_equal(read_scan(standard).grey, grey.repeat(2, axis=0))
    assert_array_equal(to_scan(Image.open(BytesIO(standard))).grey, grey.repeat(2, axis=0))
    assert read_scan(superfine).grey.shape == (203, 1171)
    with pytest.raises(UnreadableScanError, match="too large"):
        read_scan(superfine, read=ReadOptions(max_pixels=grey.size))


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("placeholder", [0, 5000, 65535])
def test_a_jpeg_may_give_its_height_last(page, mode, placeholder):
    data = saved(page.convert(mode), "JPEG")
    assert_array_equal(
        read_scan(with_late_height(data, page.height, placeholder)).grey, read_scan(data).grey
    )
    assert_refused(with_height(data, placeholder))
    assert_refused(with_late_height(data, page.height + 64, placeholder))


@pytest.mark.parametrize("options", [{}, {"restart_marker_rows": 1}], ids=str)
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_jpeg_may_hold_more_rows_than_it_declares(page, mode, options):
    data = saved(page.convert(mode), "JPEG", **options)
    assert_array_equal(read_scan(with_height(data, 301)).grey, read_scan(data).grey[:301])


@pytest.mark.parametrize("padding", [0, 50_000])
@pytest.mark.parametrize("options", [{}, {"optimize": True}, {"progressive": True}], ids=str)
def test_a_jpeg_needs_its_rows_but_no_end_marker(page, options, padding):
    data = saved(page.convert("RGB"), "JPEG", **options)
    assert_array_equal(read_scan(data[:-2] + bytes(padding)).grey, read_scan(data).grey)
    for cut in (len(data) - 200, data.rindex(b"\xff\xda"), data.rindex(b"\xff\xc4")):
        assert_refused(data[:cut] + bytes(padding))


def test_a_harmless_warning_does_not_hide_damage(page):
    data = saved(page, "JPEG").replace(b"JFIF\0\1", b"JFIF\0\2")
    assert_refused(data[: len(data) // 2] + data[-2:])


@pytest.mark.parametrize("mode", ["1", "L"])
@pytest.mark.parametrize("tail", [b"", bytes(99), b"\0\0\0\x40tEXtcut short"])
def test_a_png_needs_no_end(grey, mode, tail, either_way, tmp_path):
    (tmp_path / "page.png").write_bytes(
        saved(Image.fromarray(grey).convert(mode), "PNG")[:-12] + tail
    )
    assert_array_equal(read_scan(tmp_path / "page.png").grey, grey)


@pytest.mark.parametrize("compression", [1, 8])
def test_a_tiff_strip_may_claim_more_than_the_file_has(grey, compression):
    data = zlib.compress(grey) if compression == 8 else grey.tobytes()
    tags = {259: compression, 279: len(data) + 999}
    assert_array_equal(read_scan(tiff_of(grey, data, tags)).grey, grey)
    assert_refused(tiff_of(grey, data[:-99], tags))


def test_a_deflate_strip_may_hold_more_rows_than_the_page(grey):
    data = zlib.compress(np.vstack([grey, grey[:9]]))
    assert_array_equal(read_scan(tiff_of(grey, data, {259: 8, 279: len(data)})).grey, grey)


@pytest.mark.parametrize("options", [{}, {"tiffinfo": {266: 2}}, {"tiffinfo": {317: 2}}], ids=str)
def test_damage_to_a_deflate_strip_never_changes_a_pixel(grey, options):
    data = saved(Image.fromarray(grey), "TIFF", compression="tiff_adobe_deflate", **options)
    assert_array_equal(read_scan(data).grey, grey)
    refused = 0
    for at in range(10, 1010, 10):
        try:
            assert_array_equal(
                read_scan(data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :]).grey, grey
            )
        except UnreadableScanError:
            refused += 1
    assert refused > 90


def test_a_bare_jpeg_after_a_tiff_page_is_a_thumbnail(grey):
    data = bytearray(tiff_of(grey, grey.tobytes(), {279: grey.size}))
    struct.pack_into("<I", data, 10 + 12 * data[8], len(data))
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, 6) for tag in (259, 513, 514))
    assert len(list(read_scans(data + b"\3\0" + entries))) == 1


def test_an_unmarked_thumbnail_is_told_from_a_small_page(grey):
    with tifffile.TiffWriter(file := BytesIO()) as tiff:
        for pixels in (grey, grey[::5, ::5], grey[:40, :60], grey):
            tiff.write(pixels)
    assert [len(scan.grey) for scan in read_scans(file.getvalue())] == [203, 40, 203]


def test_a_picture_beneath_its_thumbnail_is_the_page(grey):
    with tifffile.TiffWriter(file := BytesIO()) as tiff:
        tiff.write(grey[::8, ::8], subfiletype=1, subifds=1)
        tiff.write(grey)
    (scan,) = read_scans(file.getvalue())
    assert_array_equal(scan.grey, grey)


@pytest.mark.parametrize("form", ["WEBP", "GIF", "PNG", "AVIF", "HEIC"])
def test_every_frame_is_a_page(grey, form):
    frames = [grey[60:124, left : left + 128] for left in (100, 200, 300)]
    first, *others = map(Image.fromarray, frames)
    if form == "HEIC":
        first.info["thumbnails"] = [32]
        heif = pillow_heif.from_pillow(first)
        for other in others:
            heif.add_from_pillow(other)
        heif.save(file := BytesIO(), quality=95)
        data = file.getvalue()
    else:
        data = saved(first, form, save_all=True, append_images=others, quality=95)
    with ScanFile(data) as scans:
        assert scans.page_count == 3
        for number in (2, 3, 1, 3):
            assert np.mean((scans.read(number).grey > 127) != (frames[number - 1] > 127)) < 0.002


@pytest.mark.parametrize("form", ["GIF", "PNG"])
def test_frames_before_a_cut_are_read(grey, form):
    data = saved(Image.fromarray(grey), form, save_all=True, append_images=[Image.fromarray(~grey)])
    with ScanFile(data[:-300]) as scans:
        assert_array_equal(scans.read(1).grey, grey)
        with pytest.raises(UnreadableScanError, match="cut short"):
            scans.read(2)


def test_the_preview_in_an_mpo_is_no_page(page):
    data = saved(page, "MPO", save_all=True, append_images=[page.reduce(4)])
    assert len(list(read_scans(data))) == 1


@pytest.mark.parametrize("strays", [np.s_[0, 0], np.s_[:150, 7]])
@pytest.mark.parametrize("deepen", [np.uint16(1), np.uint16(4), np.uint16(16), 1 / 255])
def test_a_few_saturated_pixels_do_not_set_the_depth(page, deepen, strays):
    deep, expected = np.asarray(page) * deepen, np.array(page)
    deep[strays], expected[strays] = 65535, 255
    assert_array_equal(to_grey(deep), expected)


def test_a_few_bright_strokes_on_dark_paper_do():
    deep = np.full((300, 300), 4000, np.uint16)
    deep[9, :40] = 60000
    assert_array_equal(to_grey(deep), deep >> 8)


def test_a_coding_that_cannot_be_read_is_called_unsupported(grey):
    bitmap = bytearray(saved(Image.fromarray(grey), "BMP"))
    bitmap[30] = 5
    for data in (
        bitmap,
        jpeg8_encode(grey * np.uint16(16), bitspersample=12),
        saved(Image.fromarray(grey), "JPEG").replace(b"\xff\xc0", b"\xff\xf7"),
        *(tiff_of(grey, bytes(99), {259: coding, 279: 99}) for coding in (34661, 34712, 60000)),
    ):
        assert_refused(data, "coding is unsupported")
