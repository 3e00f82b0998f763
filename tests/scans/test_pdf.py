import zlib
from io import BytesIO

import numpy as np
import pikepdf
import pypdfium2
import pytest
from PIL import Image

from hwfast.errors import UnreadableScanError
from hwfast.scans import read_scan, read_scans
from tests.scans.files import saved, with_late_height

GREY = "/ColorSpace/DeviceGray/BitsPerComponent 8"


def image(pixels, more=GREY, data=None, coding="Flate"):
    height, width = pixels.shape[:2]
    keys = f"/Subtype/Image/Width {width}/Height {height}/Filter/{coding}Decode{more}"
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
    path.write_bytes(b"%PDF-1.4\n" + text + b"trailer<</Root 1 0 R/Size 99>>\n%%EOF\n")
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


def fax(pixels, more, compression="group4", options=0):
    """White is coded as white."""
    bits = Image.fromarray(pixels == 0)
    data = saved(bits, "TIFF", compression=compression, tiffinfo={292: options})
    tags = Image.open(BytesIO(data)).tag_v2
    return image(pixels, more, data[tags[273][0] :][: tags[279][0]], "CCITTFax")


@pytest.mark.parametrize("in_form", [False, True])
@pytest.mark.parametrize("key", ["Mask", "SMask"])
def test_a_fine_mask_on_coarse_colour_sets_the_resolution(path, square, key, in_form, either_way):
    stencil = fax(square, "/ImageMask true/DecodeParms<</K -1/Columns 200>>")
    colour = image(np.zeros((20, 20), np.uint8), f"{GREY}/{key} 6 0 R")
    form = "/Subtype/Form/BBox[0 0 72 72]", FILL.encode()
    mask = stencil if key == "Mask" else image(~square)
    write_pdf(path, (72, 72), "/X7 Do" if in_form else FILL, colour, mask, form)
    scan = read_scan(path)
    np.testing.assert_array_equal(scan.grey, square)
    assert scan.chroma is None


@pytest.mark.parametrize(
    ("paper", "side", "drawn"), [(72, 72, 300), (200, 72, 200), (400, 72, 400), (20, 2000, 3508)]
)
def test_strokes_on_coarse_paper_are_drawn_finely(path, paper, side, drawn):
    content = FILL.replace("72", str(side)) + "0 0 m 9 9 l S"
    write_pdf(path, (side, side), content, image(np.full((paper, paper), 250, np.uint8)))
    assert read_scan(path).grey.shape == (drawn, drawn)


def test_a_small_fine_stencil_on_coarse_paper_is_drawn_finely(path, square):
    stencil = image(square, "/ImageMask true", zlib.compress(np.packbits(square, axis=1)))
    paper = image(np.full((20, 20), 255, np.uint8))
    write_pdf(path, (288, 288), "q 288 0 0 288 0 0 cm /X6 Do Q " + FILL, stencil, paper)
    np.testing.assert_array_equal(read_scan(path).grey[600:, :200], square)


def test_drawn_colour_is_kept(path):
    scan = read_scan(write_pdf(path, (72, 72), "1 0 0 rg 0 0 36 72 re f"))
    np.testing.assert_allclose(scan.chroma[:, 9, [9, 99]], [[85, 128], [255, 128]], atol=1)


TINT = "/Separation/Black/DeviceGray<</FunctionType 2/Domain[0 1]/C0[1]/C1[0]/N 1>>"


@pytest.mark.parametrize(
    ("space", "mode", "is_inverted"),
    [
        ("/DeviceGray/Decode[1 0]", "L", True),
        ("/DeviceGray/Decode[0 1]", "L", False),
        ("/DeviceRGB/Decode[1 0 1 0 1 0]", "RGB", True),
        (f"[{TINT}]", "L", True),
        ("/DeviceCMYK", "CMYK", False),
    ],
)
def test_a_jpeg_means_what_its_dictionary_says(path, square, space, mode, is_inverted):
    picture = Image.fromarray(~square if is_inverted else square)
    if mode == "CMYK":  # Pillow inverts as it saves
        picture = Image.merge(mode, [picture.point(lambda _: 255)] * 3 + [picture])
    data = saved(picture.convert(mode), "JPEG")
    write_pdf(
        path, (72, 72), FILL, image(square, f"/BitsPerComponent 8/ColorSpace{space}", data, "DCT")
    )
    np.testing.assert_array_equal(read_scan(path).grey > 140, square > 140)


