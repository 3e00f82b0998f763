"""PNG, through kornia-rs: several times as fast as libpng, and strict about checksums."""

import struct

from kornia_rs import io

from hwfast.scans.content import Content
from hwfast.scans.grey import Grey, flatten, upright
from hwfast.scans.options import ReadOptions
from hwfast.scans.tags import exif_orientation

_MODES = {0: "mono", 2: "rgb", 6: "rgba"}  # by colour type
_CHUNK = struct.Struct(">I4s")


def decode(content: Content, read: ReadOptions) -> Grey:
    width, height, depth, colour = struct.unpack(">IIBB", content[16:26])
    read.check_size(height, width)
    content = content[:]
    chunks = _find_chunks(content)
    if depth < 8 or colour not in _MODES or b"tRNS" in chunks or b"acTL" in chunks:
        from hwfast.scans import pillow

        return pillow.decode(content, read)
    decoder = io.decode_image_png_u8 if depth == 8 else io.decode_image_png_u16
    grey = flatten(decoder(content, (height, width), _MODES[colour]))
    return upright(grey, exif_orientation(content[chunks[b"eXIf"]])) if b"eXIf" in chunks else grey


def _find_chunks(content: bytes) -> dict[bytes, slice]:
    chunks: dict[bytes, slice] = {}
    offset = 8
    while b"IEND" not in chunks:
        length, name = _CHUNK.unpack_from(content, offset)
        chunks[name] = slice(offset + 8, offset + 8 + length)
        offset += length + 12
    return chunks
