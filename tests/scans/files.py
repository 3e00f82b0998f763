"""Files in memory, some as no library would write them."""

import struct
from io import BytesIO


def saved(image, form, **options):
    image.save(file := BytesIO(), form, **options)
    return file.getvalue()


def tiff_of(grey, data, tags):
    """A TIFF of grey with its data at byte 500."""
    height, width = grey.shape
    tags = {256: width, 257: height, 258: 8, 259: 1, 262: 1, 273: 500, 277: 1, 278: height} | tags
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags))
    return (b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries).ljust(500, b"\0") + data


def with_height(jpeg, height):
    at = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:at] + height.to_bytes(2) + jpeg[at + 2 :]


def with_late_height(jpeg, height, placeholder):
    """The true height follows the pixels, in a DNL segment."""
    return with_height(jpeg, placeholder)[:-2] + b"\xff\xdc\0\4" + height.to_bytes(2) + jpeg[-2:]
