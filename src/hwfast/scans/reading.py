"""Opens a scan and reads its pages."""

import os
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hwfast.errors import UnreadableScanError
from hwfast.scans.grey import to_grey
from hwfast.scans.options import ReadOptions


class Scan(NamedTuple):
    """One upright page as C-ordered grey pixels, and where it came from."""

    grey: NDArray[np.uint8]
    file: str | None = None
    page: int = 1
    origin: tuple[int, int] = (0, 0)
    """The (row, column) of the whole page at which a cropped `grey` starts."""


class ScanFile:
    def __init__(self, path: str | os.PathLike[str], read: ReadOptions | None = None) -> None:
        self.file = os.fspath(path)
        self.page_count = 1

    def read(self, page: int) -> Scan:
        try:
            with Image.open(self.file) as image:
                return Scan(to_grey(image), self.file, page)
        except OSError as error:
            raise UnreadableScanError(str(error), self.file, page) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass


def read_scan(path: str | os.PathLike[str], page: int = 1, read: ReadOptions | None = None) -> Scan:
    """Read one page of a file, counted from 1."""
    with ScanFile(path, read) as scans:
        return scans.read(page)


def read_scans(path: str | os.PathLike[str], read: ReadOptions | None = None) -> Iterator[Scan]:
    """Read a file's selected pages, one at a time."""
    yield read_scan(path, 1, read)
