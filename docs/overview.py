"""Makes overview.png, the README's picture, from synthetic pages: python docs/overview.py"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import hwfast
from hwfast.picture import COLOURS, draw_findings
from hwfast.synthetic import draw_page, write_page

WRITER = 6
WRITERS = range(1, 25)
PANEL_WIDTH, GAP, HEADING = 460, 24, 40
FONT = ImageFont.load_default(19)


def hard_scan():
    """A page on ruled paper, with a shadow across it."""
    grey = write_page(WRITER, 2, lines=7).astype(np.float32)
    for row in range(70, len(grey), 118):
        grey[row : row + 3] = grey[row : row + 3].clip(max=110)
    rows, columns = np.indices(grey.shape)
    return (grey * (1 - 0.5 * ((rows + columns) / sum(grey.shape)) ** 2)).astype(np.uint8)


def to_panel(picture):
    return picture.resize((PANEL_WIDTH, picture.height * PANEL_WIDTH // picture.width))


def main():
    scan = hard_scan()
    page = hwfast.Page(scan)
    known = {f"writer-{writer:02}": draw_page(writer, 1) for writer in WRITERS}
    with tempfile.TemporaryDirectory() as folder, hwfast.Gallery(Path(folder, "g.db")) as gallery:
        gallery.enroll([one.grey for one in known.values()], list(known))
        (answer,) = gallery.identify([page], top=3)

    found = to_panel(draw_findings(page.handwriting, lines=page.lines, words=page.words))
    picture = Image.new("RGB", (3 * PANEL_WIDTH + 4 * GAP, HEADING + found.height + GAP), "white")
    draw = ImageDraw.Draw(picture)
    lefts = [GAP + panel * (PANEL_WIDTH + GAP) for panel in range(3)]
    headings = ["A scan (synthetic)", "Its handwriting", f"Nearest of {len(known)} known writers"]
    for left, heading in zip(lefts, headings, strict=True):
        draw.text((left, 10), heading, "black", FONT)
    picture.paste(to_panel(Image.fromarray(scan)), (lefts[0], HEADING))
    picture.paste(found, (lefts[1], HEADING))

    step = found.height // len(answer.candidates)
    for rank, candidate in enumerate(answer.candidates):
        top, named = HEADING + rank * step, candidate.writer == answer.writer
        sample = known[candidate.writer]
        two_lines = sample.grey[sample.lines[0, 0] - 10 : sample.lines[1, 2] + 10]
        picture.paste(to_panel(Image.fromarray(two_lines)), (lefts[2], top + 28))
        label = f"{candidate.writer}   {candidate.score:.2f}   {'match' if named else ''}"
        draw.text((lefts[2], top + 2), label, COLOURS["lines"] if named else "#666666", FONT)
    picture = picture.quantize(256, kmeans=1)
    picture.save(Path(__file__).with_suffix(".png"), optimize=True)


if __name__ == "__main__":
    main()
