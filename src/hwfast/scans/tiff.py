"""TIFF, through the libtiff in imagecodecs: three times as fast as Pillow on Group 4."""

import logging
import re
import struct
from contextvars import ContextVar
from typing import Any

import numpy as np
from imagecodecs import tiff_decode
from numpy.typing import NDArray

from hwfast._core.scans import luma
from hwfast.scans.grey import ORIENTATION_TAG, Grey, eight_bits, flatten, upright
from hwfast.scans.options import ReadOptions
from hwfast.scans.tags import Content, Directory, directories

_SUBFILE_TYPE, _WIDTH, _HEIGHT, _BITS, _COMPRESSION, _PHOTOMETRIC = 254, 256, 257, 258, 259, 262
_STRIP_OFFSETS, _STRIP_SIZES, _X_RESOLUTION, _Y_RESOLUTION = 273, 279, 282, 283
_PLANAR, _COLOUR_MAP, _TILE_WIDTH, _TILE_LENGTH = 284, 320, 322, 323
_TILE_OFFSETS, _TILE_SIZES, _EXTRA_SAMPLES, _JPEG_TABLES = 324, 325, 338, 347

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _CMYK, _YCBCR = 0, 1, 2, 3, 5, 6
_FAX, _OLD_JPEG, _JPEG = (2, 3, 4), 6, 7
_THUMBNAIL_OR_MASK = 0b101

# libtiff fills in the rows that it cannot decode, and says so only in a warning.
_DAMAGE = re.compile(r"premature|length mismatch|bad (huffman )?code|instead of RST", re.IGNORECASE)
_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


def _collect_warning(record: logging.LogRecord) -> bool:
    if (warnings := _warnings.get()) is not None:
        warnings.append(record.getMessage())
    return warnings is None


_logger = logging.getLogger("imagecodecs")
_logger.addFilter(_collect_warning)
_logger.setLevel(min(_logger.getEffectiveLevel(), logging.WARNING))


