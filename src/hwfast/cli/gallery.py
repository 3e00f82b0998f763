"""hwfast gallery list, check, remove, rename and convert"""

from collections import Counter
from dataclasses import asdict
from functools import partial
from itertools import chain, zip_longest
from typing import Any

import click

from hwfast.batch import BatchOptions
from hwfast.cli import options
from hwfast.cli.rows import open_rows
from hwfast.cli.terminal import NOTHING_DONE, progress, say
from hwfast.errors import ConversionError, GalleryError
from hwfast.gallery import Gallery
from hwfast.methods import make_method
from hwfast.text import counted, printable


@click.group()
def gallery() -> None:
    """List, check or convert a gallery, or remove or rename its writers."""


@gallery.command("list")
@options.gallery_option
@click.option("--scans", is_flag=True, help="List each page, in place of each writer.")
@options.format_option
def list_(path: str, scans: bool, form: str | None) -> None:
    """List the writers and how many pages each has."""
    with Gallery(path, create=False) as opened:
        pages = opened.pages()
        try:
            settings = ", ".join(f"{name}={value}" for name, value in asdict(opened.method).items())
            method = f"{opened.method.name} with {settings}"
        except GalleryError:
            method = "made by a user's own method"
    counts = Counter(page.writer for page in pages)
    is_table = form in (None, "table")
    nobody = "(no writer)" if is_table else None
    columns = ["writer", "page", "file", *["digest"] * (not is_table)]
    with open_rows(columns if scans else ["writer", "pages"], form) as rows:
        if scans:
            for page in pages:
                rows.write(asdict(page) | {"writer": page.writer or nobody})
        else:
            for writer in sorted(counts, key=lambda name: (name is None, name)):
                rows.write({"writer": writer or nobody, "pages": counts[writer]})
        if is_table:
            writers = counted(len(counts.keys() - {None}), "writer")
            rows.note(f"{writers}, {counted(len(pages), 'page')}; {method}.")


@gallery.command()
@options.gallery_option
@options.format_option
def check(path: str, form: str | None) -> None:
    """List twins, copies, strays and junk. Nothing is changed, and no scan is read.

    Twins are two writers who seem to be one hand, and copies two scans of one sheet. A stray is
    unlike its writer's other pages, and junk is unlike the whole gallery.
    """
    with progress("Checking", None), Gallery(path, create=False) as opened:
        faults = opened.check()
    is_table = form in (None, "table")
    if is_table and not faults:
        click.echo("Found no twins, copies, strays or junk.")
        return
    sides = [f"{side}{name}" for side in ("", "other_") for name in ("writer", "file", "page")]
    with open_rows(["kind", *sides, "reason"], form) as rows:
        for fault in faults:
            found: list[tuple[object, ...]] = [
                (page.writer, page.file, page.page) for page in fault.pages
            ]
            cells = chain(*found or [(writer, None, None) for writer in fault.writers])
            row = {"kind": fault.kind} | dict(zip_longest(sides, cells))
            rows.write(row | {"reason": rows.cite(fault.reason)})
        if is_table:
            rows.note(
                "Look at the scans first. `gallery rename --merge` joins twins, `gallery remove"
                " --scan` takes a page out, and `enroll --relabel` gives it another writer."
            )


@gallery.command()
@click.argument("writers", nargs=-1)
@options.gallery_option
@click.option(
    "--scan",
    "scans",
    multiple=True,
    type=click.Path(readable=False),
    help="Remove the pages of this file or folder, known by path or content. May be repeated.",
)
def remove(writers: tuple[str, ...], path: str, scans: tuple[str, ...]) -> None:
    """Erase WRITERS from the gallery's file, and refit without them.

    The scans themselves are not touched. If anything named is not in the gallery, nothing is
    removed.
    """
    if not writers and not scans:
        raise click.UsageError("name a writer, or give --scan")
    with progress("Removing", None), Gallery(path, create=False) as opened:
        removed = opened.remove(*writers, scans=scans)
    click.echo(f"Removed {counted(removed, 'page')}.")


@gallery.command()
@click.argument("old")
@click.argument("new")
@options.gallery_option
@click.option("--merge", is_flag=True, help="If NEW is enrolled too, make the two one writer.")
def rename(old: str, new: str, path: str, merge: bool) -> None:
    """Give the writer OLD the name NEW."""
    with Gallery(path, create=False) as opened:
        opened.rename(old, new, merge=merge)
    click.echo(printable(f"{old} is now {new}."))


@gallery.command()
@options.gallery_option
@click.option("--method", type=options.METHOD, help="The new method.  [default: the gallery's own]")
@options.method_options
@click.option(
    "--look-in",
    multiple=True,
    type=click.Path(exists=True),
    metavar="FOLDER",
    help="Seek scans that have moved here, by their content. May be repeated.",
)
@partial(options.batch_options, parts=False)
def convert(
    path: str, method: str | None, look_in: tuple[str, ...], batch: BatchOptions, **chosen: Any
) -> None:
    """Describe the gallery's pages again from their scans, by another method or the same.

    Each page keeps its writer, crop and regions. If any scan is missing or has changed, or any page
    is refused, all such are named and the gallery stays as it was.
    """
    with Gallery(path, create=False) as opened:
        with options.blaming_options():
            make_method(method or opened.method, **chosen)
        try:
            with progress("Converting", opened.page_count()) as show:
                batch["progress"] = show
                count = opened.convert(method, look_in=look_in, **chosen, **batch)
        except ConversionError as error:
            for line in f"Error: {error}".split("\n"):
                say(line)
            raise click.exceptions.Exit(NOTHING_DONE) from None
        with progress("Fitting", None):
            opened.fit()
        click.echo(
            printable(f"Converted {counted(count, 'page')}. {path} uses {opened.method.name}.")
        )
