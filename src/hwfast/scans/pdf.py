"""Scanned PDF, through PDFium. A page that is one picture gives that picture's own pixels."""

import math
import os
import re
from collections.abc import Callable
from contextlib import closing, suppress
from ctypes import c_uint
from itertools import dropwhile
from threading import RLock
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from hwfast.errors import UnreadableScanError
from hwfast.lazy import at_fork
from hwfast.scans.content import Content, blocks_of, stream_of
from hwfast.scans.formats import Pages
from hwfast.scans.options import ReadOptions
from hwfast.scans.pdf_images import FLATE, Coded, Entries, Size, check, entries_on, usual_entries
from hwfast.scans.planes import Grey, Planes, flatten

# Pixels a point: for drawing a page with no scan on it, and the most for drawing any page.
_USUAL_SCALE, _LARGEST_SCALE = 300 / 72, 1200 / 72
_LEAST_SCAN_SHARE = 0.1
_FINE_ENOUGH = 0.65  # of the usual scale, so that a scan of 200 dpi keeps its own pixels
_USUAL_SIDE = 3508  # A4 at 300 dpi; some programs make a page with a point to each pixel
# The dictionary of a stream is never compressed or encrypted, so these can be seen.
_UNUSUAL = re.compile(rb"/(?:S?Mask|Decode|ColorTransform)\s*[\d\[]")
_GREY_SPACES = (raw.FPDF_COLORSPACE_DEVICEGRAY, raw.FPDF_COLORSPACE_CALGRAY)
_RGB_SPACES = (raw.FPDF_COLORSPACE_DEVICERGB, raw.FPDF_COLORSPACE_CALRGB)
_PLAIN_SPACES = (*_GREY_SPACES, *_RGB_SPACES, raw.FPDF_COLORSPACE_ICCBASED)
_BLOCK, _MOST_PADDING = 1 << 16, 1 << 26
# PDFium keeps every stream that it has read until the document is closed.
_PAGES_PER_OPENING = 16

# PDFium is not thread-safe, even across documents.
_lock = RLock()
at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def open_pages(content: Content, read: ReadOptions) -> Pages:
    with _lock:
        document = _Document(_without_padding(content), read)
        return Pages(len(document.pdfium), document.decode, document.close, document.inches)


def _without_padding(content: Content) -> Content:
    """Raises EOFError if objects follow the last index. PDFium would drop or blank pages."""
    for stop in range(len(content), max(len(content) - _MOST_PADDING, 0), -_BLOCK):
        start = max(stop - _BLOCK, 0)
        block = content[start : stop + 8]
        index = max(block.rfind(b"xref"), block.rfind(b"%%EOF"))
        if max(block.rfind(b" 0 obj"), block.rfind(b"endobj")) > index:
            break
        if index >= 0:  # PDFium wants it near the end, but not at the very end
            is_near = block.startswith(b"%%EOF", index) and len(content) - start - index < 2048
            return content if is_near else content[: start + index + 2048] + b"\n%%EOF\n"
    raise EOFError


class _Document:
    def __init__(self, content: Content, read: ReadOptions) -> None:
        self._content = content
        self._read = read
        self._is_usual = not any(map(_UNUSUAL.search, blocks_of(content, overlap=32)))
        self._pikepdf: Any = None
        self._open()

    def decode(self, index: int) -> Planes:
        with _lock:
            if self._pages_read == _PAGES_PER_OPENING:
                self.pdfium.close()
                self._open()
            self._pages_read += 1
            with closing(self.pdfium[index]) as page:
                if self._is_usual:
                    with suppress(ValueError, RuntimeError):  # the dictionaries may explain it
                        return self._decode(page, usual_entries)
                known, unknown = self._entries_on(index), Entries(is_masked=not self._is_usual)
                return self._decode(page, lambda size: (known.get(size) or [unknown]).pop(0))

    def inches(self, index: int) -> tuple[float, float]:
        with _lock:
            width, height = self.pdfium.get_page_size(index)
        return width / 72, height / 72

    def close(self) -> None:
        with _lock:
            self.pdfium.close()
            if self._pikepdf is not None:
                self._pikepdf.close()

    def _entries_on(self, index: int) -> dict[Size, list[Entries]]:
        import pikepdf

        faults = pikepdf.PdfError, Warning, AttributeError, LookupError, TypeError, ValueError
        with suppress(*faults):  # then PDFium draws what it can
            if self._pikepdf is None:
                self._pikepdf = pikepdf.open(stream_of(self._content))
            return entries_on(self._pikepdf.pages[index])
        return {}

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
        self.pdfium = pdfium.PdfDocument(document)

    def _decode(self, page: pdfium.PdfPage, entries_for: Callable[[Size], Entries]) -> Planes:
        marks = [mark for mark in page.get_objects() if not _is_hidden_text(mark)]
        images = [mark for mark in marks if mark.type == raw.FPDF_PAGEOBJ_IMAGE]
        has_notes = raw.FPDFPage_GetAnnotCount(page) > 0
        layers, has_colour = [], has_notes
        for image in images:
            size = image.get_px_size()
            entries = entries_for(size)
            sizes = [size, *(mask.size for mask in entries.masks)]
            for width, height in sizes:
                self._read.check_size(height, width)
            form = image.get_metadata()
            planes = self._check(image, entries, form.bits_per_pixel)
            is_stencil = form.bits_per_pixel == 1 and not form.colorspace
            is_bare = len(marks) == 1 and not (has_notes or entries.is_masked or is_stencil)
            if is_bare and _is_shown_whole(image, page):
                is_plain = form.colorspace in _PLAIN_SPACES or not form.bits_per_pixel
                if not (planes and entries.is_plain and is_plain):
                    planes = _decode_image(image)
                return _as_placed(planes, image.get_matrix(), page.get_rotation())
            if not form.bits_per_pixel:
                raise ValueError("PDFium cannot decode an image")
            extent = _extent(image)
            layers.append((float(np.divide(sizes, extent).max()), math.prod(extent)))
            has_colour |= not (is_stencil or form.colorspace in _GREY_SPACES)
        drawn = [mark for mark in marks if mark.type != raw.FPDF_PAGEOBJ_FORM]
        on_top = dropwhile(lambda mark: mark.type != raw.FPDF_PAGEOBJ_IMAGE, drawn)
        scale = _scale_for(page, layers, has_strokes=has_notes or len([*on_top]) > len(images))
        grey = self._draw(page, scale, raw.FPDFBitmap_Gray)
        if has_colour or any(map(_is_coloured, drawn)):
            return Planes(grey, flatten(self._draw(page, scale, raw.FPDFBitmap_BGR)).chroma)
        return Planes(grey)

    def _check(self, image: pdfium.PdfImage, entries: Entries, depth: int) -> Planes | None:
        for mask in entries.masks:
            check(mask, self._read)
        size, filters = image.get_px_size(), image.get_filters()
        data = bytes(image.get_data(decode_simple=filters != [FLATE]))
        bits = min(entries.bits, depth) * (3 if depth >= 24 else 1)
        return check(Coded(size, filters, data, bits, entries.parameters), self._read)

    def _draw(self, page: pdfium.PdfPage, scale: float, form: int) -> Grey:
        width, height = (max(1, round(side * scale)) for side in page.get_size())
        self._read.check_size(height, width)
        with closing(pdfium.PdfBitmap.new_native(width, height, form)) as bitmap:
            pixels: Grey = bitmap.to_numpy()
            pixels[:] = 255
            flags = raw.FPDF_ANNOT | (raw.FPDF_REVERSE_BYTE_ORDER if pixels.ndim == 3 else 0)
            raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
        return pixels