class TiffPages:
    def __init__(self, content: Content, read: ReadOptions) -> None:
        self._content = content
        self._read = read
        self._offsets: list[int] = []
        try:
            for directory in directories(content):
                if not directory.value(_SUBFILE_TYPE) & _THUMBNAIL_OR_MASK:
                    self._offsets.append(directory.offset)
        except (struct.error, OverflowError):
            self._offsets.append(len(content))  # one page that fails stands for all that are lost
        self._offsets = self._offsets or [Directory(content).offset]
        self.count = len(self._offsets)
        # Decoding writes to the header; a mapped file is a private copy already.
        self._writable = bytearray(content) if isinstance(content, bytes) else content

    def decode(self, index: int) -> Grey:
        tags = Directory(self._content, self._offsets[index])
        self._read.check_size(tags.value(_HEIGHT), tags.value(_WIDTH))
        self._read.check_size(tags.value(_TILE_LENGTH), tags.value(_TILE_WIDTH))
        starts = tags.values(_STRIP_OFFSETS) or tags.values(_TILE_OFFSETS)
        sizes = tags.values(_STRIP_SIZES) or tags.values(_TILE_SIZES)
        parts = [slice(start, start + size) for start, size in zip(starts, sizes, strict=False)]
        if any(part.stop > len(self._content) for part in parts):
            raise EOFError
        photometric, compression = tags.value(_PHOTOMETRIC), tags.value(_COMPRESSION)
        orientation = tags.value(ORIENTATION_TAG, 1)
        in_plain_strips = not tags.value(_TILE_WIDTH) and tags.value(_PLANAR, 1) == 1
        if compression == _JPEG and in_plain_strips and photometric in (_BLACK_IS_ZERO, _YCBCR):
            grey = self._decode_jpeg_strips(tags, parts)
        elif photometric == _CMYK and compression not in (_OLD_JPEG, _JPEG):
            grey = self._decode_inks(tags)
        elif photometric > _PALETTE or compression in (_OLD_JPEG, _JPEG):
            # libtiff's colour conversion mirrors the page but never turns it; undo that.
            mirroring = orientation - 4 if orientation > 4 else orientation
            grey = upright(flatten(self._decode_samples(tags, as_rgb=True)), mirroring)
        else:
            grey = _interpret(self._decode_samples(tags, as_rgb=False), tags)
        if compression in _FAX and _has_tall_pixels(tags):
            grey = np.repeat(grey, 2, axis=0)
        return upright(grey, orientation)

    def close(self) -> None:
        pass

    def _decode_samples(self, tags: Directory, *, as_rgb: bool) -> NDArray[Any]:
        # With the page put first, libtiff need not walk past all those before it.
        tags.pointer.pack_into(self._writable, tags.pointer.size, tags.offset)
        warnings: list[str] = []
        token = _warnings.set(warnings)
        try:
            samples = tiff_decode(self._writable, asrgb=as_rgb, verbose=1)
        finally:
            _warnings.reset(token)
            if damage := next(filter(_DAMAGE.search, warnings), None):
                raise ValueError(damage)
        in_planes = samples.ndim == 3 and tags.value(_PLANAR, 1) == 2 and not as_rgb
        return np.moveaxis(samples, 0, -1) if in_planes else samples

    def _decode_inks(self, tags: Directory) -> Grey:
        """Ask for CMYK as plain samples, because libtiff's own conversion passes over damage."""
        tags.overwrite(self._writable, _PHOTOMETRIC, _RGB)
        try:
            inks = self._decode_samples(tags, as_rgb=False)
        finally:
            tags.overwrite(self._writable, _PHOTOMETRIC, _CMYK)
        # The black plate dims the other three as transparency over black would.
        return luma(eight_bits(~inks[..., :4]), 0)

    def _decode_jpeg_strips(self, tags: Directory, strips: list[slice]) -> Grey:
        """Decode luma alone, where libtiff would go through RGBA."""
        from hwfast.scans.jpeg import decode_stored

        tables = bytes(tags.values(_JPEG_TABLES))[:-2] or b"\xff\xd8"
        grey = np.empty((tags.value(_HEIGHT), tags.value(_WIDTH)), np.uint8)
        rest = grey
        for strip in strips:
            rows, _ = decode_stored(tables + self._content[strip][2:], self._read)
            rest[: len(rows)] = rows[: len(rest), : grey.shape[1]]
            rest = rest[len(rows) :]
        if len(rest):
            raise EOFError
        return grey


def _interpret(samples: NDArray[Any], tags: Directory) -> Grey:
    """Turn stored samples into grey."""
    photometric, bits = tags.value(_PHOTOMETRIC), tags.value(_BITS, 1)
    if samples.ndim == 3:
        has_alpha = tags.value(_EXTRA_SAMPLES) != 0
        samples = samples[..., : (3 if photometric == _RGB else 1) + has_alpha]
    if photometric == _PALETTE:
        colours = np.array(tags.values(_COLOUR_MAP), np.uint16).reshape(3, 1, -1).T
        indices = samples[..., 0] if samples.ndim == 3 else samples
        return flatten(colours)[:, 0][indices.view(np.uint8) if bits == 1 else indices]
    if bits < 8:
        levels = samples.view(np.uint8)
        if photometric == _WHITE_IS_ZERO:
            np.subtract(2**bits - 1, levels, out=levels)
        return flatten(np.multiply(levels, 255 // (2**bits - 1), out=levels))
    grey = flatten(samples)
    return np.invert(grey, out=grey) if photometric == _WHITE_IS_ZERO else grey


def _has_tall_pixels(tags: Directory) -> bool:
    """A standard fax has half as many rows to the inch as columns."""
    across, down = tags.values(_X_RESOLUTION), tags.values(_Y_RESOLUTION)
    if len(across) != 2 or len(down) != 2:
        return False
    return 1.9 * down[0] * across[1] < across[0] * down[1] < 2.2 * down[0] * across[1]
