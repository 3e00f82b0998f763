"""A page's handwriting: its ink, lines and words."""

import os
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hwfast._core.page import Handwriting
from hwfast.scans import Scan, read_scan, read_scans


class Page:
    def __init__(self, scan: Scan) -> None:
        self.file = scan.file
        self.number = scan.page
        self.handwriting = Handwriting(scan.grey)

    @property
    def ink(self) -> NDArray[np.bool_]:
        return np.asarray(self.handwriting.ink)


def read_page(path: str | os.PathLike[str], page: int = 1) -> Page:
    return Page(read_scan(path, page))


def read_pages(path: str | os.PathLike[str]) -> Iterator[Page]:
    return map(Page, read_scans(path))
