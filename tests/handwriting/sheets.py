"""Pages to clean, and ways to judge the result."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from hwfast import Page
from hwfast.synthetic import write_page

PRINTED = (
    "Please copy the passage below in your everyday handwriting, then sign",
    "the sheet and return it to the examinations office before 12 November.",
)


@cache
def writing(writer=1, **layout):
    """Where a synthetic page has ink."""
    grey = write_page(writer, 1, **{"lines": 5} | layout)
    ink = grey < (int(grey.min()) + int(grey.max())) / 2
    ink.flags.writeable = False
    return ink


def scan(ink, pen=0, paper=255, *, light=1.0, blur=0.0, noise=0.0):
    """The grey pixels that a scanner would give. `pen`, `paper` and `light` may be arrays."""
    grey = np.where(ink, pen, paper).astype(np.float32) * light
    if blur:
        grey = ndimage.gaussian_filter(grey, blur)
    if noise:
        grey += noise * np.random.default_rng(0).standard_normal(grey.shape, np.float32)
    return grey.clip(0, 255).round().astype(np.uint8)


def cleaned(grey):
    return Page(grey).ink


def drawn(shape, draw):
    """Where `draw(ImageDraw)` leaves marks on a blank sheet."""
    image = Image.new("L", shape[::-1])
    draw(ImageDraw.Draw(image))
    return np.asarray(image) > 127


def rules(shape, *, pitch=83, width=3, fall=7, squared=False):
    def draw(pen):
        for y in range(pitch // 2, shape[0], pitch):
            pen.line([(0, y), (shape[1], y + fall)], 255, width)
        for x in range(pitch // 2, shape[1], pitch) if squared else ():
            pen.line([(x, 0), (x - fall // 2, shape[0])], 255, width)

    return drawn(shape, draw)


def printed(shape, corner=(100, 30), lines=PRINTED, size=42):
    font = ImageFont.load_default(size)
    text = "\n".join(lines)
    return drawn(shape, lambda pen: pen.text(corner, text, 255, font, spacing=size // 2))


def turned(ink, degrees):
    return np.asarray(Image.fromarray(scan(ink)).rotate(degrees, 2, expand=True, fillcolor=255))


def overlap(one, other):
    return np.count_nonzero(one & other) / np.count_nonzero(one | other)


def astray(ink, truth, slack=1):
    """The share of `ink` that lies further than `slack` pixels from `truth`."""
    near = ndimage.maximum_filter(truth, 2 * slack + 1)
    return np.count_nonzero(ink & ~near) / np.count_nonzero(ink)


def count_components(ink):
    return ndimage.label(ink, np.ones((3, 3)))[1]


def assert_same_writing(ink, truth, share=0.005):
    assert astray(ink, truth) <= share, "ink was kept that is no writing"
    assert astray(truth, ink) <= share, "writing was lost"
