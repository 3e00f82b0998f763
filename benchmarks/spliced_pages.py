"""Pages of one, two and three hands, made from the real pages of one collection."""

from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from PIL import Image, ImageFilter

from benchmarks.labelled import Labelled
from hwfast._core.layout import ink_of_lines
from hwfast.page import Page, read_page

# The stretch of the writing that each further hand takes over.
STRETCHES = {
    "top": [(0, 1 / 3)],
    "middle": [(1 / 3, 2 / 3)],
    "bottom": [(2 / 3, 1)],
    "half": [(1 / 2, 1)],
    "three hands": [(1 / 3, 2 / 3), (2 / 3, 1)],
}
THIRDS = "top", "middle", "bottom"
# What one hand may do to a third of its page: the zoom, and whether the pen is broader.
CHANGES = {"smaller": (0.8, False), "larger": (1.2, False), "broader pen": (1, True)}
MARGIN = 60


@dataclass
class Case:
    kind: str
    page: Page
    hands: np.ndarray
    """The true hand of each of the page's lines."""


def cases(folder, count, seed=0):
    """Every page as it is, and so many of each kind of splice."""
    labelled = Labelled.of(folder)
    pages, writers = [read_page(file) for file in labelled.files], labelled.writers
    if np.median([len(page.lines) for page in pages]) == 1:
        pages = [
            stacked([pages[i] for i in np.flatnonzero(writers == w)]) for w in np.unique(writers)
        ]
        writers = np.unique(writers)
    for page in pages:
        yield Case("one hand", page, np.zeros(len(page.lines), int))

    random = np.random.default_rng(seed)
    usable = np.flatnonzero([len(page.lines) >= 3 for page in pages])

    def attempts(kind):
        for place in cycle(THIRDS):
            chosen = random.choice(usable, 3)
            if len(set(writers[chosen])) == 3:
                yield make(kind, place, *(pages[i] for i in chosen))

    for kind in *STRETCHES, "interleaved", "pasted", *CHANGES:
        yield from islice(filter(None, attempts(kind)), count)


def make(kind, place, host, *donors):
    """Gives None if the pages do not suit."""
    if kind == "pasted":
        return pasted(host, donors[0])
    if kind in CHANGES:
        lines = stretch(host, *STRETCHES[place][0])
        changed = [(line, 0, redrawn(host, line, host, *CHANGES[kind])) for line in lines]
        return spliced(kind, host, changed)
    if kind == "interleaved":
        shares = [np.arange(1, len(host.lines), 3)]
    else:
        shares = [stretch(host, *ends) for ends in STRETCHES[kind]]
    replacements = []
    for hand, (lines, donor) in enumerate(zip(shares, donors, strict=False), 1):
        widths = donor.layout.lines[:, 3] - donor.layout.lines[:, 1]
        full = np.flatnonzero(widths >= 0.7 * np.percentile(widths, 75))
        if not 0 < len(lines) <= len(full):
            return None
        zoom = np.clip(pitch(host) / pitch(donor), 0.5, 2)
        for line, source in zip(lines, full, strict=False):
            replacements.append((line, hand, redrawn(donor, source, host, zoom)))
    return spliced(kind, host, replacements)


def stretch(page, start, end):
    widths = page.layout.lines[:, 3] - page.layout.lines[:, 1]
    middles = (np.cumsum(widths) - widths / 2) / widths.sum()
    return np.flatnonzero((start <= middles) & (middles < end))


def pitch(page):
    steps = np.diff(page.layout.lines[:, [0, 2]].mean(axis=1))
    return np.median(np.abs(steps))


def line_ink(page, line):
    top, left, bottom, right = page.layout.lines[line]
    chosen = [other == line for other in range(len(page.lines))]
    ink = ink_of_lines(page.handwriting, page.layout, chosen)
    return np.asarray(ink)[top:bottom, left:right].copy()


def redrawn(page, line, host, zoom, broader=False):
    """A line's ink at another size, and with the host's skew."""
    image = Image.fromarray(np.pad(line_ink(page, line), 2)).convert("L")
    if broader:
        image = image.filter(ImageFilter.GaussianBlur(1)).point(lambda level: min(255, 3 * level))
    size = [max(1, round(side * zoom)) for side in image.size]
    turn = np.degrees(np.arctan(page.handwriting.skew) - np.arctan(host.handwriting.skew))
    image = image.resize(size, Image.BICUBIC).rotate(turn, Image.BILINEAR, expand=True)
    return np.asarray(image) > 127


def spliced(kind, host, replacements):
    """Put each (line, hand, ink) in the place of the host's line. All ink is then one black."""
    hands = np.pad(np.asarray(host.handwriting.ink), MARGIN).astype(np.int8) - 1
    skew, placed = host.handwriting.skew, []
    for line, hand, ink in replacements:
        top, left, _, right = host.layout.lines[line] + MARGIN
        old_rows, old_columns = np.nonzero(line_ink(host, line))
        hands[old_rows + top, old_columns + left] = -1
        rows, columns = np.nonzero(ink[:, : right - left])
        if len(rows):
            rows += round(
                np.median(old_rows - skew * old_columns) - np.median(rows - skew * columns)
            )
            placed.append((np.clip(rows + top, 0, len(hands) - 1), columns + left, hand))
    for rows, columns, hand in placed:
        hands[rows, columns] = hand
    return judged(kind, Page(on_paper(hands >= 0)), hands)


def pasted(host, donor):
    """The last third of one scan's writing gives way to that of another, paper and all."""
    parts = []
    for page in host, donor:
        scan = Image.open(page.file) if page.file else Image.fromarray(on_paper(page.ink))
        ink_above = np.cumsum(page.ink.sum(axis=1))
        near = np.flatnonzero(np.abs(ink_above / ink_above[-1] - 2 / 3) < 0.08)
        cut = int(near[np.argmin(page.ink[near].sum(axis=1))])  # between lines, if it can be
        rows = (0, cut) if page is host else (cut, scan.height)
        parts.append(scan.convert("RGB").crop((0, rows[0], scan.width, rows[1])))
    upper, lower = parts
    lower = lower.resize((upper.width, round(lower.height * upper.width / lower.width)))
    page = Page(np.vstack([upper, lower]))
    is_lower = np.arange(page.shape[0])[:, None] >= upper.height
    case = judged("pasted", page, np.where(page.ink, is_lower, -1))
    return case if 0.25 <= case.hands[page.word_lines].mean() <= 0.5 else None


def stacked(lines):
    """A page of one writer's separate lines, which start at the right."""
    width = max(line.shape[1] for line in lines)
    rows = [np.pad(line.ink, ((4, 4), (width - line.shape[1], 0))) for line in lines]
    return Page(on_paper(np.pad(np.vstack(rows), MARGIN)))


def on_paper(ink):
    return np.where(ink, np.uint8(20), np.uint8(245))


def judged(kind, page, hands):
    """A line is by the hand that has most of the ink in its words' boxes."""
    votes = np.zeros((len(page.lines), 4), int)
    for (top, left, bottom, right), line in zip(page.words, page.word_lines, strict=True):
        votes[line] += np.bincount(hands[top:bottom, left:right].ravel() + 1, minlength=4)
    return Case(kind, page, votes[:, 1:].argmax(axis=1))
