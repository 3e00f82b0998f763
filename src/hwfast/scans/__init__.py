"""From files to grey pixels."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image


@dataclass(frozen=True)
class Scan:
    """One upright page as C-ordered grey pixels, and where it came from."""

    grey: NDArray[np.uint8]
    file: str | None = None
    page: int = 1


def read_scan(path: str | os.PathLike[str], page: int = 1) -> Scan:
    with Image.open(path) as image:
        return Scan(np.asarray(image.convert("L")), os.fspath(path), page)


def read_scans(path: str | os.PathLike[str]) -> Iterator[Scan]:
    yield read_scan(path)
