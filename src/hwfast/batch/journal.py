"""Keeps the descriptions of an unfinished run beside its output, so that a rerun can use them.

A record is found by the content of its page and by everything that shaped its description, so it
cannot be stale: a file or option that has changed simply finds none. What is done with the
descriptions, such as matching them with a gallery, is done afresh in each run.
"""

import os
import struct
import zlib
from contextlib import suppress
from io import BytesIO
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import hwfast
from hwfast.batch.outcomes import Describer
from hwfast.output import claim, companion, is_stream
from hwfast.scans import ReadOptions
from hwfast.scans.finding import PathName

_HEADER = struct.Struct("<32sQI")  # key, length, checksum of key and array; then the array as .npy


class Journal:
    """A context manager. The journal is deleted if the block ends without error.

    Attributes:
        resumed: How many pages it has supplied.
    """

    def __init__(self, output: PathName) -> None:
        self.resumed = 0
        self._path = companion(output, "journal")
        self._file = None if is_stream(output) else claim(self._path, output)
        self._offsets: dict[bytes, int] = {}
        self._end = 0
        if self._file is not None:
            self._descriptor = self._file.fileno()
            self._index()

    def notebook(self, method: Describer, read: ReadOptions) -> "Notebook | None":
        """The part of the journal for pages described in this way."""
        version = hwfast.__version__, getattr(method, "version", None)
        settings = repr((version, method, read.crop, read.max_pixels))
        return None if self._file is None else Notebook(self, settings)

    def get(self, key: bytes) -> NDArray[Any] | None:
        if (offset := self._offsets.get(key)) is None:
            return None
        _, length, checksum = _HEADER.unpack(os.pread(self._descriptor, _HEADER.size, offset))
        body = os.pread(self._descriptor, length, offset + _HEADER.size)
        if zlib.crc32(key + body) != checksum:
            return None
        self.resumed += 1
        return np.lib.format.read_array(BytesIO(body), allow_pickle=False)

    def put(self, key: bytes, description: NDArray[Any]) -> None:
        np.lib.format.write_array(stream := BytesIO(), description, allow_pickle=False)
        body = stream.getvalue()
        record = _HEADER.pack(key, len(body), zlib.crc32(key + body)) + body
        # A full disk costs only the chance to resume; the output may still fit.
        with suppress(OSError):
            if os.pwrite(self._descriptor, record, self._end) == len(record):
                self._end += len(record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if self._file is not None:
            if error is None or self._end == 0:
                self._path.unlink(missing_ok=True)
            self._file.close()

    def _index(self) -> None:
        size = os.fstat(self._descriptor).st_size
        while self._end + _HEADER.size <= size:
            key, length, _ = _HEADER.unpack(os.pread(self._descriptor, _HEADER.size, self._end))
            if not 0 < length <= size - self._end - _HEADER.size:
                break
            self._offsets[key] = self._end
            self._end += _HEADER.size + length
        os.ftruncate(self._descriptor, self._end)  # drops a record that was cut short


class Notebook:
    def __init__(self, journal: Journal, settings: str) -> None:
        self._journal = journal
        self._settings = settings

    def recall(self, digest: str, page: int) -> NDArray[Any] | None:
        return self._journal.get(self._key(digest, page))

    def note(self, digest: str, page: int, description: NDArray[Any]) -> None:
        self._journal.put(self._key(digest, page), description)

    def _key(self, digest: str, page: int) -> bytes:
        import hashlib

        return hashlib.sha256(f"{self._settings}{digest}{page}".encode()).digest()
