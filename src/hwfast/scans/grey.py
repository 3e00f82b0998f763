"""Whatever a decoder or a caller has, as 8-bit grey."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def to_grey(image: object) -> NDArray[np.uint8]:
    """Turn an array or a Pillow image into C-ordered grey pixels."""
    picture = image if isinstance(image, Image.Image) else Image.fromarray(np.asarray(image))
    return np.asarray(picture.convert("L"))
