"""`hwfast demo`: the main job from end to end, on pages that it draws itself."""

import shlex
from itertools import chain, count
from pathlib import Path

import click
from PIL import Image

from hwfast.cli.terminal import ALL_DONE, progress, say
from hwfast.synthetic import write_collection, write_page

_WRITERS = 24
_KNOWN_PAGES = 2
_LINES = 6
_STRANGER = _WRITERS + 1
# Who wrote each unknown letter, and who claims.csv says did.
_LETTERS = [(1, 1), (1, 1), (2, 2), (3, 3), (4, 5), (_STRANGER, 6)]


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.pass_context
def demo(ctx: click.Context, folder: Path | None) -> None:
    """Write synthetic handwritten pages, enrol some and identify the rest.

    The files go into FOLDER, or ./hwfast-demo, and stay there. Nothing is overwritten: if FOLDER
    holds anything they go into a new folder inside it, and a second run makes hwfast-demo-2.
    """
    folder = _unused_folder(folder)
    say(f"Writing synthetic pages by {_WRITERS} made-up writers and a stranger to {folder}")
    say("They show how hwfast is used, not how accurate it is on real handwriting.")
    _write_files(folder)

    for command, scans in [("enroll", "known"), ("identify", "unknown")]:
        arguments = [command, str(folder / scans), "--gallery", str(folder / "writers.db")]
        click.echo(f"\n$ hwfast {shlex.join(arguments)}")
        status = ctx.find_root().command.main(arguments, "hwfast", standalone_mode=False)
        if status not in (None, ALL_DONE):
            ctx.exit(status)

    click.echo("\nWho really wrote them:")
    for number, (writer, _) in enumerate(_LETTERS, 1):
        name = "a stranger, who is not enrolled" if writer == _STRANGER else f"writer-{writer:02}"
        click.echo(f"  letter-{number}.png  {name}")
    click.echo("\nYou can repeat both commands. Add --report report.html to identify to see why.")


def _unused_folder(wanted: Path | None) -> Path:
    if wanted is not None:
        wanted.mkdir(parents=True, exist_ok=True)
        if not any(wanted.iterdir()):
            return wanted
    names = chain(["hwfast-demo"], (f"hwfast-demo-{number}" for number in count(2)))
    while True:
        folder = Path(wanted or "", next(names))
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder


def _write_files(folder: Path) -> None:
    with progress("Writing", _WRITERS) as show:
        for writer in range(1, _WRITERS + 1):
            write_collection(folder / "known", [writer], _KNOWN_PAGES, lines=_LINES)
            show(writer)
    (folder / "unknown").mkdir()
    claims = ["file,writer"]
    for number, (writer, claimed) in enumerate(_LETTERS, 1):
        file = f"unknown/letter-{number}.png"
        Image.fromarray(write_page(writer, _KNOWN_PAGES + number, lines=_LINES)).save(folder / file)
        claims.append(f"{file},writer-{claimed:02}")
    (folder / "claims.csv").write_text("\n".join(claims) + "\n")
