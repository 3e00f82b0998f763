"""JPEG, through simplejpeg, which passes on libjpeg's warnings of damage."""

import re
import struct
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field, replace

from simplejpeg import decode_jpeg

from hwfast.scans.aspect import aspect_of, squared
from hwfast.scans.content import Content
from hwfast.scans.formats import Pages
from hwfast.scans.options import ReadOptions
from hwfast.scans.planes import Planes, planes_of, upright
from hwfast.scans.tags import read_exif

_MARKER = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])")
_WINDOW = 4096  # the bytes searched for a marker at a time
_FRAME_STARTS = {*range(0xC0, 0xD0), 0xF7} - {0xC4, 0xC8, 0xCC}
_HUFFMAN, _ARITHMETIC, _SCAN_START, _FIRST_NOTE = b"\xc0\xc1\xc2", b"\xc9\xca", 0xDA, 0xE0
_JFIF, _EXIF, _ADOBE = b"\xe0JFIF", b"\xe1Exif", b"\xeeAdob"
_END, _LINE_COUNT = b"\xff\xd9", b"\xff\xdc\0\4"
# Adobe's note of the colour transform, without its last byte: 0 for none, 1 for YCbCr.
_TRANSFORM = b"\xff\xee\0\x0eAdobe\0\x64\0\0\0\0"
_TALLEST = 65500  # libjpeg's limit
_DAMAGE = re.compile(r"premature end|bad (huffman|arithmetic)|instead of RST", re.IGNORECASE)
_SPARE_BYTES = re.compile(r"(\d+) extraneous bytes before marker 0xd[0-79]")
_MOST_SPARE_BYTES = 32


@dataclass
class Jpeg:
    """A file in parts. libjpeg tells only its first warning, so it is spared the notes."""

    tables: bytes = b""
    frame: bytes = b""
    height: int = 0
    width: int = 0
    scans: bytes | memoryview = b""
    notes: dict[bytes, bytes] = field(default_factory=dict)

    @property
    def channels(self) -> int:
        return self.frame[9]

    @property
    def transform(self) -> int:
        """As libjpeg tells it: 1 for YCbCr, 2 for YCCK, otherwise 0."""
        adobe = self.notes.get(_ADOBE, b"")[11:12]
        if self.channels == 4:
            return 2 * any(adobe)
        is_rgb = adobe == b"\0" if adobe else self.frame[10::3] == b"RGB"
        return int(self.channels == 3 and (_JFIF in self.notes or not is_rgb))

    def joined(self, transform: int) -> bytes:
        frame = self.frame[:5] + self.height.to_bytes(2) + self.frame[7:]
        head = b"\xff\xd8" + _TRANSFORM + bytes([transform]) + self.tables + frame
        return b"".join([head, self.scans])


def open_pages(content: Content, read: ReadOptions) -> Pages:
    def decode(index: int) -> Planes:
        jpeg = parse(content, read)
        orientation, resolution = read_exif(jpeg.notes.get(_EXIF, b""))
        density = struct.unpack_from(">HH", jpeg.notes.get(_JFIF, b"").ljust(12, b"\0"), 8)
        planes = squared(decode_stored(jpeg, read), aspect_of(density, resolution), read)
        return upright(planes, orientation)

    return Pages(1, decode)  # the later pictures of an MPO are previews


def parse(content: Content, read: ReadOptions, width: int = 0, height: int = 0) -> Jpeg:
    """`width` and `height` are those that a container gives."""
    jpeg, offset = Jpeg(), 2
    while offset < len(content):
        marker = _MARKER.search(content[offset : offset + _WINDOW + 1])
        if not marker:
            offset += _WINDOW
            continue
        code, start = marker[1][0], offset + marker.start()
        offset = start + 2 + struct.unpack(">H", content[start + 2 : start + 4])[0]
        segment = content[start:offset]
        if code == _SCAN_START and len(jpeg.frame) > 9:
            jpeg.scans = memoryview(content[:])[start:]
            return jpeg
        if code in _FRAME_STARTS:
            jpeg.frame, (jpeg.height, jpeg.width) = segment, struct.unpack(">HH", segment[5:9])
            if jpeg.width == width and not 0 < jpeg.height < height:
                jpeg.height = min(height, _TALLEST)
            read.check_size(jpeg.height if jpeg.height <= _TALLEST else 1, jpeg.width)
        elif code < _FIRST_NOTE:
            jpeg.tables += segment
        elif (name := segment[1:2] + segment[4:8]) in (_JFIF, _EXIF, _ADOBE):
            jpeg.notes[name] = segment[4:]
    raise EOFError


