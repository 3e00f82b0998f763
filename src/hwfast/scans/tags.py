"""TIFF directories: those of a TIFF file, and the EXIF block of a JPEG or PNG.

tifffile reads these too, but adds about a tenth to a first answer, and a third in a long book.
"""

import struct
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from hwfast.scans.content import Content, stream_of

ORIENTATION, RESOLUTIONS = 274, (282, 283)

# By TIFF type: the bytes of a value, and how whole numbers are read. A rational (5) is two.
_SIZES = dict(enumerate([1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8], 1))
_CODES = {1: "B", 3: "H", 4: "I", 5: "I", 7: "B", 8: "h", 9: "i", 13: "I", 16: "Q", 18: "Q"}
_LONG, _LONG8 = 4, 16
_POSITION_TAGS = (273, 324, 513, 519, 520, 521)  # of strips, tiles, old JPEG and its tables


class Directory:
    """The tags of one image. Raises EOFError for what lies past the end of the content."""

    def __init__(self, content: Content, offset: int | None = None) -> None:
        self._content = content
        self._magic = content[:4]
        self._order = order = "<" if self._magic[:2] == b"II" else ">"
        is_big = 43 in self._magic[2:]
        self._pointer_type = _LONG8 if is_big else _LONG
        self._pointer = pointer = struct.Struct(order + ("Q" if is_big else "I"))
        self._counter = struct.Struct(order + ("Q" if is_big else "H"))
        self._entry = struct.Struct(order + ("HHQ8s" if is_big else "HHI4s"))
        self.offset = self._number(pointer, pointer.size) if offset is None else offset
        start = self.offset + self._counter.size
        size = self._number(self._counter, self.offset) * self._entry.size
        entries = list(self._entry.iter_unpack(self._bytes(start, size)))
        link = content[start + size : start + size + pointer.size]  # some files end without it
        self.next: int = pointer.unpack(link.ljust(pointer.size, b"\0"))[0]
        self._entries = {entry[0]: entry for entry in reversed(entries)}  # as libtiff, the first

    def __contains__(self, tag: int) -> bool:
        return tag in self._entries

    def values(self, tag: int) -> tuple[int, ...]:
        code = _CODES.get(self._entries[tag][1]) if tag in self else None
        if code is None:
            return ()
        data = self._data(tag)
        return struct.unpack(f"{self._order}{len(data) // struct.calcsize(code)}{code}", data)

    def value(self, tag: int, default: int = 0) -> int:
        return (self.values(tag) or (default,))[0]

    def resolution(self) -> list[float]:
        """Across and down, or 0 for what is missing or out of reach."""
        try:
            pairs = [(*self.values(tag), 0, 0)[:2] for tag in RESOLUTIONS]
        except EOFError:
            return [0, 0]
        return [count / (length or 1) for count, length in pairs]

    def extract(
        self, tags: Collection[int], changes: Mapping[int, Sequence[int]], data: Content, stop: int
    ) -> memoryview:
        """A TIFF file of this image alone: these tags, some changed, and `data` up to `stop`."""
        pointer = self._pointer
        kept = [tag for tag in sorted(self._entries) if tag in tags or tag in _POSITION_TAGS]
        fields = {tag: self._stored_field(tag) for tag in kept}
        fields |= {tag: self._field(values) for tag, values in changes.items()}
        positions = {tag: changes.get(tag) or self.values(tag) for tag in _POSITION_TAGS}
        positions = {tag: values for tag, values in positions.items() if values}
        fields |= {tag: self._field(values) for tag, values in positions.items()}
        # Moving the positions will not change the size of the head. Zero stands for none.
        head_size = len(self._head(fields))
        start = min([stop, *(at for values in positions.values() for at in values if at > 0)])
        last = 256**pointer.size - 1
        for tag, values in positions.items():
            moved = [at and min(at - start + head_size, last) for at in values]
            fields[tag] = self._field(moved)
        file = np.empty(head_size + stop - start, np.uint8).data
        file[:head_size] = self._head(fields)
        if stream_of(data, start).readinto(file[head_size:]) < stop - start:
            raise EOFError
        return file

    def _head(self, fields: Mapping[int, tuple[int, int, bytes]]) -> bytes:
        """A header, one directory of (type, count, data) by tag, and the data that is too long."""
        pointer = self._pointer
        head = self._content[: pointer.size] + pointer.pack(2 * pointer.size)
        head += self._counter.pack(len(fields))
        end = len(head) + len(fields) * self._entry.size + pointer.size
        long = b""
        for tag, (kind, count, data) in fields.items():
            if len(data) > pointer.size:
                data, long = pointer.pack(end + len(long)), long + data
            head += self._entry.pack(tag, kind, count, data)
        return head + pointer.pack(0) + long

    def _stored_field(self, tag: int) -> tuple[int, int, bytes]:
        _, kind, count, _ = self._entries[tag]
        try:
            return kind, count, self._data(tag)
        except EOFError:  # it stays out of reach, and libtiff knows if it can do without
            return kind, count, b"\xff" * self._pointer.size

    def _field(self, values: Sequence[int]) -> tuple[int, int, bytes]:
        return self._pointer_type, len(values), b"".join(map(self._pointer.pack, values))

    def _data(self, tag: int) -> bytes:
        _, kind, count, field = self._entries[tag]
        size = count * _SIZES.get(kind, 0)
        if size <= len(field):
            return bytes(field[:size])
        return self._bytes(self._pointer.unpack(field)[0], size)

    def _number(self, layout: struct.Struct, offset: int) -> int:
        return int(layout.unpack(self._bytes(offset, layout.size))[0])

    def _bytes(self, offset: int, size: int) -> bytes:
        if offset + size > len(self._content):
            raise EOFError
        return self._content[offset : offset + size]


def directories(content: Content) -> Iterator[Directory]:
    directory = Directory(content)
    seen = {0, directory.offset}
    yield directory
    while directory.next not in seen:
        seen.add(directory.next)
        directory = Directory(content, directory.next)
        yield directory


def read_exif(exif: bytes) -> tuple[int, list[float]]:
    """The orientation and the resolution."""
    try:
        tags = Directory(exif.removeprefix(b"Exif\0\0"))
        return tags.value(ORIENTATION, 1), tags.resolution()
    except EOFError:  # viewers show such a picture as it is stored
        return 1, [0, 0]
