"""TIFF, through the libtiff in imagecodecs: three times as fast as Pillow on Group 4."""

import re
from contextvars import ContextVar
from operator import add
from typing import Any, cast

import numpy as np
from imagecodecs import _tiff, tiff_decode
from imagecodecs._tiff import _log_warning
from numpy.typing import NDArray

from hwfast.scans.content import Content, stream_of
from hwfast.scans.grey import ORIENTATION_TAG, Grey, Planes, eight_bits, flatten, planes_of, upright
from hwfast.scans.options import ReadOptions
from hwfast.scans.tags import Directory, directories

_SUBFILE_TYPE, _WIDTH, _HEIGHT, _BITS, _COMPRESSION, _PHOTOMETRIC = 254, 256, 257, 258, 259, 262
_STRIP_OFFSETS, _STRIP_SIZES, _X_RESOLUTION, _Y_RESOLUTION = 273, 279, 282, 283
_SAMPLES, _PLANAR, _COLOUR_MAP, _TILE_WIDTH, _TILE_LENGTH = 277, 284, 320, 322, 323
_TILE_OFFSETS, _TILE_SIZES, _EXTRA_SAMPLES, _JPEG_TABLES = 324, 325, 338, 347
_FILL_ORDER, _ROWS_PER_STRIP = 266, 278
# The tags that bear on the stored samples. Given the orientation, libtiff would apply half of it.
_DECODING_TAGS = {
    *(256, 257, 258, 259, 262, 266, 277, 278, 279, 280, 281, 284, 292, 293, 317, 318, 320, 322),
    *(323, 325, 332, 338, 339, 340, 341, 347, 512, 514, 515, 529, 530, 531, 532, 50674),
    *range(32995, 32999),
}

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _CMYK, _YCBCR = 0, 1, 2, 3, 5, 6
_UNCOMPRESSED, _FAX, _OLD_JPEG, _JPEG = 1, (2, 3, 4), 6, 7
_THUMBNAIL_OR_MASK = 0b101

# libtiff fills in the rows that it cannot decode, and says so only in a warning.
_DAMAGE = re.compile(r"premature|length mismatch|bad (huffman )?code|instead of RST", re.IGNORECASE)
_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


def _collect_warning(message: str, *args: object, **kwargs: object) -> None:
    if (warnings := _warnings.get()) is None:
        _log_warning(message, *args, **kwargs)
    else:
        warnings.append(message)


# imagecodecs gives warnings only to `logging`, which any program may turn off. Ours are taken just
# before that; those of other callers go on as ever.
_tiff._log_warning = _collect_warning