def _is_coloured(mark: pdfium.PdfObject) -> bool:
    red, green, blue, _ = channels = [c_uint() for _ in range(4)]
    return mark.type == raw.FPDF_PAGEOBJ_SHADING or any(
        get(mark, *channels) and not red.value == green.value == blue.value
        for get in (raw.FPDFPageObj_GetFillColor, raw.FPDFPageObj_GetStrokeColor)
    )


def _is_hidden_text(mark: pdfium.PdfObject) -> bool:
    """Scanners lay the text that they recognise over the picture."""
    return bool(raw.FPDFTextObj_GetTextRenderMode(mark) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _is_shown_whole(image: pdfium.PdfImage, page: pdfium.PdfPage) -> bool:
    """Whether the image lies square to the page, unclipped and unstretched."""
    a, b, c, d, _, _ = image.get_matrix().get()
    overhang = np.subtract(image.get_bounds(), page.get_bbox()) * (-1, -1, 1, 1)
    across, down = np.divide(image.get_px_size(), _extent(image))
    return bool(
        min(abs(a) + abs(d), abs(b) + abs(c)) < 1e-3
        and overhang.max() < 1
        and math.isclose(across, down, rel_tol=0.02)
        and raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(image)) <= 0
    )


def _decode_image(image: pdfium.PdfImage) -> Planes:
    bitmap = image.get_bitmap()  # owns the pixels
    pixels = bitmap.to_numpy()
    return flatten(pixels[..., 2::-1]) if pixels.ndim == 3 else Planes(np.array(pixels))


def _as_placed(planes: Planes, matrix: pdfium.PdfMatrix, rotation: int) -> Planes:
    a, b, c, d, _, _ = matrix.get()
    if abs(a) > abs(b):
        planes = planes.map(lambda plane: plane[..., :: 1 if d > 0 else -1, :: 1 if a > 0 else -1])
    else:
        planes = planes.map(lambda one: one.mT[..., :: -1 if b > 0 else 1, :: -1 if c > 0 else 1])
    return planes.map(lambda plane: np.rot90(plane, -rotation // 90, (-2, -1)))


def _extent(image: pdfium.PdfImage) -> tuple[float, float]:
    """The points of the page that the image covers, along its rows and its columns."""
    matrix, holder = image.get_matrix(), image.container
    while holder is not None:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    a, b, c, d, _, _ = matrix.get()
    return max(math.hypot(a, b), 1e-6), max(math.hypot(c, d), 1e-6)


def _scale_for(
    page: pdfium.PdfPage, layers: list[tuple[float, float]], *, has_strokes: bool
) -> float:
    """The finest among the layers, masks or strips of the scan; logos do not count.

    A layer is its scale and its area. A coarse scan may be mere paper, so whatever lies on it is
    drawn as finely as usual.
    """
    area_at: dict[float, float] = {}
    for scale, area in layers:
        area_at[round(scale, 1)] = area_at.get(round(scale, 1), 0) + area
    least_area = _LEAST_SCAN_SHARE * math.prod(page.get_size())
    scales = [scale for scale, _ in layers if area_at[round(scale, 1)] >= least_area]
    scale = max(scales, default=_USUAL_SCALE)
    usual = min(_USUAL_SCALE, _USUAL_SIDE / max(*page.get_size(), 1))
    if scale < _FINE_ENOUGH * usual:
        scale = max(scale, usual if has_strokes else min(usual, max(layers)[0]))
    return min(scale, _LARGEST_SCALE)
