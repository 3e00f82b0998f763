import logging
import os
import struct
import subprocess
import sys
import tracemalloc
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pillow_heif
import pytest
import tifffile
from imagecodecs import png_encode, tiff_decode
from PIL import Image, ImageFile, ImageOps

from hwfast.errors import UnreadableScanError
from hwfast.scans import Crop, ReadOptions, ScanFile, read_scan, read_scans
from tests.scans.files import tiff_of

LOSSLESS = [
    *[("png", mode, {}) for mode in ("1", "L", "P", "LA", "RGB", "RGBA")],
    *[("tif", mode, {}) for mode in ("1", "L", "P", "LA", "RGB", "RGBA", "CMYK", "I", "F")],
    *[("tif", "1", {"compression": name}) for name in ("group3", "group4", "tiff_ccitt")],
    *[("tif", mode, {"compression": "tiff_lzw"}) for mode in ("L", "P", "RGB", "CMYK")],
    ("tif", "1", {"compression": "group4", "tiffinfo": {262: 0}}),
    ("tif", "1", {"compression": "group4", "tiffinfo": {266: 2}}),
    ("tif", "L", {"tiffinfo": {262: 0}}),
    ("tif", "L", {"big_tiff": True}),
    *[(suffix, mode, {}) for suffix in ("bmp", "pnm") for mode in ("1", "L", "RGB")],
    ("webp", "L", {"lossless": True}),
    ("jp2", "L", {}),
    ("j2k", "RGB", {}),
    ("gif", "L", {}),
    ("pdf", "1", {}),
    ("pdf", "P", {}),
]
LOSSY = [
    *[("jpg", mode, {}) for mode in ("L", "RGB", "CMYK")],
    ("jpg", "RGB", {"progressive": True}),
    *[("tif", mode, {"compression": "jpeg"}) for mode in ("L", "RGB", "YCbCr")],
    *[("pdf", mode, {}) for mode in ("L", "RGB", "CMYK")],
    ("avif", "RGB", {}),
]


@pytest.fixture(params=["plain", "lenient", "strict"])
def any_host(request, monkeypatch):
    """A function that gives the process the settings of a program that calls us."""

    def set_up():
        if request.param == "lenient":
            monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
            logging.disable()
        elif request.param == "strict":
            monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
            warnings.simplefilter("error")
            np.seterr(all="raise")

    with warnings.catch_warnings(), np.errstate():
        yield set_up
    logging.disable(logging.NOTSET)


def punch_hole(path):
    data = bytearray(path.read_bytes())
    fifth = len(data) // 5
    data[2 * fifth : 3 * fifth] = bytes(fifth)
    path.write_bytes(data)
    return path


def save(folder, grey, suffix, mode="L", options=None):
    path = folder / f"page.{suffix}"
    Image.fromarray(grey).convert(mode).save(path, **options or {})
    return path


def assert_close(path, expected):
    assert np.mean((read_scan(path).grey > 127) != (np.asarray(expected) > 127)) < 0.002


@pytest.mark.parametrize("form", LOSSLESS, ids=str)
def test_lossless_forms_give_the_same_pixels(tmp_path, grey, form, either_way, any_host):
    misnamed = save(tmp_path, grey, *form).rename(tmp_path / "Müller 第2页.jpg")
    any_host()
    scan = read_scan(misnamed)
    assert scan.grey.flags.c_contiguous
    np.testing.assert_array_equal(scan.grey, grey)


@pytest.mark.parametrize("form", LOSSY, ids=str)
def test_lossy_forms_come_close(tmp_path, grey, form, either_way, any_host):
    path = save(tmp_path, grey, *form)
    any_host()
    assert_close(path, grey)


@pytest.mark.parametrize("form", LOSSLESS + LOSSY, ids=str)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_file_cut_short_is_refused(tmp_path, grey, form, share, any_host):
    path = save(tmp_path, grey, *form)
    os.truncate(path, int(share * path.stat().st_size))
    any_host()
    with pytest.raises(UnreadableScanError, match=r"page\..*damaged or cut short"):
        read_scan(path)


