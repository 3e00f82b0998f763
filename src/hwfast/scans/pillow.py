"""The rarer formats and forms, through Pillow."""

from importlib import import_module
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from hwfast.errors import UnreadableScanError
from hwfast.scans.formats import format_of
from hwfast.scans.grey import Grey, to_grey
from hwfast.scans.options import ReadOptions
from hwfast.scans.tags import Content

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_PLUGINS = {"PNM": "Ppm", "WebP": "WebP", "JPEG 2000": "Jpeg2K"}


def decode(content: Content, read: ReadOptions) -> Grey:
    with _open(content) as image:
        read.check_size(image.height, image.width)
        grey = to_grey(image)
        if image.format == "PNG":
            _open(content).verify()  # decoding skips the checksums
        return grey


def decode_stored_jpeg(content: Content) -> Grey:
    with _open(content) as image:
        image.draft("L", None)
        return np.asarray(image.convert("L"))


def _open(content: Content) -> "ImageFile":
    """Open with the one plugin needed. Image.open would also apply a lower size limit."""
    name = format_of(content)
    if name == "HEIC":
        try:
            opener = import_module("pillow_heif").HeifImageFile
        except ImportError:
            raise UnreadableScanError("HEIC needs an extra: pip install 'hwfast[heic]'") from None
    else:
        plugin = _PLUGINS.get(name, name.title())
        opener = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
    stream = BytesIO(content) if isinstance(content, bytes) else content
    stream.seek(0)
    image: ImageFile = opener(stream)
    return image
