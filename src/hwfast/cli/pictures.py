"""Saves a command's pictures, and never in the place of a scan."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image

from hwfast.output import whole_file
from hwfast.scans.finding import PathName

PICTURE_FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG", "compress_level": 1},
    ".jpg": {"format": "JPEG", "quality": 90},
    ".jpeg": {"format": "JPEG", "quality": 90},
}


def save_picture(
    picture: Image.Image, path: PathName, command: str, inputs: Iterable[PathName]
) -> None:
    """It replaces no image but an earlier picture from the same command."""
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = command
    with whole_file(path, inputs, picture=_is_from(command, path), private=True) as file:
        picture.save(file, exif=exif, **PICTURE_FORMATS[Path(path).suffix.lower()])


def _is_from(command: str, file: PathName) -> bool:
    try:
        with Image.open(file) as image:
            return image.getexif().get(ExifTags.Base.Software) == command
    except (OSError, Image.DecompressionBombError):
        return False