def decode_stored(jpeg: Jpeg, read: ReadOptions) -> Planes:
    """The pixels as they are stored. Tells damage from the quirks of cameras and scanners."""
    try:
        return _decode_strictly(jpeg)
    except ValueError as error:
        warning = str(error)
    if jpeg.frame[1] not in _HUFFMAN + _ARITHMETIC or jpeg.frame[4] != 8:
        raise NotImplementedError(f"JPEG frame type {jpeg.frame[1]:X} with {jpeg.frame[4]} bits")
    scans = bytes(jpeg.scans)
    body, end, _ = scans.partition(_END)
    # A sheet feeder learns the height last, and gives it after the pixels.
    height = int.from_bytes(body.partition(_LINE_COUNT)[2][:2])
    if 0 < height < (jpeg.height or _TALLEST):
        read.check_size(height, jpeg.width)
        return decode_stored(replace(jpeg, height=height), read)
    if not end and "end of JPEG file" in warning and _has_every_scan(jpeg.frame, body):
        with suppress(ValueError):
            return _decode_strictly(replace(jpeg, scans=body + _END))
        # Zeros would pass for the pixels that a cut took away.
        return decode_stored(replace(jpeg, scans=body.rstrip(b"\0") + b"\0" + _END), read)
    # Data left over means that the decoder lost its place, unless it is padding or whole rows.
    spare = int(found[1]) if (found := _SPARE_BYTES.search(warning)) else 0
    is_astray = spare > _MOST_SPARE_BYTES and len(set(body[-spare:])) > 1
    if not end or _DAMAGE.search(warning) or (is_astray and not _has_spare_rows(jpeg)):
        raise ValueError(warning)
    from hwfast.scans.pillow import decode_stored_jpeg

    return decode_stored_jpeg(jpeg.joined(jpeg.transform), is_ycbcr=jpeg.transform == 1)


def _decode_strictly(jpeg: Jpeg) -> Planes:
    if jpeg.transform == 1:  # told of no transform, libjpeg gives Y, Cb and Cr as they are
        return planes_of(decode_jpeg(jpeg.joined(0), fastupsample=True), is_ycbcr=True)
    data = jpeg.joined(jpeg.transform)
    grey = decode_jpeg(data, "GRAY")[..., 0]
    return Planes(grey, None if jpeg.channels == 1 else planes_of(decode_jpeg(data)).chroma)


def _has_every_scan(frame: bytes, scans: bytes) -> bool:
    """libjpeg warns of a cut inside a Huffman scan, but of no other."""
    coefficients = 0
    for scan in re.finditer(rb"\xff\xda\0.(.)", scans, re.DOTALL):
        components = scan[1][0]
        first, last, bits = struct.unpack_from("BBB", scans, scan.end() + 2 * components)
        coefficients += 0 if bits & 15 else components * (last + 1 - first)
    return frame[1] in _HUFFMAN and coefficients == 64 * frame[9]


def _has_spare_rows(jpeg: Jpeg) -> bool:
    """Whether the data fits some greater height exactly."""

    def warning_at(height: int) -> str:
        data = replace(jpeg, height=height).joined(jpeg.transform)
        try:
            decode_jpeg(data, "GRAY", min_height=1, min_factor=8)
        except ValueError as error:
            return str(error)
        return ""

    heights = range(jpeg.height, min(4 * jpeg.height, _TALLEST), 8)
    at = bisect_left(heights, 1, key=lambda height: not _SPARE_BYTES.search(warning_at(height)))
    return at < len(heights) and not warning_at(heights[at])
