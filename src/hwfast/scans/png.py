"""PNG, through kornia-rs: several times as fast as libpng, and strict about checksums."""

import struct
import zlib
from collections.abc import Iterator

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
    chunks = dict(_chunks(content))
    if depth < 8 or colour not in _MODES or b"tRNS" in chunks or b"acTL" in chunks:
        from hwfast.scans import pillow

        _check_sums(content)  # Pillow skips those of the pixels
        return pillow.decode(content, read)
    decoder = io.decode_image_png_u8 if depth == 8 else io.decode_image_png_u16
    grey = flatten(decoder(content, (height, width), _MODES[colour]))
    return upright(grey, exif_orientation(content[chunks[b"eXIf"]])) if b"eXIf" in chunks else grey


def _chunks(content: bytes) -> Iterator[tuple[bytes, slice]]:
    """The name of each chunk before the last, and the place of its data."""
    offset = 8
    while (header := _CHUNK.unpack_from(content, offset))[1] != b"IEND":
        length, name = header
        yield name, slice(offset + 8, offset + 8 + length)
        offset += length + 12


def _check_sums(content: bytes) -> None:
    for name, data in _chunks(content):
        if (
            zlib.crc32(content[data], zlib.crc32(name)).to_bytes(4)
            != content[data.stop : data.stop + 4]
        ):
            raise ValueError(f"bad checksum in {name.decode('latin-1')}")
