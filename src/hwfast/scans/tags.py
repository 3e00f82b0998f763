"""Reads TIFF directories: those of a TIFF file, and the EXIF block of a JPEG or PNG."""

import struct
from collections.abc import Iterator
from mmap import mmap
from typing import TypeAlias

from hwfast.scans.grey import ORIENTATION_TAG

Content: TypeAlias = bytes | mmap

# By TIFF type. A rational (5) reads as two numbers.
_CODES = {1: "B", 3: "H", 4: "I", 5: "I", 7: "B", 8: "h", 9: "i", 16: "Q"}


class Directory:
    """The tags of one image. Raises struct.error for what lies past the end of the content."""

    def __init__(self, content: Content, offset: int | None = None) -> None:
        self._content = content
        self._order = order = "<" if content[:2] == b"II" else ">"
        is_big = 43 in content[2:4]
        self.pointer = pointer = struct.Struct(order + ("Q" if is_big else "I"))
        counter = struct.Struct(order + ("Q" if is_big else "H"))
        entry = struct.Struct(order + ("HHQ8s" if is_big else "HHI4s"))
        self.offset: int = (
            pointer.unpack_from(content, pointer.size)[0] if offset is None else offset
        )
        start = self.offset + counter.size
        end = start + counter.unpack_from(content, self.offset)[0] * entry.size
        self.next: int = pointer.unpack_from(content, end)[0]
        entries = list(entry.iter_unpack(content[start:end]))
        self._entries = {fields[0]: fields for fields in entries}
        self._ends = {fields[0]: start + n * entry.size for n, fields in enumerate(entries, 1)}

    def values(self, tag: int) -> tuple[int, ...]:
        _, kind, count, field = self._entries.get(tag, (tag, 0, 0, b""))
        if kind not in _CODES:
            return ()
        layout = f"{self._order}{count * 2 if kind == 5 else count}{_CODES[kind]}"
        if struct.calcsize(layout) <= len(field):
            return struct.unpack_from(layout, field)
        return struct.unpack_from(layout, self._content, self.pointer.unpack(field)[0])

    def value(self, tag: int, default: int = 0) -> int:
        return (self.values(tag) or (default,))[0]

    def overwrite(self, copy: bytearray | mmap, tag: int, value: int) -> None:
        """Change a tag of one value in a copy of the content."""
        layout = self._order + _CODES[self._entries[tag][1]]
        struct.pack_into(layout, copy, self._ends[tag] - self.pointer.size, value)


def directories(content: Content) -> Iterator[Directory]:
    directory = Directory(content)
    seen = {0, directory.offset}
    yield directory
    while directory.next not in seen:
        seen.add(directory.next)
        directory = Directory(content, directory.next)
        yield directory


def exif_orientation(exif: bytes) -> int:
    try:
        return Directory(exif.removeprefix(b"Exif\0\0")).value(ORIENTATION_TAG, 1)
    except (struct.error, OverflowError):  # viewers show such a picture as it is stored
        return 1
