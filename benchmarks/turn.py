"""Fits and judges the model of which way up a page is: `python -m benchmarks.turn COMMAND`.

fit       prints the terms of src/cpp/handwriting/geometry/turn_model.hpp
left-out  judges each collection by a model whose terms were chosen and fitted without it
table     judges the built model, from the scans
time      times it on upright pages
"""

import argparse
import os
import timeit
from dataclasses import dataclass
from itertools import chain, compress, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter
from scipy.special import softmax

from hwfast import Bitmap, Page
from hwfast._core.page import Handwriting, clean
from hwfast._core.turn import find_turn, measure_cues
from hwfast.scans import find_scans, read_scan
from hwfast.synthetic import write_page

SCRIPTS = ["latin", "arabic", "bangla"]
# Each collection's script and folders.
COLLECTIONS = {
    "iam": ("latin", ["iam", "iam-strangers", "iam-forms"]),
    "csafe": ("latin", ["csafe"]),
    "washington": ("latin", ["washington"]),
    "wills": ("latin", ["wills"]),
    "manuscripts": ("latin", ["manuscripts"]),
    "medieval": ("latin", ["medieval"]),
    "notebooks": ("latin", ["notebooks"]),
    "synthetic": ("latin", []),
    "arabic": ("arabic", ["arabic"]),
    "khatt": ("arabic", ["khatt"]),
    "bangla": ("bangla", ["bangla"]),
    "photos": ("bangla", ["photos"]),
}
WORD_FOLDERS = ["and", "ahawp"]  # Judged, but too little writing to fit on.
SYNTHETIC_WRITERS = range(1, 81)
TURNS = (0, 90, 180, 270)

TERMS, SPARE_TERMS = 36, 8  # The spare ones are chosen too, and then the weakest are dropped.
RIDGE = 0.001
# Mistaking the script costs this share of what mistaking the way up does.
SCRIPT_MATTERS = 0.3
# Latin hands vary most, and so need most of the terms.
SCRIPT_SHARES = np.array([1, 0.3, 0.7])
FEWEST_LETTERS, FEW_LETTERS = 20, 100  # As in turn.cpp.

WEIGHTS = ["one", "depth", "continuation", "near_balance", "far_balance", "dot_balance", "opening"]


class Cue(NamedTuple):
    """As in line_shapes.hpp."""

    weight: int = 0
    leg: int = 0
    into: int = 0
    out: int = 0
    phase: int = 0

    @property
    def is_odd(self):
        return (self.into + self.out) % 2 != (self.weight >= WEIGHTS.index("near_balance"))


def candidates():
    """Each weight alone, the constant first; then the low harmonics of the hinges."""
    yield from map(Cue, range(len(WEIGHTS)))
    for name, highest, phases in [
        ("one", 5, range(4)),
        *((name, 3, (0, 2)) for name in ("depth", "near_balance", "far_balance")),
    ]:
        for leg, into, out, phase in product(range(4), range(5), range(-4, 5), phases):
            if (into, out) > (0, 0) and into + abs(out) <= highest:
                yield Cue(WEIGHTS.index(name), leg, into, out, phase)


CUES = list(candidates())
SIGNS = np.array([-1 if cue.is_odd else 1 for cue in CUES])


def greys(folders):
    if not folders:
        return (write_page(writer, 1, lines=6) for writer in SYNTHETIC_WRITERS)
    files = find_scans([Path(os.environ["HWFAST_DATA"], folder) for folder in folders])
    return (read_scan(file).grey for file in files)