@pytest.mark.parametrize(
    "form",
    [
        ("png", "L"),
        ("png", "1"),
        ("jpg", "RGB"),
        ("pdf", "L"),
        *[("tif", "1", {"compression": name}) for name in ("group3", "group4")],
        *[("tif", mode, {"compression": "tiff_lzw"}) for mode in ("L", "CMYK")],
        *[("tif", mode, {"compression": "jpeg"}) for mode in ("L", "RGB")],
    ],
    ids=str,
)
def test_a_file_with_a_hole_is_refused_quietly(tmp_path, grey, form, capfd, caplog, any_host):
    path = punch_hole(save(tmp_path, grey, *form))
    any_host()
    with pytest.raises(UnreadableScanError, match="damaged"):
        read_scan(path)
    assert capfd.readouterr().err == caplog.text == ""


def test_threads_each_hear_of_their_own_damage(tmp_path, grey):
    path = save(tmp_path, grey, "tif", "1", {"compression": "group4"})
    files = [path.read_bytes(), punch_hole(path).read_bytes()] * 100
    with ThreadPoolExecutor(4) as pool:
        reads = [pool.submit(read_scan, file) for file in files]
    assert [read.exception() is None for read in reads] == [True, False] * 100


def test_other_users_of_libtiff_still_get_its_warnings(tmp_path, grey, caplog):
    path = punch_hole(save(tmp_path, grey, "tif", "1", {"compression": "group4"}))
    with pytest.raises(UnreadableScanError):
        read_scan(path)
    with suppress(RuntimeError):
        tiff_decode(path.read_bytes(), verbose=1)
    assert {record.name for record in caplog.records} == {"imagecodecs"}


HOST = """
import logging.config, sys, warnings
from PIL import Image, ImageFile
import hwfast.scans
from hwfast.errors import UnreadableScanError

logger = logging.getLogger("imagecodecs")
logging.config.dictConfig({"version": 1, "root": {"level": "ERROR"}})
ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS = True, 10
filters = list(warnings.filters)
for file in sys.argv[1:]:
    try:
        hwfast.scans.read_scan(file)
        sys.exit(f"{file} was read")
    except UnreadableScanError:
        pass
assert (logger.level, logger.filters, logger.handlers, logger.disabled) == (0, [], [], True)
assert (ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS) == (True, 10)
assert (warnings.filters, Image.warnings) == (filters, warnings)
"""


def test_settings_made_before_the_first_scan_are_neither_obeyed_nor_changed(tmp_path, grey):
    fax = punch_hole(save(tmp_path, grey, "tif", "1", {"compression": "group4"}))
    os.truncate(bitmap := save(tmp_path, grey, "bmp"), grey.size // 2)
    subprocess.run([sys.executable, "-c", HOST, fax, bitmap], check=True)


@pytest.mark.parametrize("form", [("png", "P"), ("webp", "L")])
def test_exif_that_pillow_warns_of_is_harmless(tmp_path, grey, form, any_host):
    path = save(tmp_path, grey, *form, {"exif": b"Exif\0\0II*\0\x08\0\0\0\x09\0"})
    any_host()
    assert_close(path, grey)


def test_tiny_floats_are_black(tmp_path, grey, any_host):
    tifffile.imwrite(tmp_path / "page.tif", np.where(grey, 1, 1e-300))
    any_host()
    np.testing.assert_array_equal(read_scan(tmp_path / "page.tif").grey, grey)


@pytest.mark.parametrize(
    "quirk",
    [
        lambda data: data + b"a phone's trailer",
        lambda data: data[:-2] + bytes(500) + data[-2:],
        lambda data: data.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1),
        lambda data: data.replace(b"\xff\xc0", bytes(4095) + b"\xff\xc0", 1),
        lambda data: data.replace(b"JFIF\0\1", b"JFIF\0\2"),
    ],
)
def test_harmless_quirks_of_jpeg_change_nothing(tmp_path, grey, quirk, any_host):
    path = save(tmp_path, grey, "jpg", "RGB")
    expected = read_scan(path).grey
    path.write_bytes(quirk(path.read_bytes()))
    any_host()
    np.testing.assert_array_equal(read_scan(path).grey, expected)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    "form",
    [("jpg", "L"), ("png", "L"), ("png", "P"), ("tif", "L"), ("tif", "YCbCr"), ("webp", "L")],
)
def test_orientation_is_applied(tmp_path, grey, form, orientation):
    image = Image.fromarray(grey)
    image.getexif()[274] = orientation
    path = save(tmp_path, grey, *form, {"exif": image.getexif()})
    assert_close(path, ImageOps.exif_transpose(image))


def test_a_transparent_colour_is_paper(tmp_path, grey):
    path = save(tmp_path, np.where(grey, 1, 0).astype(np.uint8), "png", "L", {"transparency": 1})
    np.testing.assert_array_equal(read_scan(path).grey, grey)


