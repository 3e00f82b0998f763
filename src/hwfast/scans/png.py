"""PNG, through kornia-rs: several times as fast as libpng, and strict about checksums."""

import re
import struct
import zlib
from collections.abc import Iterator
from itertools import takewhile

from kornia_rs import io

from hwfast.scans.aspect import aspect_of, squared
from hwfast.scans.content import Content
from hwfast.scans.formats import Pages
from hwfast.scans.options import ReadOptions
from hwfast.scans.planes import Planes, flatten, upright
from hwfast.scans.tags import read_exif

_MODES = {0: "mono", 2: "rgb", 6: "rgba"}  # by colour type
_CHUNK = struct.Struct(">I4s")
_END = b"\0\0\0\0IEND\xaeB`\x82"
_MAY_HOLD_ORIENTATION = re.compile(rb"[^\0]*(exif|xmp)\0")


def open_pages(content: Content, read: ReadOptions) -> Pages:
    width, height = struct.unpack(">II", content[16:24])
    read.check_size(height, width)
    if b"acTL" in takewhile(b"IDAT".__ne__, (name for name, _ in _chunks(content))):
        return _through_pillow(content[:], read)
    return Pages(1, lambda index: _decode(content[:], read))


def _decode(content: bytes, read: ReadOptions) -> Planes:
    width, height, depth, colour = struct.unpack(">IIBB", content[16:26])
    chunks = dict(_chunks(content))
    if depth < 8 or colour not in _MODES or b"tRNS" in chunks:
        return _through_pillow(content, read).decode(0)
    if not content.endswith(_END):
        content = content[: max(data.stop for data in chunks.values()) + 4] + _END
    decoder = io.decode_image_png_u8 if depth == 8 else io.decode_image_png_u16
    planes = flatten(decoder(content, (height, width), _MODES[colour]))
    exif, density = (content[chunks.get(name, slice(0))] for name in (b"eXIf", b"pHYs"))
    orientation, resolution = read_exif(exif)
    aspect = aspect_of([int.from_bytes(density[:4]), int.from_bytes(density[4:8])], resolution)
    return upright(squared(planes, aspect, read), orientation)


def _chunks(content: Content) -> Iterator[tuple[bytes, slice]]:
    """The name of each whole chunk before the end, marked or not, and the place of its data."""
    offset, end = 8, len(content)
    while offset + 12 <= end:
        length, name = _CHUNK.unpack(content[offset : offset + 8])
        start, offset = offset + 8, offset + length + 12
        if name == b"IEND" or not name.isalpha() or offset > end:
            return
        yield name, slice(start, start + length)


def _through_pillow(content: bytes, read: ReadOptions) -> Pages:
    """Check the sums, as Pillow does not for the pixels, and drop the notes that it is slow on."""
    from hwfast.scans import pillow

    kept = [content[:8]]
    for name, data in _chunks(content):
        chunk = content[data.start - 8 : data.stop + 4]
        if zlib.crc32(chunk[4:-4]).to_bytes(4) != chunk[-4:]:
            raise ValueError(f"bad checksum in {name.decode('latin-1')}")
        if name != b"tEXt" or _MAY_HOLD_ORIENTATION.match(chunk, 8):
            kept.append(chunk)
    return pillow.open_pages(b"".join([*kept, _END]), read)
