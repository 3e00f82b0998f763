"""`hwfast inspect`: a picture of what was found on a scan."""

from pathlib import Path

import click

from hwfast.cli.options import FILE, read_options
from hwfast.cli.pictures import PICTURE_FORMATS, save_picture
from hwfast.cli.terminal import say
from hwfast.errors import HwfastError
from hwfast.kernels import thin
from hwfast.methods.word_geometry import WordGeometry
from hwfast.methods.word_lvq import WordLvq
from hwfast.page import Page
from hwfast.picture import REASONS, draw_findings, left_out
from hwfast.scans import ReadOptions, read_scans
from hwfast.text import counted

_LAYERS = {
    "lines": lambda page: page.lines,
    "words": lambda page: page.words,
    "cells": WordLvq().cell_borders,
    "skeleton": lambda page: thin(page.handwriting.ink),
    "baselines": WordGeometry().baselines,
}
_SIGNATURE = "hwfast inspect"


def _parse_layers(ctx: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    choice = click.Choice(["all", "ink", *_LAYERS])
    names = {choice.convert(name.strip(), parameter, ctx) for name in text.split(",")}
    return [layer for layer in _LAYERS if names & {layer, "all"}]


@click.command()
@click.argument("scan", type=FILE)
@click.option("--output", "-o", type=FILE, required=True, help="The picture: a PNG or JPEG file.")
@click.option(
    "--show",
    "layers",
    metavar="LIST",
    default="lines,words",
    show_default=True,
    callback=_parse_layers,
    help=f"What to draw with the ink: some of {', '.join(_LAYERS)}; all; or ink for none.",
)
@read_options
def inspect(scan: str, output: str, layers: list[str], read: ReadOptions) -> None:
    """Draw the writing found on SCAN, its lines and words, and what was left out and why.

    Of a file with several pages it draws the first, or the first that --pages names. The
    output replaces no image but an earlier picture from this command.
    """
    suffix = Path(output).suffix.lower()
    if suffix not in PICTURE_FORMATS:
        raise click.BadParameter(
            f"must end in one of {', '.join(PICTURE_FORMATS)}", param_hint="--output"
        )
    pixels = next(read_scans(scan, read), None)
    if pixels is None:
        raise HwfastError(f"{scan}: has none of the pages that --pages names")
    page = Page(pixels)
    found = {layer: _LAYERS[layer](page) for layer in layers}
    picture = draw_findings(page.handwriting, grey=pixels.grey, origin=page.origin, **found)
    save_picture(picture, output, _SIGNATURE, [scan])
    size = f"{counted(len(page.lines), 'line')} and {counted(len(page.words), 'word')}"
    say(f"Drew page {pixels.page} of {scan}, with {size}, in {output}")
    if page.turn:
        say(f"It was turned {page.turn} degrees clockwise to be read.")
    areas = {REASONS[why][1]: int(mask.sum()) for why, mask in left_out(page.handwriting).items()}
    total = sum(areas.values()) + int(page.ink.sum())
    for why in sorted(areas, key=areas.__getitem__, reverse=True):
        say(f"Left out as {why}: {areas[why] / total:.1%} of the ink.")