@pytest.mark.parametrize(
    ("store", "options"),
    [
        (lambda grey: grey * np.uint16(257), {"byteorder": ">"}),
        (lambda grey: ~grey * np.uint16(257), {"photometric": "miniswhite"}),
        (lambda grey: grey // 17, {"bitspersample": 4}),
        (lambda grey: grey, {"bigtiff": True, "byteorder": ">", "rowsperstrip": 9}),
        (lambda grey: grey, {"compression": "lzw", "predictor": True}),
        (lambda grey: np.dstack([grey] * 3), {"rowsperstrip": 9}),
        (lambda grey: grey, {"tile": (64, 64), "compression": "zlib"}),
        (lambda grey: np.stack([grey] * 3), {"photometric": "rgb", "planarconfig": "separate"}),
        (lambda grey: np.dstack([grey, grey, grey, 0 * grey]), {"extrasamples": [0]}),
    ],
)
def test_rarer_tiff_layouts(tmp_path, grey, store, options, either_way):
    tifffile.imwrite(tmp_path / "page.tif", store(grey), **options)
    np.testing.assert_array_equal(read_scan(tmp_path / "page.tif").grey, grey)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sixteen_bit_png(tmp_path, grey, channels):
    colour = [grey] * (3 if channels > 2 else 1)
    samples = np.dstack([*colour, grey | 255][:channels]) * np.uint16(257)
    (tmp_path / "page.png").write_bytes(png_encode(samples))
    np.testing.assert_array_equal(read_scan(tmp_path / "page.png").grey, grey)


def write_tiff(path, grey, data, tags):
    path.write_bytes(tiff_of(grey, data, tags))
    return path


@pytest.mark.parametrize("tags", [{}, {279: 0}, {279: 100}, {259: 8}, {259: 8, 279: 0}], ids=str)
def test_a_tiff_with_no_true_size_for_its_strip(tmp_path, grey, tags, either_way):
    data = zlib.compress(grey) if 259 in tags else grey.tobytes()
    path = write_tiff(tmp_path / "page.tif", grey, data, tags)
    np.testing.assert_array_equal(read_scan(path).grey, grey)


@pytest.mark.parametrize("tags", [{278: 0}, {277: 0}, {284: 0}, {257: 300, 278: 300}], ids=str)
def test_plain_bytes_under_a_faulty_directory_are_refused(tmp_path, grey, tags):
    path = write_tiff(tmp_path / "page.tif", grey, grey.tobytes(), {279: grey.size} | tags)
    with pytest.raises(UnreadableScanError, match="damaged"):
        read_scan(path)


def test_old_jpeg_in_tiff_with_its_tables_apart(tmp_path, grey, either_way):
    jpeg = save(tmp_path, grey, "jpg").read_bytes()
    scan = jpeg.index(b"\xff\xda") + 10
    tags = {259: 6, 273: 500 + scan, 279: len(jpeg) - scan, 513: 500, 514: scan}
    assert_close(write_tiff(tmp_path / "page.tif", grey, jpeg, tags), grey)


@pytest.mark.parametrize("dpi", [(204, 98), (200, 100)], ids=str)
def test_a_standard_fax_gets_square_pixels(tmp_path, grey, dpi):
    path = save(tmp_path, grey, "tif", "1", {"compression": "group3", "dpi": dpi})
    np.testing.assert_array_equal(read_scan(path).grey, grey.repeat(2, axis=0))


@pytest.fixture
def book(tmp_path, grey):
    """Four pages, each with a thumbnail, and each a row shorter than the last."""
    with tifffile.TiffWriter(tmp_path / "book.tif") as tiff:
        for page in range(4):
            tiff.write(grey[page:])
            tiff.write(grey[::8, ::8], subfiletype=1)
    return tmp_path / "book.tif"


def test_pages_are_selected_and_thumbnails_are_no_pages(book, grey, either_way):
    scans = read_scans(book, ReadOptions(pages="1,3-"))
    assert [(s.page, len(grey) - len(s.grey)) for s in scans] == [(1, 0), (3, 2), (4, 3)]
    with pytest.raises(UnreadableScanError, match="page 5: no such page: the file has 4"):
        read_scan(book, 5)


def test_a_book_cut_short_keeps_its_whole_pages_and_reports_the_loss(book, grey):
    with tifffile.TiffFile(book) as tiff:
        os.truncate(book, tiff.pages[4].offset + 5)
    with ScanFile(book) as scans:
        np.testing.assert_array_equal(scans.read(2).grey, grey[1:])
        with pytest.raises(UnreadableScanError, match=r"page 3: .* cut short"):
            scans.read(scans.page_count)


def test_a_damaged_heic_is_refused(tmp_path, grey, any_host):
    pillow_heif.from_pillow(Image.fromarray(grey)).save(path := tmp_path / "page.heic")
    os.truncate(path, path.stat().st_size // 2)
    any_host()
    with pytest.raises(UnreadableScanError, match="damaged or cut short"):
        read_scan(path)


def test_heic_is_read_or_names_its_extra(tmp_path, grey, monkeypatch):
    pillow_heif.from_pillow(Image.fromarray(grey)).save(tmp_path / "page.heic", quality=90)
    assert_close(tmp_path / "page.heic", grey)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UnreadableScanError, match=r"hwfast\[heic\]"):
        read_scan(tmp_path / "page.heic")


@pytest.mark.parametrize("form", LOSSLESS[1::4] + LOSSY, ids=str)
def test_the_size_limit_holds_for_every_format(tmp_path, grey, form):
    path = save(tmp_path, grey, *form)
    with pytest.raises(UnreadableScanError, match="too large: 611 x 203"):
        read_scan(path, read=ReadOptions(max_pixels=grey.size - 1))
    assert read_scan(path, read=ReadOptions(max_pixels=grey.size)).grey.shape == grey.shape


def test_a_huge_page_is_refused_from_its_header(tmp_path, grey):
    path = save(tmp_path, grey, "png")
    data = bytearray(path.read_bytes())
    struct.pack_into(">II", data, 16, 20000, 15001)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    path.write_bytes(data)
    os.truncate(path, 200 << 20)
    tracemalloc.start()
    with pytest.raises(UnreadableScanError, match="limit of 300 megapixels"):
        read_scan(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 << 20


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_a0_at_300_dpi_is_read(tmp_path, suffix):
    Image.new("1", (9933, 14043), 1).save(tmp_path / f"a0.{suffix}")
    assert read_scan(tmp_path / f"a0.{suffix}").grey.shape == (14043, 9933)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.write_text("BMW parts list, page 1\n"), "not an image"),
        (lambda path: path.mkdir(), "not a regular file"),
        (os.mkfifo, "not a regular file"),
    ],
)
def test_what_is_no_scan_is_named_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "odd.png")
    with pytest.raises(UnreadableScanError, match=rf"odd\.png: .*{cause}"):
        read_scan(tmp_path / "odd.png")


