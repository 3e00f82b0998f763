import zlib

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from hwfast.errors import UnreadableScanError
from hwfast.scans import read_scan, read_scans


def image(pixels, more="/ColorSpace/DeviceGray/BitsPerComponent 8", data=None):
    height, width = pixels.shape[:2]
    keys = f"/Subtype/Image/Width {width}/Height {height}/Filter/FlateDecode{more}"
    return keys, data or zlib.compress(pixels.tobytes())


def write_pdf(path, size, content, *objects, rotate=0):
    """One page that draws `content`. Its objects, numbered from 5, are named /X5 and so on."""
    names = "".join(f"/X{number} {number} 0 R" for number in range(5, 5 + len(objects)))
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    bodies = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]/Rotate {rotate}"
        f"/Contents 4 0 R/Resources<<{font}/XObject<<{names}>>>>>>".encode(),
        *(
            b"<<%b/Length %d>>stream\n%b\nendstream" % (keys.encode(), len(data), data)
            for keys, data in [("", content.encode()), *objects]
        ),
    ]
    text = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(bodies, 1))
    path.write_bytes(b"%PDF-1.4\n" + text + b"trailer<</Root 1 0 R>>\n%%EOF\n")
    return path


@pytest.fixture
def square(grey):
    return np.ascontiguousarray(grey[:200, 200:400])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "scan.pdf"


FILL = "q 72 0 0 72 0 0 cm /X5 Do Q "
PLACINGS = [
    *("72 0 0 72 0 0", "-72 0 0 72 72 0", "72 0 0 -72 0 72", "-72 0 0 -72 72 72"),
    *("0 72 72 0 0 0", "0 -72 72 0 0 72", "0 72 -72 0 72 0", "0 -72 -72 0 72 72"),
]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("placing", PLACINGS)
def test_a_scan_comes_out_as_a_viewer_shows_it(path, square, placing, rotate):
    write_pdf(path, (72, 72), f"{placing} cm /X5 Do", image(square), rotate=rotate)
    with pypdfium2.PdfDocument(path) as document:
        shown = document[0].render(scale=199.9 / 72, grayscale=True).to_numpy()
        np.testing.assert_array_equal(read_scan(path).grey, shown)


def test_recognised_text_does_not_show(path, square):
    write_pdf(path, (72, 72), FILL + "BT /F 30 Tf 3 Tr 5 20 Td (text) Tj ET", image(square))
    np.testing.assert_array_equal(read_scan(path).grey, square)


def test_a_masked_layer_is_drawn_at_its_own_resolution(path, square):
    black = image(0 * square, "/ColorSpace/DeviceGray/BitsPerComponent 8/SMask 6 0 R")
    write_pdf(path, (72, 72), FILL, black, image(~square))
    np.testing.assert_array_equal(read_scan(path).grey, square)


def test_a_stencil_over_coarse_paper_keeps_its_resolution(path, square):
    stencil = image(square, "/ImageMask true", zlib.compress(np.packbits(square, axis=1)))
    paper = image(np.full((20, 20), 255, np.uint8))
    write_pdf(path, (72, 72), FILL + FILL.replace("X5", "X6"), paper, stencil)
    np.testing.assert_array_equal(read_scan(path).grey, square)


def test_a_scan_in_strips_inside_a_form(path, square):
    strips = "q 2 0 0 1 0 1 cm /X6 Do Q 2 0 0 1 0 0 cm /X7 Do"
    form = "/Subtype/Form/BBox[0 0 2 2]/Matrix[.5 0 0 .5 0 0]", strips.encode()
    write_pdf(path, (72, 72), FILL, form, image(square[:100]), image(square[100:]))
    assert np.mean(read_scan(path).grey != square) < 0.02


def test_what_the_page_cuts_off_stays_out(path, square):
    write_pdf(path, (36, 72), FILL, image(square))
    np.testing.assert_array_equal(read_scan(path).grey, square[:, :100])
    write_pdf(path, (72, 72), "0 0 36 72 re W n " + FILL, image(square))
    assert read_scan(path).grey[:, 101:].min() == 255


def test_colour_is_weighed_as_in_other_formats(path, square):
    blue = np.where(square[..., None], (250, 244, 222), (40, 60, 170)).astype(np.uint8)
    write_pdf(path, (72, 72), FILL, image(blue, "/ColorSpace/DeviceRGB/BitsPerComponent 8"))
    np.testing.assert_allclose(read_scan(path).grey, Image.fromarray(blue).convert("L"), atol=1)


def test_pen_strokes_with_no_scan_are_drawn_at_300_dpi(path):
    grey = read_scan(write_pdf(path, (72, 144), "2 w 0 72 m 72 72 l S")).grey
    assert (grey.shape, grey[300, 150], grey[280, 150]) == ((600, 300), 0, 255)


def test_a_damaged_stream_is_refused(path, square):
    keys, data = image(square)
    with pytest.raises(UnreadableScanError, match="damaged"):
        read_scan(write_pdf(path, (72, 72), FILL, (keys, data[: len(data) // 2])))


def test_a_huge_page_is_not_drawn(path):
    with pytest.raises(UnreadableScanError, match="too large"):
        read_scan(write_pdf(path, (14000, 14000), "0 0 m 9 9 l S"))


def test_many_pages_keep_their_order(path, square):
    first, *others = (Image.fromarray(square[page:] > 0) for page in range(40))
    first.save(path, save_all=True, append_images=others, resolution=200)
    assert [200 - len(scan.grey) for scan in read_scans(path)] == list(range(40))