@pytest.mark.parametrize("placeholder", [0, 999, 65535])
def test_a_jpeg_has_the_height_in_its_dictionary(path, square, placeholder):
    data = saved(Image.fromarray(square), "JPEG")
    late = with_late_height(data, 200, placeholder)
    for stream in (late, late[:-8]):
        write_pdf(path, (72, 72), FILL, image(square, GREY, stream, "DCT"))
        np.testing.assert_array_equal(read_scan(path).grey, read_scan(data).grey)


@pytest.mark.parametrize(
    ("parameters", "compression", "options"),
    [
        ("/K -1", "group4", 0),
        ("/K 0/EndOfLine true", "group3", 0),
        ("/K 4/EndOfLine true", "group3", 1),
        ("/EndOfLine true/EncodedByteAlign true", "group3", 4),
        ("/EncodedByteAlign true", "tiff_ccitt", 0),
    ],
)
def test_a_fax_is_read_unless_it_is_damaged(path, square, parameters, compression, options):
    more = f"/ColorSpace/DeviceGray/BitsPerComponent 1/DecodeParms<</Columns 200{parameters}>>"
    keys, data = fax(square, more, compression, options)
    write_pdf(path, (72, 72), FILL, (keys, data))
    np.testing.assert_array_equal(read_scan(path).grey, square)
    half = len(data) // 2
    for damaged in (data[:half], data[:half] + bytes(40) + data[half + 40 :]):
        with pytest.raises(UnreadableScanError, match="damaged"):
            read_scan(write_pdf(path, (72, 72), FILL, (keys, damaged)))


def test_a_damaged_mask_is_refused(path, square):
    keys, data = fax(square, "/ImageMask true/DecodeParms<</K -1/Columns 200>>")
    write_pdf(path, (72, 72), FILL, image(0 * square, GREY + "/Mask 6 0 R"), (keys, data[:99]))
    with pytest.raises(UnreadableScanError, match="damaged"):
        read_scan(path)


def test_few_bits_are_told_from_missing_rows(path, square):
    data = zlib.compress(square[:, ::2] & 0xF0 | square[:, 1::2] & 0xF)
    write_pdf(path, (72, 72), FILL, image(square, GREY.replace("8", "4"), data))
    np.testing.assert_array_equal(read_scan(path).grey, square)
    with pytest.raises(UnreadableScanError, match="lacks rows"):
        read_scan(write_pdf(path, (72, 72), FILL, image(square, GREY, data)))


@pytest.mark.parametrize("more", ["", "0 0 m 9 9 l S"])
@pytest.mark.parametrize(("coding", "cause"), [("Novel", "unsupported"), ("JPX", "damaged")])
def test_an_image_that_cannot_be_decoded_is_named(path, square, more, coding, cause):
    with pytest.raises(UnreadableScanError, match=cause):
        read_scan(write_pdf(path, (72, 72), FILL + more, image(square, coding=coding)))


@pytest.mark.parametrize("encryption", [None, pikepdf.Encryption(owner="o")], ids=["open", "owned"])
@pytest.mark.parametrize(
    "end",
    [b"%%EOF" + bytes(200_000), b"%%EOF\n" + b"<p>an error page</p>" * 999, b""],
    ids=["zeros", "text", "none"],
)
def test_what_ends_a_pdf_does_not_matter(path, square, end, encryption, either_way):
    write_pdf(path, (72, 72), FILL, image(0 * square[:9], GREY + "/SMask 6 0 R"), image(~square))
    with pikepdf.open(BytesIO(path.read_bytes())) as pdf:
        pdf.save(path, object_stream_mode=pikepdf.ObjectStreamMode.generate, encryption=encryption)
    whole = path.read_bytes()
    path.write_bytes(whole.rstrip().removesuffix(b"%%EOF") + end)
    np.testing.assert_array_equal(read_scan(path).grey, square)
    path.write_bytes(whole + b"9 0 obj\n<</Length 999>>stream\nan update that was cut short")
    with pytest.raises(UnreadableScanError, match="cut short"):
        read_scan(path)
