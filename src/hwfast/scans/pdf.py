"""Scanned PDF, through PDFium. A page that is one picture gives that picture's own pixels."""

import math
import os
import re
from contextlib import closing
from threading import RLock

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from hwfast.errors import UnreadableScanError
from hwfast.lazy import at_fork
from hwfast.scans.content import Content, blocks_of
from hwfast.scans.grey import Grey, Planes, flatten
from hwfast.scans.jpeg import decode_stored
from hwfast.scans.options import ReadOptions

# Pixels a point: for drawing a page with no scan on it, and the most for drawing any page.
_USUAL_SCALE, _LARGEST_SCALE = 300 / 72, 1200 / 72
_LEAST_SCAN_SHARE = 0.1
_MASK = re.compile(rb"Mask\s*[\d\[]")
# PDFium keeps every stream that it has read until the document is closed.
_PAGES_PER_OPENING = 16

# PDFium is not thread-safe, even across documents.
_lock = RLock()
at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


class PdfPages:
    def __init__(self, content: Content, read: ReadOptions) -> None:
        # PDFium would mend a file that was cut short, by dropping or blanking pages.
        if b"%%EOF" not in content[-65536:].rstrip(b"\0")[-2048:]:
            raise EOFError
        self._content = content
        self._read = read
        # PDFium applies an image's mask only when it draws the page.
        self._has_masks = any(map(_MASK.search, blocks_of(content, overlap=32)))
        with _lock:
            self._open()
            self.count = len(self._document)

    def decode(self, index: int) -> Planes:
        with _lock:
            if self._pages_read == _PAGES_PER_OPENING:
                self._document.close()
                self._open()
            self._pages_read += 1
            with closing(self._document[index]) as page:
                return self._decode(page)

    def close(self) -> None:
        with _lock:
            self._document.close()

    def _open(self) -> None:
        self._pages_read = 0
        if isinstance(self._content, bytes):
            document = raw.FPDF_LoadMemDocument64(self._content, len(self._content), None)
        else:  # not as a stream: Ctrl-C inside a callback would be lost, with the bytes asked for
            document = raw.FPDF_LoadDocument(os.fsencode(self._content.alias()), None)
        if not document and raw.FPDF_GetLastError() == raw.FPDF_ERR_PASSWORD:
            raise UnreadableScanError("the PDF is locked with a password")
        if raw.FPDF_GetPageCount(document) < 1:
            raw.FPDF_CloseDocument(document)
            raise ValueError("PDFium finds no page in it")
        self._document = pdfium.PdfDocument(document)

    def _decode(self, page: pdfium.PdfPage) -> Planes:
        marks = [mark for mark in page.get_objects() if not _is_hidden_text(mark)]
        images = [mark for mark in marks if mark.type == raw.FPDF_PAGEOBJ_IMAGE]
        for image in images:
            self._read.check_size(*reversed(image.get_px_size()))
        is_bare = len(marks) == len(images) == 1 and not raw.FPDFPage_GetAnnotCount(page)
        if is_bare and not self._has_masks and _is_shown_whole(images[0], page):
            planes = self._decode_checked(images[0]) or _decode_image(images[0])
            planes = planes.map(lambda plane: _as_placed(plane, images[0].get_matrix()))
            return planes.map(lambda plane: np.rot90(plane, -page.get_rotation() // 90, (-2, -1)))
        for image in images:
            self._decode_checked(image)
        return self._draw(page, _scan_scale(images, page))

    def _decode_checked(self, image: pdfium.PdfImage) -> Planes | None:
        """Raise on the damage that PDFium would paint over. Checking a JPEG gives its pixels."""
        filters = image.get_filters()
        if filters[-1:] == ["DCTDecode"]:
            return decode_stored(bytes(image.get_data(decode_simple=True)), self._read)[0]
        if filters == ["FlateDecode"]:
            from imagecodecs import deflate_decode

            width, height = image.get_px_size()
            room = np.empty((height + 1) * (8 * width + 1), np.uint8)  # touched only as it fills
            deflate_decode(bytes(image.get_data()), out=room.data)
        return None

    def _draw(self, page: pdfium.PdfPage, scale: float) -> Planes:
        width, height = (max(1, round(side * scale)) for side in page.get_size())
        self._read.check_size(height, width)
        with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR)) as bitmap:
            pixels: Grey = bitmap.to_numpy()
            pixels[:] = 255
            flags = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER
            raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
        return flatten(pixels)


def _is_hidden_text(mark: pdfium.PdfObject) -> bool:
    """Scanners lay the text that they recognise over the picture."""
    return bool(raw.FPDFTextObj_GetTextRenderMode(mark) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _is_shown_whole(image: pdfium.PdfImage, page: pdfium.PdfPage) -> bool:
    """Whether the image lies square to the page, unclipped and unstretched, and is no stencil."""
    a, b, c, d, _, _ = image.get_matrix().get()
    overhang = np.subtract(image.get_bounds(), page.get_bbox()) * (-1, -1, 1, 1)
    across, down = _resolution(image)
    return bool(
        min(abs(a) + abs(d), abs(b) + abs(c)) < 1e-3
        and overhang.max() < 1
        and math.isclose(across, down, rel_tol=0.02)
        and raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(image)) <= 0
        and image.get_metadata().colorspace != raw.FPDF_COLORSPACE_UNKNOWN
    )


def _decode_image(image: pdfium.PdfImage) -> Planes:
    bitmap = image.get_bitmap()  # owns the pixels
    pixels = bitmap.to_numpy()
    return flatten(pixels[..., 2::-1]) if pixels.ndim == 3 else Planes(np.array(pixels))


def _as_placed(grey: Grey, matrix: pdfium.PdfMatrix) -> Grey:
    a, b, c, d, _, _ = matrix.get()
    if abs(a) > abs(b):
        return grey[..., :: 1 if d > 0 else -1, :: 1 if a > 0 else -1]
    return grey.mT[..., :: -1 if b > 0 else 1, :: -1 if c > 0 else 1]


def _resolution(image: pdfium.PdfImage) -> tuple[float, float]:
    """The pixels to a point of the page, along the image's rows and columns."""
    matrix, holder = image.get_matrix(), image.container
    while holder is not None:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    width, height = image.get_px_size()
    across, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    return max(width, 1) / max(across, 1e-6), max(height, 1) / max(down, 1e-6)


def _scan_scale(images: list[pdfium.PdfImage], page: pdfium.PdfPage) -> float:
    """The finest resolution among the layers or strips of the scan; logos do not count."""
    area_at: dict[float, float] = {}
    scale_at: dict[float, float] = {}
    for image in images:
        across, down = _resolution(image)
        scale = max(across, down)
        key = round(scale, 1)
        area_at[key] = area_at.get(key, 0) + math.prod(image.get_px_size()) / (across * down)
        scale_at[key] = scale
    least_area = _LEAST_SCAN_SHARE * math.prod(page.get_size())
    scales = [scale_at[key] for key, area in area_at.items() if area >= least_area]
    return min(max(scales, default=_USUAL_SCALE), _LARGEST_SCALE)
