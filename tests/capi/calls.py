"""The C interface with Python's manners, so that its answers can be set beside Python's."""

import ctypes
import weakref

import numpy as np

from hwfast import capi


class StatusError(Exception):
    def __init__(self, status):
        super().__init__(capi.hwfast_last_error().decode())
        self.status = status


def call(name, *arguments):
    addresses = (a.ctypes.data if isinstance(a, np.ndarray) else a for a in arguments)
    if status := getattr(capi, f"hwfast_{name}")(*addresses):
        raise StatusError(status)


class Handle:
    """What the function `name` makes: a bitmap, regions, borders, a page or a layout."""

    def __init__(self, kind, name, *arguments):
        self.kind, self._as_parameter_ = kind, ctypes.c_void_p()
        call(name, *arguments, ctypes.byref(self._as_parameter_))
        weakref.finalize(self, getattr(capi, f"hwfast_{kind}_free"), self._as_parameter_)

    def get(self, field):
        return getattr(capi, f"hwfast_{self.kind}_{field}")(self)

    def array(self, field, dtype, *shape):
        array = np.empty(shape, dtype)
        ctypes.memmove(array.ctypes.data, self.get(field), array.nbytes)
        return array


def pixels(image):
    return image, *image.shape, image.strides[0]


def pack(ink):
    return Handle("bitmap", "bitmap_pack", *pixels(ink))


def paint(name, bitmap, dtype, *options, after=()):
    out = np.full((bitmap.get("height"), bitmap.get("width")), 77, dtype)
    call(name, bitmap, *options, out, out.size, *after)
    return out


def unpack(bitmap):
    return paint("bitmap_unpack", bitmap, np.uint8).view(bool)


def clean(grey):
    return Handle("page", "clean", *pixels(grey))


DESCRIPTORS = {"contour": "descriptor", "allograph": "allograph_descriptor"}


def descriptor(page, method):
    name = DESCRIPTORS[method]
    values = np.full(getattr(capi, f"hwfast_{name}_size")(), np.nan, np.float32)
    call(f"page_{name}", page, values, values.size)
    return values


def layout(page):
    """Lines, words, and each word's line."""
    found = Handle("layout", "page_layout", page)
    lines, words = found.get("line_count"), found.get("word_count")
    return (
        found.array("lines", np.int32, lines, 4),
        found.array("words", np.int32, words, 4),
        found.array("word_lines", np.int32, words),
    )
