"""The bytes of a scan, and what identifies them."""

import io
import os
from typing import IO, TypeAlias

from hwfast.scans.finding import PathName

ScanSource: TypeAlias = PathName | bytes | bytearray | memoryview | IO[bytes]
Stamp: TypeAlias = tuple[int, ...]


def contents_of(source: object) -> bytes | None:
    """The bytes of a bytes-like object, or the rest of a binary file. None for anything else."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if not callable(read := getattr(source, "read", None)):
        return None
    if isinstance(read(0), str):
        name = getattr(source, "name", "the file")
        raise TypeError(f'{name} is open as text; open a scan with mode "rb"')
    return bytes(read())


def file_digest(path: PathName) -> str:
    """The file's SHA-256 in hexadecimal, as sha256sum prints it."""
    import hashlib  # loads OpenSSL, which most runs can do without

    with io.FileIO(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
