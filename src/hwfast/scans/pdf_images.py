"""The images inside a PDF: what their dictionaries say, and whether their data is whole.

PDFium obeys a dictionary but does not show it, and paints over damage. pikepdf shows it, but is
slow to import, so it is asked only where the usual values do not do.
"""

import struct
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from hwfast.scans.options import ReadOptions
from hwfast.scans.planes import Planes

Size: TypeAlias = tuple[int, int]  # width and height

_JPEG, _FAX, FLATE = "DCTDecode", "CCITTFaxDecode", "FlateDecode"
_SIMPLE = (FLATE, "LZWDecode", "RunLengthDecode", "ASCII85Decode", "ASCIIHexDecode", "Crypt")
_KNOWN = (_JPEG, _FAX, "JBIG2Decode", "JPXDecode", *_SIMPLE)
_SHORT_NAMES = dict(
    zip(("DCT", "CCF", "Fl", "LZW", "RL", "A85", "AHx"), (_JPEG, _FAX, *_SIMPLE), strict=False)
)


class Coded(NamedTuple):
    """An image's data. Filters that are not for images are undone, but for Flate on its own."""

    size: Size
    filters: list[str]
    data: bytes
    bits: int
    """The fewest that a pixel can have."""
    parameters: Mapping[str, Any] | None


class Entries(NamedTuple):
    """What matters in an image's dictionary. The defaults stand for one that is unknown."""

    is_plain: bool = True
    """Whether the samples mean what they would in a file of their own."""
    is_masked: bool = False
    masks: tuple[Coded, ...] = ()
    bits: int = 1
    parameters: Mapping[str, Any] | None = None


def usual_entries(size: Size) -> Entries:
    return Entries(bits=8, parameters={"/K": -1, "/Columns": size[0]})


def entries_on(page: Any) -> dict[Size, list[Entries]]:
    """Those of the images on a pikepdf page, by size, in the order of drawing."""
    from pikepdf import Stream

    found: dict[Size, list[Entries]] = {}
    for image in _images_drawn_by(page, page.get("/Resources", {}), ()):
        masks = [image[key] for key in ("/Mask", "/SMask") if key in image]
        size, bits, parameters = _form_of(image)
        decode = _listed(image.get("/Decode"))
        is_plain = decode == [0, 1] * (len(decode) // 2) and "/ColorTransform" not in parameters
        coded = tuple(_coded(mask) for mask in masks if isinstance(mask, Stream))
        found.setdefault(size, []).append(Entries(is_plain, bool(masks), coded, bits, parameters))
    return found


def check(image: Coded, read: ReadOptions) -> Planes | None:
    """Raise if pixels are missing or cannot be decoded. Checking a JPEG may give its pixels."""
    width, height = image.size
    filters = [_SHORT_NAMES.get(name, name) for name in image.filters]
    if unknown := [name for name in filters if name not in _KNOWN]:
        raise NotImplementedError(unknown[0])
    if filters[-1:] == [_JPEG]:
        from hwfast.scans.jpeg import decode_stored, parse

        jpeg = parse(image.data, read, width, height)
        planes = decode_stored(jpeg, read)
        return planes if jpeg.channels < 4 else None  # a file's CMYK is inverted, a PDF's is not
    if filters[-1:] == [_FAX]:
        _check_fax(image, read)
    elif set(filters) <= {*_SIMPLE}:
        length = len(image.data)
        if image.filters == [FLATE]:
            from imagecodecs import deflate_decode

            room = np.empty((height + 1) * (8 * width + 1), np.uint8)  # touched only as it fills
            length = len(deflate_decode(image.data, out=room.data))
        if length < height * ((width * image.bits + 7) // 8):
            raise ValueError("an image lacks rows")
    return None


def _check_fax(image: Coded, read: ReadOptions) -> None:
    """Have libtiff decode it, as a TIFF of one strip."""
    from hwfast.scans import tiff

    if image.parameters is None:
        return
    kind, is_aligned = int(image.parameters.get("/K", 0)), image.parameters.get("/EncodedByteAlign")
    if kind < 0 and not is_aligned:
        compression = 4
    elif kind >= 0 and int.from_bytes(image.data[:2]) < 32:  # rows start with eleven zeros
        compression = 3
    elif kind == 0 and is_aligned:
        compression = 2
    else:  # TIFF has no such coding
        return
    tags = {
        256: int(image.parameters.get("/Columns", 1728)),
        257: image.size[1],
        259: compression,
        262: 0,
        273: 128,
        279: len(image.data),
        292: int(kind > 0),
    }
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    head = b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries
    tiff.open_pages(head.ljust(tags[273], b"\0") + image.data, read).decode(0)


def _images_drawn_by(holder: Any, resources: Any, within: tuple[object, ...]) -> Iterator[Any]:
    """The image streams of a pikepdf page or form, in the order of drawing."""
    from pikepdf import Stream, parse_content_stream

    for call in parse_content_stream(holder, "Do"):
        drawn = resources.get("/XObject", {}).get(str(call.operands[-1]))
        if not isinstance(drawn, Stream) or drawn.objgen in within:
            continue
        if drawn.get("/Subtype") == "/Form":
            own = drawn.get("/Resources", resources)
            yield from _images_drawn_by(drawn, own, (*within, drawn.objgen))
        else:
            yield drawn


def _form_of(image: Any) -> tuple[Size, int, Mapping[str, Any]]:
    """The size, the bits of a sample, and the parameters of the last filter."""
    size = int(image.get("/Width", 0)), int(image.get("/Height", 0))
    parameters = [None, *_listed(image.get("/DecodeParms"))][-1]
    return size, int(image.get("/BitsPerComponent", 1)), {} if parameters is None else parameters


def _coded(mask: Any) -> Coded:
    size, bits, parameters = _form_of(mask)
    filters = [str(name)[1:] for name in _listed(mask.get("/Filter"))]
    if filters in ([], [FLATE], [_JPEG], [_FAX]):
        return Coded(size, filters, mask.read_raw_bytes(), bits, parameters)
    return Coded(size, [], b"", 0, {})  # left to PDFium


def _listed(value: Any) -> list[Any]:
    from pikepdf import Array

    return list(value) if isinstance(value, Array) else [] if value is None else [value]
