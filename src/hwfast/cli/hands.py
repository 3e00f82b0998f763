"""hwfast hands"""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import Any

import click
import numpy as np

from hwfast.batch import BatchOptions
from hwfast.cli import options
from hwfast.cli.rows import Rows
from hwfast.cli.running import Run, place
from hwfast.cli.tally import require_scans
from hwfast.errors import HwfastError
from hwfast.gallery import Gallery, PageHands, iter_hands
from hwfast.output import whole_file
from hwfast.page import Page
from hwfast.scans import ReadOptions, Scan, ScanFile
from hwfast.text import printable, spans

_FOLDER = click.Path(file_okay=False, readable=False)


@click.command()
@options.scans_argument
@click.option(
    "--gallery", "-g", "path", type=options.FILE, help="Name the hands from this gallery."
)
@options.rate_option
@click.option(
    "--pictures", type=_FOLDER, metavar="FOLDER", help="Draw each page here, with a colour a hand."
)
@click.option(
    "--page-xml", type=_FOLDER, metavar="FOLDER", help="Write each page's hands here as PAGE XML."
)
@options.format_option
@options.output_option
@options.batch_options
def hands(
    scans: tuple[str, ...],
    path: str | None,
    false_accept_rate: float,
    pictures: str | None,
    page_xml: str | None,
    **shared: Any,
) -> None:
    """Tell how many hands each page of SCANS has, and which lines are whose.

    The hand with most writing comes first. Lines are numbered in reading order; JSON lines give
    their boxes. A hand must have written a sixth of the page or so to be seen.
    """
    run, files = Run(**shared), require_scans(scans)
    if path is None:
        options.refuse_option("false_accept_rate", "with no --gallery, nobody is named")
    exports = _Exports(run, files, pictures, page_xml) if pictures or page_xml else None

    def write(rows: Rows, result: PageHands) -> None:
        if exports is not None:
            exports.write(result)
        _write(run.format, rows, result)

    with Gallery(path, create=False) if path else nullcontext() as gallery:
        run.answer_pages(
            "Finding hands",
            files,
            lambda batch: (
                gallery.iter_hands(files, false_accept_rate=false_accept_rate, **batch)
                if gallery
                else iter_hands(files, **batch)
            ),
            ["hand", *["writer"] * (gallery is not None or run.format == "csv"), "lines"],
            write,
            gallery,
        )


def _write(form: str, rows: Rows, result: PageHands) -> None:
    if form == "jsonl":
        listed = [{"writer": hand.writer, "lines": hand.lines} for hand in result.hands]
        rows.write(place(result) | {"hands": listed, "other_hands": result.other_hands})
        return
    for number, hand in enumerate(result.hands, 1):
        writer = "(none)" if hand.writer is None and form == "table" else hand.writer
        own = {"hand": number, "writer": writer, "lines": spans(hand.line_numbers)}
        rows.write(place(result) | own)


class _Exports:
    """The files for each page. Their folders mirror those of the scans, as --regions takes them."""

    def __init__(
        self, run: Run, files: Sequence[str], pictures: str | None, page_xml: str | None
    ) -> None:
        run.batch |= BatchOptions(digests=True)
        self._read = run.batch.get("read") or ReadOptions()
        self._pictures, self._page_xml = pictures, page_xml
        self._root = os.path.commonpath([_folder_of(file) for file in files])
        self._taken = {os.path.realpath(file).casefold() for file in (*files, run.output) if file}

    def write(self, result: PageHands) -> None:
        file = str(result.file)
        with ScanFile(file, self._read) as scans:
            if scans.digest != result.digest:
                raise HwfastError(f"{file}: has changed since it was read")
            scan = scans.read(result.page)
            stem = Path(file).stem + f"-page-{result.page}" * (scans.page_count > 1)
        page = Page(scan)
        if page.turn != result.turn:  # the gallery overruled it
            page = page.turned_round()
        subfolder = _folder_of(file).relative_to(self._root)
        if self._pictures:
            _draw(self._new_path(Path(self._pictures, subfolder), stem, ".png"), scan, page, result)
        if self._page_xml:
            _write_xml(self._new_path(Path(self._page_xml, subfolder), stem, ".xml"), page, result)

    def _new_path(self, folder: Path, stem: str, suffix: str) -> Path:
        """One that is no scan and no other output of this run, even where case is ignored."""
        folder.mkdir(parents=True, exist_ok=True)
        for copy in count(1):
            path = folder / f"{stem}{f'-{copy}' * (copy > 1)}{suffix}"
            if (name := os.path.realpath(path).casefold()) not in self._taken:
                break
        self._taken.add(name)
        return path


def _folder_of(file: str) -> Path:
    return Path(os.path.abspath(file)).parent  # noqa: PTH100, since links must keep their names


def _draw(path: Path, scan: Scan, page: Page, result: PageHands) -> None:
    from hwfast.cli.pictures import save_picture
    from hwfast.picture import draw_hands

    layers = []
    for number, hand in enumerate(result.hands, 1):
        is_own = np.isin(np.arange(len(page.lines)) + 1, hand.line_numbers)
        label = f"hand {number}" + (f": {printable(hand.writer)}" if hand.writer else "")
        layers.append((label, page.with_lines(is_own).handwriting, page.lines[is_own]))
    save_picture(draw_hands(layers, scan.grey, page.origin), path, "hwfast hands", ())


def _write_xml(path: Path, page: Page, result: PageHands) -> None:
    from hwfast.page_xml import is_untouched, to_page_xml

    if path.exists() and not is_untouched(path):
        raise HwfastError(f"{path}: is not as this command left it, and will not be overwritten")
    with whole_file(path, [page.regions.file] if page.regions else []) as file:
        file.write(to_page_xml(page, result.hands))
