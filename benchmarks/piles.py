"""Large batches for the benchmarks, made by repeating a folder's pages."""

import os
from itertools import cycle, islice
from pathlib import Path

import click
from PIL import Image

from hwfast import Gallery
from hwfast.scans import label_scans, read_scan

# Each form's suffix, Pillow mode and options.
FORMS = {
    "png": (".png", "L", {}),
    "jpeg": (".jpg", "L", {"quality": 85}),
    "group4": (".tif", "1", {"compression": "group4"}),
    "pdf": (".pdf", "L", {"quality": 85, "resolution": 300}),
}

folder_argument = click.argument(
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=lambda: Path(os.environ.get("HWFAST_DATA", ""), "iam"),
)


def enrol_first_pages(folder, path):
    """Make a gallery of each writer's first page, and give all the folder's labelled scans."""
    scans = label_scans(folder)
    with Gallery(path) as gallery:
        gallery.enroll(list({scan.writer: scan for scan in reversed(scans)}.values()))
    return scans


def convert(files, form, folder):
    """Save the files in a form. One that has its suffix already is left as its maker wrote it."""
    suffix, _, options = FORMS[form]
    folder.mkdir()
    for index, file in enumerate(map(Path, files)):
        if file.suffix == suffix:
            yield file.resolve()
        else:
            _open(file, form).save(copy := folder / f"{index}{suffix}", **options)
            yield copy


def repeat(files, count, folder):
    """Fill a folder with `count` links to the files, in turn."""
    folder.mkdir()
    for index, file in enumerate(islice(cycle(files), count)):
        (folder / f"{index:07}{Path(file).suffix}").symlink_to(Path(file).resolve())
    return folder


def bind(files, count, form, path):
    """Save one file of `count` pages, taking the files in turn."""
    first, *others = islice(cycle([_open(file, form) for file in files]), count)
    first.save(path, save_all=True, append_images=others, **FORMS[form][2])
    return path


def _open(file, form):
    return Image.fromarray(read_scan(file).grey).convert(FORMS[form][1], dither=Image.Dither.NONE)
