"""How many pages with no handwriting come out blank: `python -m benchmarks.not_writing`."""

import os
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from skimage import data

from hwfast import Page, read_pages
from hwfast.scans import find_scans

PHOTOGRAPHS = [
    "astronaut", "brick", "camera", "cell", "chelsea", "clock", "coffee", "coins", "grass",
    "gravel", "hubble_deep_field", "immunohistochemistry", "moon", "retina", "rocket",
]  # fmt: skip
TITLES = ["GEOGRAPHY Unit 4", "Chemistry", "Spring Term 2019", "QUESTION PAPER", "Modern Languages"]
NOTES = [
    "Write your name and number on every sheet that you use.",
    "You have ninety minutes for the whole of this paper.",
    "Dictionaries and phones are not allowed in the hall.",
]
CLEAN_FOLDERS = ["iam", "iam-strangers", "arabic", "csafe", "bangla", "khatt", "ahawp", "and"]


def relief(random, size, cells):
    return Image.fromarray(random.random((cells, cells), np.float32)).resize(size, Image.BICUBIC)


def covers(random, notes):
    folder = Path(mpl.get_data_path(), "fonts/ttf")
    patterns = "DejaVuS*-*.ttf", "DejaVuSans.ttf", "STIXGeneral*.ttf", "cmr10.ttf", "cmss10.ttf"
    for font in sorted(file for pattern in patterns for file in folder.glob(pattern)):
        for turn in 0, 90, 180, 270:
            page = Image.new("L", (2400, 1400), 250)
            draw = ImageDraw.Draw(page)
            draw.text(
                (150, 150),
                random.choice(TITLES),
                0,
                ImageFont.truetype(font, random.integers(80, 190)),
            )
            draw.text(
                (150, 600),
                "\n".join(notes),
                0,
                ImageFont.truetype(font, random.integers(36, 60)),
                spacing=40,
            )
            page = page.rotate(turn + random.uniform(-1.5, 1.5), Image.BICUBIC, True, fillcolor=250)
            yield page.filter(ImageFilter.GaussianBlur(0.7))


def photographs():
    for name in PHOTOGRAPHS:
        photograph = Image.fromarray(getattr(data, name)()).convert("L")
        yield photograph.resize((2000, 2000 * photograph.height // photograph.width), Image.BICUBIC)
        page = Image.new("L", (1700, 2200), 248)
        page.paste(photograph.resize((1200, 900), Image.BICUBIC), (250, 300))
        yield page


def maps(random):
    for cells in range(5, 21):
        height = np.asarray(relief(random, (2200, 1500), cells)) // random.uniform(0.08, 0.2)
        edges = (height != np.roll(height, 1, 0)) | (height != np.roll(height, 1, 1))
        yield Image.fromarray(np.uint8(255) * ~edges).filter(ImageFilter.MinFilter(3))


def charts(random):
    plots = [
        lambda axes: axes.plot(random.normal(size=(60, 3)).cumsum(0)),
        lambda axes: axes.scatter(*random.normal(size=(2, 200))),
        lambda axes: axes.hist(random.normal(size=500), 20),
        lambda axes: axes.contour(relief(random, (200, 200), 6)),
        lambda axes: axes.pie(random.random(4), labels=["rent", "food", "travel", "other"]),
    ]
    for plot in plots:
        for dpi in 150, 200, 300:
            figure = Figure((7, 5), dpi)
            plot(figure.add_subplot(title="Figures for the year"))
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
            yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("L")


def main():
    random = np.random.default_rng(0)
    kinds = {
        "covers": covers(random, NOTES),
        "titles alone": covers(random, []),
        "contour maps": maps(random),
        "photographs": photographs(),
        "charts": charts(random),
    }
    for kind, pages in kinds.items():
        blank = [Page(page).is_blank for page in pages]
        print(f"{kind:14} {sum(blank)} of {len(blank)} are blank")
    for name in CLEAN_FOLDERS if "HWFAST_DATA" in os.environ else ():
        files = find_scans([Path(os.environ["HWFAST_DATA"], name)])
        hit = sum(
            any(reason in {"picture", "print"} for reason, *_ in page.handwriting.left_out)
            for file in files
            for page in read_pages(file)
        )
        print(f"{name:14} {hit} of {len(files)} lose something as a picture or as print")


if __name__ == "__main__":
    main()