@pytest.mark.parametrize("crop", ["0.25,0,1,0.5", "25%,0,100%,50%", (51, 0, 9999, 306)])
def test_crop(tmp_path, grey, crop):
    scan = read_scan(save(tmp_path, grey, "png"), read=ReadOptions(crop))
    assert (scan.origin, scan.whole_shape) == ((51, 0), grey.shape)
    np.testing.assert_array_equal(scan.grey, grey[51:, :306])


def test_a_crop_for_one_page_takes_the_place_of_the_option(tmp_path, grey):
    with ScanFile(save(tmp_path, grey, "png"), ReadOptions("0,0,9,9")) as scans:
        np.testing.assert_array_equal(scans.read(1, Crop(5, 6, 70, 80)).grey, grey[5:70, 6:80])


def test_a_crop_off_the_page_is_reported(tmp_path, grey):
    with pytest.raises(UnreadableScanError, match="the crop holds none"):
        read_scan(save(tmp_path, grey, "png"), read=ReadOptions("500,0,600,100"))


@pytest.mark.parametrize(
    "options",
    [
        *({"crop": c} for c in ("1,2,3", "0,0,0,1", "0.5,0,100,100", "0,0,1,nan", "0,0,200%,1")),
        *({"pages": pages} for pages in ("0", "3-2", "", "-", "1,,2", "x", [], [-1])),
        {"max_pixels": 0},
    ],
    ids=str,
)
def test_senseless_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ReadOptions(**options)


def test_common_formats_need_neither_pillow_nor_pdfium(tmp_path, grey):
    files = [save(tmp_path, grey, suffix) for suffix in ("png", "jpg", "tif")]
    script = (
        "import sys, hwfast.scans as s; list(map(s.read_scan, sys.argv[1:])); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, *files], text=True).split()
    assert not {"PIL", "pypdfium2"} & set(modules)
