"""Tells a file's format from its first bytes, whatever its name says."""

import re
from collections.abc import Callable
from typing import NamedTuple

from hwfast.errors import UnreadableScanError
from hwfast.scans.content import Content
from hwfast.scans.planes import Planes

_SIGNATURES = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM.{13}\0\0\0",
    "PNM": rb"P[1-6]\s",
    "WebP": rb"RIFF....WEBP",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "GIF": rb"GIF8[79]a",
    "AVIF": rb"....ftypavi[fs]",
    "HEIC": rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "PDF": rb".{0,1019}%PDF-",
}


class Pages(NamedTuple):
    """What each format's `open_pages` gives."""

    page_count: int
    decode: Callable[[int], Planes]
    """Upright planes or views of them, by an index from 0."""
    close: Callable[[], object] = lambda: None
    inches: Callable[[int], tuple[float, float]] | None = None
    """The size of the paper, for a format that has one."""


def format_of(content: Content) -> str:
    start = content[:1024]
    for name, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    if not start:
        raise UnreadableScanError("the file is empty")
    raise UnreadableScanError(f"not an image in a known format ({', '.join(_SIGNATURES)})")
