"""Knows pages by their content."""

import numpy as np

from hwfast.page import Page
from hwfast.scans import Scan
from hwfast.scans.finding import PathName


def file_digest(path: PathName) -> str:
    """The file's SHA-256 in hexadecimal, as sha256sum prints it."""
    import hashlib  # loads OpenSSL, which most runs can do without

    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return hashlib.file_digest(file, "sha256").hexdigest()


def pixel_digest(page: Scan | Page) -> str:
    """The SHA-256 of a page in memory: of a Scan's grey pixels, or of a Page's ink."""
    import hashlib

    pixels = page.grey if isinstance(page, Scan) else np.asarray(page.handwriting.ink)
    digest = hashlib.sha256(f"{pixels.dtype}{pixels.shape}{page.origin}".encode())
    packed = np.ascontiguousarray(pixels) if isinstance(page, Scan) else np.packbits(pixels)
    digest.update(packed.data)
    return digest.hexdigest()
