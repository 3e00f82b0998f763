"""TIFF, through the libtiff in imagecodecs: three times as fast as Pillow on Group 4."""

import re
from collections.abc import Sequence
from contextvars import ContextVar
from itertools import accumulate
from typing import Any, cast

import numpy as np
from imagecodecs import _tiff, bitorder_decode, deflate_decode, deflate_encode, tiff_decode
from imagecodecs._tiff import _log_warning
from numpy.typing import NDArray

from hwfast.scans.aspect import aspect_of, squared
from hwfast.scans.content import Content, stream_of
from hwfast.scans.formats import Pages
from hwfast.scans.options import ReadOptions
from hwfast.scans.planes import Grey, Planes, eight_bits, flatten, planes_of, upright
from hwfast.scans.tags import ORIENTATION, Directory, directories

_SUBFILE_TYPE, _WIDTH, _HEIGHT, _BITS, _COMPRESSION, _PHOTOMETRIC = 254, 256, 257, 258, 259, 262
_STRIP_OFFSETS, _STRIP_SIZES, _OLD_SUBFILE_TYPE, _SUB_DIRECTORIES = 273, 279, 255, 330
_SAMPLES, _PLANAR, _COLOUR_MAP, _TILE_WIDTH, _TILE_LENGTH = 277, 284, 320, 322, 323
_TILE_OFFSETS, _TILE_SIZES, _EXTRA_SAMPLES, _JPEG_TABLES = 324, 325, 338, 347
_FILL_ORDER, _ROWS_PER_STRIP, _OLD_JPEG_START = 266, 278, 513
# The tags that bear on the stored samples. Given the orientation, libtiff would apply half of it.
_DECODING_TAGS = {
    *(256, 257, 258, 259, 262, 266, 277, 278, 279, 280, 281, 284, 292, 293, 317, 318, 320, 322),
    *(323, 325, 332, 338, 339, 340, 341, 347, 512, 514, 515, 529, 530, 531, 532, 50674),
    *range(32995, 32999),
}

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _CMYK, _YCBCR = 0, 1, 2, 3, 5, 6
_UNCOMPRESSED, _FAX, _OLD_JPEG, _JPEG, _DEFLATE = 1, (2, 3, 4), 6, 7, (8, 32946)
_THUMBNAIL_OR_MASK, _OLD_THUMBNAIL = 0b101, 2
_LARGEST_THUMBNAIL = 320  # pixels a side, for one that is not marked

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


def open_pages(content: Content, read: ReadOptions) -> Pages:
    offsets: list[int] = []
    last = None
    try:
        for tags in directories(content):
            # A raw file starts with a thumbnail, and keeps the picture beneath that.
            beneath = tags.values(_SUB_DIRECTORIES) if _is_preview(tags, last) else [tags.offset]
            for page in (tags if at == tags.offset else Directory(content, at) for at in beneath):
                if not _is_preview(page, last):
                    offsets.append((last := page).offset)
                    break
    except EOFError:
        offsets.append(len(content))  # one page that fails stands for all that are lost
    offsets = offsets or [Directory(content).offset]
    decoder = _Decoder(content, read)
    return Pages(len(offsets), lambda index: decoder.decode(Directory(content, offsets[index])))


def _is_preview(tags: Directory, page: Directory | None) -> bool:
    """Whether it is marked so, has no pixels of its own, or is a tiny copy of the page before."""
    if tags.value(_SUBFILE_TYPE) or tags.value(_OLD_SUBFILE_TYPE):
        is_old_thumbnail = tags.value(_OLD_SUBFILE_TYPE) == _OLD_THUMBNAIL
        return bool(tags.value(_SUBFILE_TYPE) & _THUMBNAIL_OR_MASK) or is_old_thumbnail
    width, height = tags.value(_WIDTH), tags.value(_HEIGHT)
    if not (width and height):  # EXIF's thumbnail is a bare JPEG
        return _OLD_JPEG_START in tags and _STRIP_OFFSETS not in tags
    if page is None or max(width, height) > _LARGEST_THUMBNAIL:
        return False
    scale = page.value(_WIDTH) / width
    return scale >= 4 and abs(page.value(_HEIGHT) / scale - height) <= 2


