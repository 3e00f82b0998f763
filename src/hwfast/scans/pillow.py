"""The rarer formats and forms, through a copy of Pillow's modules that is ours alone.

Pillow keeps its settings in module variables, for the whole process. A program that sets
LOAD_TRUNCATED_IMAGES would have us accept half a file, and setting it back while we read would
reach that program's other threads. The copy has the defaults, and shares the compiled code.
"""

import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import PIL

from hwfast.errors import UnreadableScanError
from hwfast.scans.aspect import aspect_of, squared
from hwfast.scans.content import Content, stream_of
from hwfast.scans.formats import Pages, format_of
from hwfast.scans.grey import from_pillow, stored_in
from hwfast.scans.options import ReadOptions
from hwfast.scans.planes import Planes
from hwfast.scans.tags import RESOLUTIONS

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_COPY = "hwfast.scans._PIL"
_PLUGINS = {"PNM": "Ppm", "WebP": "WebP", "JPEG 2000": "Jpeg2K"}
_COMPILED = {"Image": "_imaging", "WebPImagePlugin": "_webp", "AvifImagePlugin": "_avif"}
# Pillow warns of faulty metadata and reads on; a filter of warnings could make that an error.
_NO_WARNINGS = SimpleNamespace(warn=lambda *args, **kwargs: None)


def open_pages(content: Content, read: ReadOptions) -> Pages:
    """Each frame is a page."""
    if format_of(content) == "HEIC":
        return _open_heic(content, read)
    with _limit_named():
        image = open_image(content)
    try:
        count = getattr(image, "n_frames", 1)
    except (IndexError, struct.error):  # a GIF that is cut short keeps the frames before the cut
        count = image.tell() + 1
        image = open_image(content)

    def decode(index: int) -> Planes:
        read.check_size(image.height, image.width)
        with _limit_named():
            image.seek(index)
            read.check_size(image.height, image.width)  # a GIF's frames can grow
            return from_pillow(image, read)

    return Pages(count, decode)


def decode_stored_jpeg(content: Content, *, is_ycbcr: bool) -> Planes:
    with open_image(content) as image:
        image.draft("YCbCr" if is_ycbcr else None, None)
        return stored_in(image)


def _open_heic(content: Content, read: ReadOptions) -> Pages:
    """Without pillow-heif's plugin, which obeys the settings of the shared Pillow."""
    try:
        from pillow_heif import open_heif
    except ImportError:
        raise UnreadableScanError("HEIC needs an extra: pip install 'hwfast[heic]'") from None
    whole = content[:]

    def decode(index: int) -> Planes:
        heif = open_heif(whole, remove_stride=False)[index]  # an open file keeps what it decodes
        read.check_size(*reversed(heif.size))
        (exif := _Image.Exif()).load(heif.info.get("exif") or b"")
        data = heif.data  # decoding turns the picture upright, and may change its size
        image = _Image.frombytes(heif.mode, heif.size, data, "raw", heif.mode, heif.stride)
        return squared(stored_in(image), aspect_of(map(exif.get, RESOLUTIONS)), read)

    return Pages(len(open_heif(whole)), decode)  # previews and depth maps are not counted


@contextmanager
def _limit_named() -> Iterator[None]:
    try:
        yield
    except _Image.DecompressionBombError as error:
        raise UnreadableScanError(f"too large for Pillow ({error})") from error


def open_image(content: Content) -> "ImageFile":
    """Open with the one plugin needed. Image.open would also apply a lower size limit."""
    name = format_of(content)
    plugin = _PLUGINS.get(name, name.title())
    opener = getattr(_import(f"{plugin}ImagePlugin"), f"{plugin}ImageFile")
    image: ImageFile = opener(stream_of(content))
    return image


def _import(name: str) -> Any:
    if compiled := _COMPILED.get(name):
        sys.modules[f"{_COPY}.{compiled}"] = import_module(f"PIL.{compiled}")
    module = import_module(f"{_COPY}.{name}")
    vars(module)["warnings"] = _NO_WARNINGS
    return module


def _copy_package() -> None:
    spec = spec_from_file_location(_COPY, PIL.__file__)
    assert spec and spec.loader  # noqa: PT018
    sys.modules[_COPY] = package = module_from_spec(spec)
    spec.loader.exec_module(package)


_copy_package()
_Image = _import("Image")
_import("TiffImagePlugin")  # reads the EXIF block of every format
