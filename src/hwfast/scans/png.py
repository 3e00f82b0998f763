"""PNG, through kornia-rs: several times as fast as libpng, and strict about checksums."""

import re
import struct
import zlib
from collections.abc import Iterator

from kornia_rs import io

from hwfast.scans.content import Content
from hwfast.scans.grey import Planes, flatten, upright
from hwfast.scans.options import ReadOptions
from hwfast.scans.tags import exif_orientation

_MODES = {0: "mono", 2: "rgb", 6: "rgba"}  # by colour type
_CHUNK = struct.Struct(">I4s")
_END = b"\0\0\0\0IEND\xaeB`\x82"
_MAY_HOLD_ORIENTATION = re.compile(rb"[^\0]*(exif|xmp)\0")


def decode(content: Content, read: ReadOptions) -> Planes:
    width, height, depth, colour = struct.unpack(">IIBB", content[16:26])
    read.check_size(height, width)
    content = content[:]
    chunks = dict(_chunks(content))
    if depth < 8 or colour not in _MODES or b"tRNS" in chunks or b"acTL" in chunks:
        from hwfast.scans import pillow

        return pillow.decode(_for_pillow(content), read)
    decoder = io.decode_image_png_u8 if depth == 8 else io.decode_image_png_u16
    planes = flatten(decoder(content, (height, width), _MODES[colour]))
    return upright(planes, b"eXIf" in chunks and exif_orientation(content[chunks[b"eXIf"]]))


def _chunks(content: bytes) -> Iterator[tuple[bytes, slice]]:
    """The name of each chunk before the last, and the place of its data."""
    offset = 8
    while (header := _CHUNK.unpack_from(content, offset))[1] != b"IEND":
        length, name = header
        yield name, slice(offset + 8, offset + 8 + length)
        offset += length + 12


def _for_pillow(content: bytes) -> bytes:
    """Check the sums, as Pillow does not for the pixels, and drop the notes that it is slow on."""
    kept = [content[:8]]
    for name, data in _chunks(content):
        chunk = content[data.start - 8 : data.stop + 4]
        if zlib.crc32(chunk[4:-4]).to_bytes(4) != chunk[-4:]:
            raise ValueError(f"bad checksum in {name.decode('latin-1')}")
        if name != b"tEXt" or _MAY_HOLD_ORIENTATION.match(chunk, 8):
            kept.append(chunk)
    return b"".join([*kept, _END])