class _Decoder:
    def __init__(self, content: Content, read: ReadOptions) -> None:
        self._content = content
        self._read = read

    def decode(self, tags: Directory) -> Planes:
        self._read.check_size(tags.value(_HEIGHT), tags.value(_WIDTH))
        self._read.check_size(tags.value(_TILE_LENGTH), tags.value(_TILE_WIDTH))
        parts = _parts(tags, len(self._content))
        photometric, compression = tags.value(_PHOTOMETRIC), tags.value(_COMPRESSION)
        in_plain_strips = not tags.value(_TILE_WIDTH) and tags.value(_PLANAR, 1) == 1
        if compression == _JPEG and in_plain_strips and photometric in (_BLACK_IS_ZERO, _YCBCR):
            planes = self._decode_jpeg_strips(tags, parts)
        elif photometric == _CMYK and compression not in (_OLD_JPEG, _JPEG):
            # Asked for as plain samples, because libtiff's own conversion passes over damage.
            inks = self._decode_samples(tags, parts, _RGB)
            # The black plate dims the other three as transparency over black would.
            planes = planes_of(eight_bits(~inks[..., :4]), backdrop=0)
        elif photometric > _PALETTE or compression in (_OLD_JPEG, _JPEG):
            planes = flatten(self._decode_samples(tags, parts, as_rgb=True))
        else:
            samples = self._read_plain(tags, parts)
            samples = self._decode_samples(tags, parts) if samples is None else samples
            planes = _interpret(samples, tags)
        aspect = aspect_of(tags.resolution())
        planes = squared(planes, aspect, self._read, is_fax_coded=compression in _FAX)
        return upright(planes, tags.value(ORIENTATION, 1))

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
        self,
        tags: Directory,
        parts: list[slice],
        photometric: int | None = None,
        *,
        as_rgb: bool = False,
    ) -> NDArray[Any]:
        # libtiff wants a whole file in memory, so it gets one that holds only this page.
        data, stop = self._content, min(_end_of_data(tags, parts), len(self._content))
        changes: dict[int, Sequence[int]] = {_PHOTOMETRIC: [photometric]} if photometric else {}
        starts, sizes = _tags_of_parts(tags)
        if tags.value(_COMPRESSION) in _DEFLATE:
            stored = self._inflate(tags, parts, stop)
            data = b"".join([b"\0", *stored])  # no part can start at 0
            changes |= {sizes: list(map(len, stored)), _FILL_ORDER: [1]}
            *changes[starts], stop = accumulate(changes[sizes], initial=1)
        elif all(part.stop > part.start for part in parts):
            changes[sizes] = [part.stop - part.start for part in parts]
        file = tags.extract(_DECODING_TAGS, changes, data, stop)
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

    def _inflate(self, tags: Directory, parts: list[slice], stop: int) -> list[bytes]:
        """Each part checked, cut to its size, and wrapped again without compression.

        libtiff takes a part that gives too much for a good one, and leaves some of it unfilled.
        """
        height, is_tiled = tags.value(_HEIGHT), _TILE_WIDTH in tags
        rows = tags.value(_TILE_LENGTH) or min(tags.value(_ROWS_PER_STRIP, height), height)
        row_size = _row_size(tags, tags.value(_TILE_WIDTH) or tags.value(_WIDTH))
        room = np.empty(2 * rows * row_size, np.uint8).data
        stored = []
        for index, part in enumerate(parts):
            data = self._content[part if part.stop > part.start else slice(part.start, stop)]
            data = bytes(bitorder_decode(data)) if tags.value(_FILL_ORDER) == 2 else data
            left = rows if is_tiled else min(rows, height - index % -(-height // rows) * rows)
            samples = deflate_decode(data, out=room)[: left * row_size]
            stored.append(bytes(deflate_encode(samples, level=0)))
        return stored

    def _decode_jpeg_strips(self, tags: Directory, strips: list[slice]) -> Planes:
        """Decode straight to planes, where libtiff would go through RGBA."""
        from hwfast.scans.jpeg import decode_stored, parse

        tables = bytes(tags.values(_JPEG_TABLES))[:-2] or b"\xff\xd8"
        height, width = tags.value(_HEIGHT), tags.value(_WIDTH)
        grey, chroma, top = np.empty((height, width), np.uint8), None, 0
        for strip in strips:
            jpeg = parse(tables + self._content[strip][2:], self._read)
            rows, colours = decode_stored(jpeg, self._read)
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


def _tags_of_parts(tags: Directory) -> tuple[int, int]:
    """The tags that hold the starts and sizes of the strips or tiles."""
    starts = _STRIP_OFFSETS if _STRIP_OFFSETS in tags else _TILE_OFFSETS
    return starts, _STRIP_SIZES if _STRIP_SIZES in tags or starts == _STRIP_OFFSETS else _TILE_SIZES


def _parts(tags: Directory, end: int) -> list[slice]:
    """The strips or tiles. One may claim more than the file has; decoding shows if that matters."""
    starts, sizes = map(tags.values, _tags_of_parts(tags))
    if max(starts, default=0) >= end:
        raise EOFError
    pairs = zip(starts, sizes or [0] * len(starts), strict=False)
    return [slice(start, min(start + size, end)) for start, size in pairs]


def _row_size(tags: Directory, width: int) -> int:
    """The bytes in a row of one plane."""
    samples = tags.value(_SAMPLES, 1) if tags.value(_PLANAR, 1) == 1 else 1
    return (width * samples * tags.value(_BITS, 1) + 7) // 8


def _end_of_data(tags: Directory, parts: list[slice]) -> int:
    """Where the page's data ends, or some way beyond where libtiff would not trust the sizes."""
    sizes = [part.stop - part.start for part in parts]
    compression = tags.value(_COMPRESSION, _UNCOMPRESSED)
    planes = tags.value(_SAMPLES, 1) if tags.value(_PLANAR) == 2 else 1
    raw_size = planes * tags.value(_HEIGHT) * _row_size(tags, tags.value(_WIDTH))
    is_short = compression == _UNCOMPRESSED and sum(sizes) < raw_size
    if is_short or not all(sizes or [0]) or compression == _OLD_JPEG:
        return max([tags.offset, *(part.start for part in parts)]) + 2 * raw_size + (1 << 16)
    return int(max(part.stop for part in parts))


def _interpret(samples: NDArray[Any], tags: Directory) -> Planes:
    photometric, bits = tags.value(_PHOTOMETRIC), tags.value(_BITS, 1)
    if samples.ndim == 3:
        has_alpha = tags.value(_EXTRA_SAMPLES) != 0
        samples = samples[..., : (3 if photometric == _RGB else 1) + has_alpha]
    if photometric == _PALETTE:
        colours = eight_bits(np.array(tags.values(_COLOUR_MAP), np.uint16).reshape(3, -1).T)
        colours = colours[:, 0] if (colours == colours[:, :1]).all() else colours
        indices = samples[..., 0] if samples.ndim == 3 else samples
        return flatten(colours.take(indices, axis=0))
    if bits < 8:
        levels = samples.view(np.uint8)
        if photometric == _WHITE_IS_ZERO:
            np.subtract(2**bits - 1, levels, out=levels)
        return flatten(np.multiply(levels, 255 // (2**bits - 1), out=levels))
    planes = flatten(samples)
    return Planes(~planes.grey) if photometric == _WHITE_IS_ZERO else planes
