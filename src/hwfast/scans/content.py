"""The bytes of a scan: held whole if they are few, and otherwise read through one descriptor.

No file is mapped into memory, because one that shrinks under its map kills the process.
"""

import io
import os
import stat
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, TypeAlias, cast

from hwfast.errors import UnreadableScanError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PathName: TypeAlias = str | os.PathLike[str]
ScanSource: TypeAlias = PathName | bytes | bytearray | memoryview | IO[bytes]
Stamp: TypeAlias = tuple[int, int, int, int, int]
"""A file's device, inode, size, mtime and ctime: equal for as long as nothing touches it."""

_LARGEST_HELD = 16 << 20
_BLOCK = 1 << 20
_CHANGED = "the file changed while it was being read"


class LargeFile(io.RawIOBase):
    """A file that is sliced like bytes, so that one page or a header costs only its own size.

    It stays the file that was opened, whatever takes its name. As a stream it has a position of
    its own, which a forked child does not share.
    """

    def __init__(self, file: io.FileIO, status: os.stat_result) -> None:
        self._file = file
        self._status = status
        self._position = 0

    def __len__(self) -> int:
        return self._status.st_size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(len(self))
        data = io.BytesIO(bytes(max(stop - start, 0)))  # is filled and given up without a copy
        data.truncate(self._fill(data.getbuffer(), start))
        return data.getvalue()

    def readinto(self, buffer: "WriteableBuffer") -> int:
        count = self._fill(memoryview(buffer).cast("B"), self._position)
        self._position += count
        return count

    def readall(self) -> bytes:
        rest = self[self._position :]
        self._position += len(rest)
        return rest

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, len(self))[whence]
        return self._position

    def close(self) -> None:
        self._file.close()
        super().close()

    def alias(self) -> str:
        """A path to this very file, for a library that opens files itself."""
        if os.path.exists(path := f"/dev/fd/{self._file.fileno()}"):  # noqa: PTH110
            return path
        if not os.path.samestat(os.stat(self._file.name), self._status):  # noqa: PTH116
            raise UnreadableScanError(_CHANGED)
        return str(self._file.name)

    def check_unchanged(self) -> None:
        """Raise if the file was written to since it was opened."""
        if self.closed:
            raise UnreadableScanError("the file has been closed")
        then, now = self._status, os.fstat(self._file.fileno())
        # A writer can set mtime back, but not ctime. Losing or gaining a name moves ctime too.
        is_touched = now.st_ctime_ns != then.st_ctime_ns and now.st_nlink == then.st_nlink
        if is_touched or (now.st_size, now.st_mtime_ns) != (then.st_size, then.st_mtime_ns):
            raise UnreadableScanError(_CHANGED)

    def _fill(self, view: memoryview, offset: int) -> int:
        count = 0
        while count < len(view) and (more := self._read_at(view[count:], offset + count)):
            count += more
        return count

    def _read_at(self, view: memoryview, offset: int) -> int:
        if hasattr(os, "preadv"):
            return os.preadv(self._file.fileno(), [view], offset)
        self._file.seek(offset)
        return self._file.readinto(view)


Content: TypeAlias = bytes | LargeFile


def open_content(path: str) -> tuple[Content, Stamp]:
    mode = os.stat(path).st_mode  # noqa: PTH116
    if stat.S_ISDIR(mode):
        os.scandir(path).close()  # raises if a search had to leave this folder out
    if not stat.S_ISREG(mode):  # opening a pipe would wait for its writer
        raise UnreadableScanError("not a regular file")
    file = io.FileIO(path)
    status = os.fstat(file.fileno())
    if status.st_size > _LARGEST_HELD:
        return LargeFile(file, status), stamp_of(status)
    with file:
        return file.readall(), stamp_of(status)


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def contents_of(source: object) -> bytes | None:
    """The bytes of a bytes-like object, or the rest of a binary file. None for anything else."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, os.PathLike) or not callable(read := getattr(source, "read", None)):
        return None
    if isinstance(read(0), str):
        name = getattr(source, "name", "the file")
        raise TypeError(f'{name} is open as text; open a scan with mode "rb"')
    return bytes(read())


def stream_of(content: Content, offset: int = 0) -> io.BytesIO:
    """The content as a binary file, without a copy."""
    stream = io.BytesIO(content) if isinstance(content, bytes) else cast(io.BytesIO, content)
    stream.seek(offset)
    return stream


def blocks_of(content: Content, overlap: int = 0) -> Iterator[bytes]:
    """The content in order, in pieces that cost little memory."""
    if isinstance(content, bytes):
        return iter([content])
    return (content[start : start + _BLOCK + overlap] for start in range(0, len(content), _BLOCK))


def digest_of(content: Content) -> str:
    import hashlib  # loads OpenSSL, which most runs can do without

    digest = hashlib.sha256()
    for block in blocks_of(content):
        digest.update(block)
    return digest.hexdigest()


def file_digest(path: PathName) -> str:
    """The file's SHA-256 in hexadecimal, as sha256sum prints it."""
    with io.FileIO(path) as file:
        return digest_of(LargeFile(file, os.fstat(file.fileno())))
