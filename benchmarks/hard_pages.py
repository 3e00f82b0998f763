"""Harder copies of clean pages: less writing, another pen, other paper, a worse scan.

Each condition takes and gives grey pixels. Lengths are in pixels of a page scanned at 300 dpi.
"""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

LINE_HEIGHT, TWO_WORDS = 170, slice(700, 1400)
RULE_SPACING, RULE_WIDTH, RULE_DROP = 104, 3, 9
TILT_DEGREES = 7
LIGHT_FROM_LEFT_TO_RIGHT, SENSOR_NOISE = (0.35, 0.95), 3


def one_line(grey):
    """The band round the rows that have most ink."""
    profile = np.convolve(np.count_nonzero(grey < 128, axis=1), np.ones(100), "same")
    top = profile.argmax() - LINE_HEIGHT // 2
    return grey[max(top, 0) : top + LINE_HEIGHT]


def two_words(grey):
    return one_line(grey)[:, TWO_WORDS]


def thick_pen(grey):
    return np.asarray(Image.fromarray(grey).filter(ImageFilter.MinFilter(3)))


def half_resolution(grey):
    height, width = grey.shape
    return np.asarray(Image.fromarray(grey).resize((width // 2, height // 2), Image.Resampling.BOX))


def ruled(grey):
    """Black rules that slope a little and ignore the writing, and one for the margin."""
    height, width = grey.shape
    across = [(0, row, width, row + RULE_DROP) for row in range(60, height, RULE_SPACING)]
    sheet = Image.fromarray(grey)
    for rule in [*across, (260, 0, 254, height)]:
        ImageDraw.Draw(sheet).line(rule, 0, RULE_WIDTH)
    return np.asarray(sheet)


def tilted(grey):
    sheet = Image.fromarray(grey)
    return np.asarray(sheet.rotate(TILT_DEGREES, Image.Resampling.BILINEAR, True, fillcolor=255))


def shadowed(grey):
    """A soft photograph of grey ink, lit from one side."""
    ink = 70 + 0.72 * np.float32(Image.fromarray(grey).filter(ImageFilter.GaussianBlur(1)))
    lit = ink * np.linspace(*LIGHT_FROM_LEFT_TO_RIGHT, grey.shape[1], dtype=np.float32)
    noisy = lit + np.random.default_rng(0).normal(0, SENSOR_NOISE, grey.shape)
    return noisy.clip(0, 255).astype(np.uint8)


CONDITIONS = {
    condition.__name__: condition
    for condition in (one_line, two_words, thick_pen, half_resolution, ruled, tilted, shadowed)
}


def hard_folder(clean, condition, cache):
    """A folder with all but each writer's first page under the condition; made once."""
    folder = cache / condition
    if not folder.exists():
        draft = folder.with_suffix(".partial")
        for writer in clean.glob("*/"):
            (draft / writer.name).mkdir(parents=True, exist_ok=True)
            for file in sorted(writer.glob("*.png"))[1:]:
                grey = CONDITIONS[condition](np.asarray(Image.open(file).convert("L")))
                Image.fromarray(grey).save(draft / writer.name / file.name, compress_level=1)
        draft.rename(folder)
    return folder
