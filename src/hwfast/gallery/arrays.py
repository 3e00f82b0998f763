"""How an array is kept in a gallery: as plain numbers with a checksum, never pickled."""

import re
import sqlite3
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_NUMERIC_DTYPE = re.compile(r"\|[biu]1|<[iuf][248]")


class DamageError(sqlite3.DatabaseError):
    """The file holds something that hwfast never writes."""


class StoredArray(NamedTuple):
    """An array as the four columns that hold it."""

    dtype: str
    shape: str
    checksum: int
    data: bytes | memoryview


def pack(array: NDArray[Any]) -> StoredArray:
    array = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
    if not _NUMERIC_DTYPE.fullmatch(array.dtype.str):
        raise TypeError(f"a gallery stores only plain numbers, not {array.dtype}")
    dtype, shape = array.dtype.str, ",".join(map(str, array.shape))
    data = array.reshape(-1).view(np.uint8).data
    return StoredArray(dtype, shape, _checksum(dtype, shape, data), data)


def unpack(dtype: str, shape: str, checksum: int, data: bytes) -> NDArray[Any]:
    """Rebuild an array, read-only, from columns that may hold anything."""
    try:
        if _NUMERIC_DTYPE.fullmatch(dtype) and checksum == _checksum(dtype, shape, data):
            return np.frombuffer(data, dtype).reshape([int(n) for n in shape.split(",") if n])
    except (AttributeError, TypeError, ValueError):
        pass
    raise DamageError("a stored array fails its check")


def _checksum(dtype: str, shape: str, data: bytes | memoryview) -> int:
    return zlib.crc32(data, zlib.crc32(f"{dtype}{shape}".encode()))
