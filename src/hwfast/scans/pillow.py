"""The rarer formats and forms, through a copy of Pillow's modules that is ours alone.

Pillow keeps its settings in module variables, for the whole process. A program that sets
LOAD_TRUNCATED_IMAGES would have us accept half a file, and setting it back while we read would
reach that program's other threads. The copy has the defaults, and shares the compiled code.
"""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import PIL

from hwfast.errors import UnreadableScanError
from hwfast.scans.content import Content, stream_of
from hwfast.scans.formats import format_of
from hwfast.scans.grey import Planes, from_pillow, stored_in
from hwfast.scans.options import ReadOptions

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_COPY = "hwfast.scans._PIL"
_PLUGINS = {"PNM": "Ppm", "WebP": "WebP", "JPEG 2000": "Jpeg2K"}
_COMPILED = {"Image": "_imaging", "WebPImagePlugin": "_webp", "AvifImagePlugin": "_avif"}
# Pillow warns of faulty metadata and reads on; a filter of warnings could make that an error.
_NO_WARNINGS = SimpleNamespace(warn=lambda *args, **kwargs: None)


def decode(content: Content, read: ReadOptions) -> Planes:
    try:
        with _open(content) as image:
            read.check_size(image.height, image.width)
            return from_pillow(image)
    except _Image.DecompressionBombError as error:
        raise UnreadableScanError(f"too large for Pillow ({error})") from error


def decode_stored_jpeg(content: Content) -> Planes:
    with _open(content) as image:
        image.draft("YCbCr", None)
        return stored_in(image)


def decode_heic(content: Content, read: ReadOptions) -> Planes:
    """Without pillow-heif's plugin, which obeys the settings of the shared Pillow."""
    try:
        from pillow_heif import open_heif
    except ImportError:
        raise UnreadableScanError("HEIC needs an extra: pip install 'hwfast[heic]'") from None
    heif = open_heif(content[:], remove_stride=False)
    read.check_size(*reversed(heif.size))
    _Image.Exif().load(heif.info.get("exif") or b"")  # raises if the block is damaged
    data = heif.data  # decoding turns the picture upright, and may change its size
    return from_pillow(_Image.frombytes(heif.mode, heif.size, data, "raw", heif.mode, heif.stride))


def _open(content: Content) -> "ImageFile":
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