class TiffPages:
    def __init__(self, content: Content, read: ReadOptions) -> None:
        self._content = content
        self._read = read
        self._offsets: list[int] = []
        try:
            for directory in directories(content):
                if not directory.value(_SUBFILE_TYPE) & _THUMBNAIL_OR_MASK:
                    self._offsets.append(directory.offset)
        except EOFError:
            self._offsets.append(len(content))  # one page that fails stands for all that are lost
        self._offsets = self._offsets or [Directory(content).offset]
        self.count = len(self._offsets)

    def decode(self, index: int) -> Planes:
        tags = Directory(self._content, self._offsets[index])
        self._read.check_size(tags.value(_HEIGHT), tags.value(_WIDTH))
        self._read.check_size(tags.value(_TILE_LENGTH), tags.value(_TILE_WIDTH))
        parts = [slice(start, start + size) for start, size in zip(*_parts(tags), strict=False)]
        if any(part.stop > len(self._content) for part in parts):
            raise EOFError
        photometric, compression = tags.value(_PHOTOMETRIC), tags.value(_COMPRESSION)
        in_plain_strips = not tags.value(_TILE_WIDTH) and tags.value(_PLANAR, 1) == 1
        if compression == _JPEG and in_plain_strips and photometric in (_BLACK_IS_ZERO, _YCBCR):
            planes = self._decode_jpeg_strips(tags, parts)
        elif photometric == _CMYK and compression not in (_OLD_JPEG, _JPEG):
            # Asked for as plain samples, because libtiff's own conversion passes over damage.
            inks = self._decode_samples(tags, {_PHOTOMETRIC: _RGB})
            # The black plate dims the other three as transparency over black would.
            planes = planes_of(eight_bits(~inks[..., :4]), backdrop=0)
        elif photometric > _PALETTE or compression in (_OLD_JPEG, _JPEG):
            planes = flatten(self._decode_samples(tags, {}, as_rgb=True))
        else:
            samples = self._read_plain(tags, parts)
            samples = self._decode_samples(tags, {}) if samples is None else samples
            planes = _interpret(samples, tags)
        if compression in _FAX and _has_tall_pixels(tags):
            planes = Planes(np.repeat(planes.grey, 2, axis=0))
        return upright(planes, tags.value(ORIENTATION_TAG, 1))

    def close(self) -> None:
        pass

    def _read_plain(self, tags: Directory, strips: list[slice]) -> Grey | None:
        """The samples, if they are plain bytes in order. Through libtiff they are copied twice."""
        height, width, count = tags.value(_HEIGHT), tags.value(_WIDTH), tags.value(_SAMPLES, 1)
        rows, row_size = tags.value(_ROWS_PER_STRIP, height), width * count
        plain = {
            **dict.fromkeys((_COMPRESSION, _FILL_ORDER, _PLANAR), (1,)),
            **{tag: (tags.value(tag),) for tag in (_WIDTH, _HEIGHT, _PHOTOMETRIC, _ROWS_PER_STRIP)},
            _SAMPLES: (count,),
            _BITS: (8,) * min(count, 3),
            _STRIP_SIZES: tuple(strip.stop - strip.start for strip in strips),
        }
        if not (
            all(tags.values(tag) == plain.get(tag) for tag in _DECODING_TAGS if tag in tags)
            and (tags.value(_BITS), count) in ((8, 1), (8, 3))
            and min(rows, height, width) > 0
            and len(strips) == -(-height // rows)
            and all(
                strip.start == strips[0].start + top * row_size
                and strip.stop == strip.start + min(rows, height - top) * row_size
                for strip, top in zip(strips, range(0, height, rows), strict=True)
            )
        ):
            return None
        samples = np.empty((height, width, count) if count > 1 else (height, width), np.uint8)
        stream_of(self._content, strips[0].start).readinto(samples.data)
        return samples

    def _decode_samples(
        self, tags: Directory, changes: dict[int, int], *, as_rgb: bool = False
    ) -> NDArray[Any]:
        # libtiff wants a whole file in memory, so it gets one that holds only this page.
        file = tags.extract(_DECODING_TAGS, min(_end_of_data(tags), len(self._content)), changes)
        warnings: list[str] = []
        token = _warnings.set(warnings)
        try:
            samples = tiff_decode(cast(bytes, file), asrgb=as_rgb, verbose=1)
        finally:
            _warnings.reset(token)
            if damage := next(filter(_DAMAGE.search, warnings), None):
                raise ValueError(damage)
        in_planes = samples.ndim == 3 and tags.value(_PLANAR, 1) == 2 and not as_rgb
        return np.moveaxis(samples, 0, -1) if in_planes else samples

    def _decode_jpeg_strips(self, tags: Directory, strips: list[slice]) -> Planes:
        """Decode straight to planes, where libtiff would go through RGBA."""
        from hwfast.scans.jpeg import decode_stored

        tables = bytes(tags.values(_JPEG_TABLES))[:-2] or b"\xff\xd8"
        height, width = tags.value(_HEIGHT), tags.value(_WIDTH)
        grey, chroma, top = np.empty((height, width), np.uint8), None, 0
        for strip in strips:
            rows, colours = decode_stored(tables + self._content[strip][2:], self._read)[0]
            grey[top : top + len(rows)] = rows[: len(grey[top:]), :width]
            if colours is not None:
                if chroma is None:
                    chroma = np.full((2, (height + 1) // 2, (width + 1) // 2), 128, np.uint8)
                part = chroma[:, top // 2 :][:, : colours.shape[1]]
                part[:] = colours[:, : part.shape[1], : part.shape[2]]
            top += len(rows)
        if top < height:
            raise EOFError
        return Planes(grey, chroma)


def _parts(tags: Directory) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The starts and sizes of the strips or tiles."""
    starts = tags.values(_STRIP_OFFSETS) or tags.values(_TILE_OFFSETS)
    return starts, tags.values(_STRIP_SIZES) or tags.values(_TILE_SIZES)


def _end_of_data(tags: Directory) -> int:
    """Where the page's data ends, or some way beyond where libtiff would not trust the sizes."""
    starts, sizes = _parts(tags)
    compression = tags.value(_COMPRESSION, _UNCOMPRESSED)
    row_bits = tags.value(_WIDTH) * tags.value(_SAMPLES, 1) * tags.value(_BITS, 1)
    raw_size = tags.value(_HEIGHT) * ((row_bits + 7) // 8)
    is_short = compression == _UNCOMPRESSED and sum(sizes) < raw_size
    if is_short or not all(sizes or [0]) or compression == _OLD_JPEG:
        return max((*starts, tags.offset)) + 2 * raw_size + (1 << 16)
    return max(map(add, starts, sizes), default=0)


def _interpret(samples: NDArray[Any], tags: Directory) -> Planes:
    photometric, bits = tags.value(_PHOTOMETRIC), tags.value(_BITS, 1)
    if samples.ndim == 3:
        has_alpha = tags.value(_EXTRA_SAMPLES) != 0
        samples = samples[..., : (3 if photometric == _RGB else 1) + has_alpha]
    if photometric == _PALETTE:
        colours = np.array(tags.values(_COLOUR_MAP), np.uint16).reshape(3, 1, -1).T
        indices = samples[..., 0] if samples.ndim == 3 else samples
        return flatten(eight_bits(colours)[:, 0].take(indices, axis=0))
    if bits < 8:
        levels = samples.view(np.uint8)
        if photometric == _WHITE_IS_ZERO:
            np.subtract(2**bits - 1, levels, out=levels)
        return flatten(np.multiply(levels, 255 // (2**bits - 1), out=levels))
    planes = flatten(samples)
    return Planes(~planes.grey) if photometric == _WHITE_IS_ZERO else planes


def _has_tall_pixels(tags: Directory) -> bool:
    """A standard fax has half as many rows to the inch as columns."""
    across, down = tags.values(_X_RESOLUTION), tags.values(_Y_RESOLUTION)
    if len(across) != 2 or len(down) != 2:
        return False
    return 1.9 * down[0] * across[1] < across[0] * down[1] < 2.2 * down[0] * across[1]