def upright_ink(grey):
    page = Page(grey)
    return Bitmap(np.rot90(np.asarray(page.handwriting.ink), page.turn // 90).copy())


def handwriting(ink):
    bits = Bitmap(np.ascontiguousarray(ink))
    return Handwriting.from_ink(bits, bits)


def variants(ink, random):
    """The page, a few lines of it, and a tilted and slanted copy, perhaps coarser or heavier."""
    whole = handwriting(ink)
    yield whole
    if whole.letters < FEWEST_LETTERS:
        return
    top = int(np.quantile(np.nonzero(ink)[0], random.uniform(0, 0.6)))
    yield handwriting(ink[top : top + int(whole.scale * random.uniform(200, 600))])

    image = Image.fromarray(np.where(ink, np.uint8(0), np.uint8(255)))
    image = image.reduce(int(random.integers(1, 2 + min(2, whole.scale / 0.5))))
    if random.random() < 0.3 and whole.scale * image.width > 0.8 * ink.shape[1]:
        image = image.filter(ImageFilter.MinFilter(3))
    smooth = {"resample": Image.Resampling.BILINEAR, "fillcolor": 255}
    slant = random.uniform(-0.6, 0.6)
    shear = (1, slant, -slant * image.height / 2, 0, 1, 0)
    image = image.transform(image.size, Image.Transform.AFFINE, shear, **smooth)
    yield handwriting(
        clean(np.asarray(image.rotate(random.uniform(-19, 19), expand=True, **smooth)))
    )


@dataclass
class Collection:
    script: int
    inks: list
    measures: list  # For each ink, a row for each variant: its letters, then its cues.

    @classmethod
    def read(cls, script, folders):
        inks, random = list(map(upright_ink, greys(folders))), np.random.default_rng(0)
        measures = [
            [
                np.array([page.letters, *measure_cues(page, CUES)])
                for page in variants(np.asarray(ink), random)
                if page.letters >= FEWEST_LETTERS
            ]
            for ink in inks
        ]
        return cls(SCRIPTS.index(script), inks, measures)

    def only(self, chosen):
        inks, measures = (list(compress(one, chosen)) for one in (self.inks, self.measures))
        return Collection(self.script, inks, measures)


class Regression:
    """The classes are the scripts upright, then upside down. A term is a (script, cue) pair."""

    def __init__(self, collections):
        tables = [np.array(list(chain(*one.measures))) for one in collections]
        sizes = list(map(len, tables))
        self.scripts = np.repeat([one.script for one in collections], sizes)
        # A collection counts by the root of its size, so that small ones are heard.
        self.shares = np.repeat(np.power(sizes, -0.5), sizes) * SCRIPT_SHARES[self.scripts]
        self.shares /= self.shares.sum()
        letters, cues = np.hsplit(np.vstack(tables), [1])
        self.centres = self.shares @ cues * (SIGNS > 0)
        self.centres[0] = 0
        self.spreads = np.sqrt(self.shares @ (cues - self.centres) ** 2)
        self.spreads[0] = 0.2  # The constants are barely held back.
        self.cues = (cues - self.centres) / self.spreads / np.sqrt(1 + FEW_LETTERS / letters)

    def design(self, terms):
        """(pages, classes, terms): what each term adds to each class, before its coefficient."""
        scripts, cues = np.transpose(terms)
        design = np.zeros((len(self.cues), 2 * len(SCRIPTS), len(terms)), np.float32)
        design[:, scripts, range(len(terms))] = self.cues[:, cues]
        design[:, scripts + len(SCRIPTS), range(len(terms))] = self.cues[:, cues] * SIGNS[cues]
        return design

    def slope_and_root(self, design, chances):
        """The gradient of the log likelihood, and a matrix whose square bounds its curvature."""
        upright = chances[:, : len(SCRIPTS)] + 1e-30
        wanted = np.zeros_like(chances)
        wanted[:, : len(SCRIPTS)] = (1 - SCRIPT_MATTERS) * upright / upright.sum(1, keepdims=True)
        wanted[range(len(wanted)), self.scripts] += SCRIPT_MATTERS
        slope = np.tensordot(np.float32(self.shares[:, None] * (wanted - chances)), design)
        root = design - np.float32(chances[:, None]) @ design
        root *= np.sqrt(self.shares[:, None] * chances, dtype=np.float32)[..., None]
        return slope, root.reshape(-1, design.shape[2])

    def solve(self, terms):
        """By Newton's method: the coefficients, each page's chances, and the curvature's root."""
        design, coefficients = self.design(terms), np.zeros(len(terms))
        for _ in range(20):
            chances = softmax(design @ coefficients, axis=1)
            slope, root = self.slope_and_root(design, chances)
            coefficients += np.linalg.solve(curvature(root), slope - RIDGE * coefficients)
        return coefficients, chances, root

    def choose(self):
        """Forward by the score test and then back by Wald's, keeping the scripts' constants."""
        terms = [(script, 0) for script in range(1, len(SCRIPTS))]
        constants = len(terms)
        pool = list(product(range(len(SCRIPTS)), range(1, len(CUES))))
        design = self.design(pool)
        while len(terms) < TERMS + SPARE_TERMS:
            _, chances, held = self.solve(terms)
            slope, root = self.slope_and_root(design, chances)
            shared = held.T @ root
            explained = (shared * np.linalg.solve(curvature(held), shared)).sum(axis=0)
            gains = slope**2 / (np.einsum("ij,ij->j", root, root) + RIDGE - explained)
            terms.append(next(pool[i] for i in np.argsort(-gains) if pool[i] not in terms))
        while len(terms) > TERMS:
            coefficients, _, root = self.solve(terms)
            losses = coefficients**2 / np.diag(np.linalg.inv(curvature(root)))
            del terms[constants + np.argmin(losses[constants:])]
        return sorted(terms)

    def model(self):
        """(script, cue, coefficient) for cues as they are measured, neither centred nor scaled."""
        terms = self.choose()
        scripts, cues = np.transpose(terms)
        coefficients = self.solve(terms)[0] / self.spreads[cues]
        offsets = np.bincount(scripts, coefficients * self.centres[cues])
        coefficients[cues == 0] -= offsets[1:] - offsets[0]
        return [(s, CUES[c], round(v, 2)) for (s, c), v in zip(terms, coefficients, strict=True)]


def curvature(root):
    return root.T @ root + RIDGE * np.eye(root.shape[1])


def report(name, found):
    """`found` has a row for each page: what was found once it needed each of the turns."""
    found = np.array(found)
    cells = [f"{np.count_nonzero(found[:, 0])}"]
    for turn, column in zip(TURNS[1:], found.T[1:], strict=True):
        right, alone = np.count_nonzero(column == turn), np.count_nonzero(column == 0)
        cells.append(f"{right} / {alone} / {len(found) - right - alone}")
    print("", name, len(found), *cells, "", sep=" | ", flush=True)


def each_way(pixels):
    return (np.ascontiguousarray(np.rot90(pixels, turn // 90)) for turn in TURNS)


def read_collections():
    return {name: Collection.read(*source) for name, source in COLLECTIONS.items()}


def fit():
    for script, (weight, *hinge), coefficient in Regression(read_collections().values()).model():
        cue = ", ".join([f"Weight::{WEIGHTS[weight]}", *map(str, hinge)])
        print(f"    {{Script::{SCRIPTS[script]}, {{{cue}}}, {coefficient:.2f}F}},")


def judge(collection, others):
    model = Regression(others).model()
    pages = (map(handwriting, each_way(np.asarray(ink))) for ink in collection.inks)
    return [[find_turn(page, model) for page in ways] for ways in pages]


def judge_by_quarters(collection, others):
    """The pages are in the order of their writers, so a quarter's writers are left out too."""
    quarters = np.arange(len(collection.inks)) * 4 // len(collection.inks)
    for quarter in range(4):
        rest = collection.only(quarters != quarter)
        yield from judge(collection.only(quarters == quarter), [rest, *others])


def left_out():
    collections = read_collections()
    for name, judged in collections.items():
        others = [one for one in collections.values() if one is not judged]
        report(name, judge(judged, others))
        if name in ("iam", "medieval"):
            report(f"{name}, by quarters", list(judge_by_quarters(judged, others)))


def table():
    sources = {name: folders for name, (_, folders) in COLLECTIONS.items()}
    for name, folders in (sources | {name: [name] for name in WORD_FOLDERS}).items():
        report(name, [[Page(way).turn for way in each_way(grey)] for grey in greys(folders)])


def time():
    for name in "iam", "csafe", "medieval":
        pages = (Page(grey).handwriting for grey in greys([name]))
        times = [
            min(timeit.repeat(lambda p=page: find_turn(p), number=1, repeat=5)) for page in pages
        ]
        print(
            f"{name}: median {1000 * np.median(times):.3f} ms, mean {1000 * np.mean(times):.3f} ms"
        )


if __name__ == "__main__":
    commands = {"fit": fit, "left-out": left_out, "table": table, "time": time}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("command", choices=commands)
    commands[parser.parse_args().command]()
