"""JPEG, through simplejpeg: it passes on libjpeg's warnings of damage."""

import re
import struct

from simplejpeg import decode_jpeg, decode_jpeg_header

from hwfast.scans.content import Content
from hwfast.scans.grey import Planes, planes_of, upright
from hwfast.scans.options import ReadOptions
from hwfast.scans.tags import exif_orientation

_MARKER = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])")
_FRAME_STARTS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_WINDOW = 4096  # the bytes searched for a marker at a time
_SCAN_START, _EXIF = 0xDA, 0xE1
_END = b"\xff\xd9"
_DAMAGE = re.compile(r"premature end|bad (huffman|arithmetic)|instead of RST", re.IGNORECASE)
_SPARE_BYTES = re.compile(r"(\d+) extraneous bytes before marker 0xd[0-79]")
_MOST_SPARE_BYTES = 32


def decode(content: Content, read: ReadOptions) -> Planes:
    return upright(*decode_stored(content, read))


def decode_stored(content: Content, read: ReadOptions) -> tuple[Planes, int]:
    """The pixels as they are stored, and their EXIF orientation."""
    orientation, scan = _read_header(content, read)
    content = content[:]
    try:
        grey = decode_jpeg(content, "GRAY")[..., 0]
        if decode_jpeg_header(content)[2] == "Gray":
            return Planes(grey), orientation
        return Planes(grey, planes_of(decode_jpeg(content)).chroma), orientation
    except ValueError as warning:
        if _is_damaged(str(warning), content, scan):
            raise
    from hwfast.scans import pillow

    return pillow.decode_stored_jpeg(content), orientation


def _read_header(content: Content, read: ReadOptions) -> tuple[int, int]:
    orientation, offset = 1, 2
    while offset < len(content):
        marker = _MARKER.search(content[offset : offset + _WINDOW + 1])
        if not marker:
            offset += _WINDOW
            continue
        code, start = marker[1][0], offset + marker.end()
        offset = start + struct.unpack(">H", content[start : start + 2])[0]
        if code == _SCAN_START:
            return orientation, offset
        if code in _FRAME_STARTS:
            read.check_size(*struct.unpack(">HH", content[start + 3 : start + 7]))
        elif code == _EXIF and content[start + 2 : start + 6] == b"Exif":
            orientation = exif_orientation(content[start + 2 : offset])
    raise EOFError


def _is_damaged(warning: str, content: bytes, scan: int) -> bool:
    """Tell damage from the harmless quirks of some cameras and scanners."""
    end = content.find(_END, scan)
    if end < 0 or _DAMAGE.search(warning):
        return True
    # Data left over means that the decoder lost its place, unless it is mere padding.
    spare = _SPARE_BYTES.search(warning)
    count = int(spare[1]) if spare else 0
    return count > _MOST_SPARE_BYTES and len(set(content[end - count : end])) > 1
