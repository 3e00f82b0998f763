"""hwfast enroll"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any

import click

from hwfast.batch import BatchOptions, Failed
from hwfast.batch.sources import writer_name
from hwfast.cli import options as shared_options
from hwfast.cli.rows import open_rows
from hwfast.cli.running import place
from hwfast.cli.tally import Tally, require_scans
from hwfast.cli.terminal import progress, say
from hwfast.errors import HwfastError, PageError
from hwfast.gallery import Admission, Conflict, Gallery
from hwfast.methods import DEFAULT_METHOD
from hwfast.scans import LabelledScan, label_scans
from hwfast.text import counted, printable

_COLUMNS = ["file", "page", "writer", "status", "turn", "error"]


@click.command()
@click.argument("known", nargs=-1, type=click.Path(readable=False))
@shared_options.gallery_option
@shared_options.label_options
@click.option("--writer", metavar="NAME", help="Give all the scans this writer.")
@click.option(
    "--unlabelled", is_flag=True, help="Give the scans no writer, whatever their folders."
)
@click.option("--relabel", is_flag=True, help="Move pages that are enrolled under another writer.")
@click.option(
    "--method",
    type=shared_options.METHOD,
    help=f"How a new gallery describes its pages.  [default: {DEFAULT_METHOD}]",
)
@shared_options.method_options
@click.option(
    "--format",
    "form",
    type=click.Choice(shared_options.FORMATS),
    help="List what became of each page, in place of a summary.",
)
@shared_options.batch_options
def enroll(
    known: tuple[str, ...],
    path: str,
    labels: str | None,
    writer_pattern: str | None,
    writer: str | None,
    unlabelled: bool,
    relabel: bool,
    method: str | None,
    options: dict[str, Any],
    form: str | None,
    batch: BatchOptions,
) -> None:
    """Add the scans in KNOWN to a gallery, which is made if there is none.

    Writers are named by folder, as in KNOWN/<writer>/<scans>, unless an option says otherwise.
    A scan with no writer is enrolled for `search` alone. Pages are known by their content, so
    repeating the command adds nothing twice, and finishes a run that was interrupted.
    With --labels, KNOWN may be left out: it is then all the scans that the table lists.
    """
    if sum(way is not None for way in (labels, writer_pattern, writer, unlabelled or None)) > 1:
        raise click.UsageError(
            "give only one of --labels, --writer-pattern, --writer, --unlabelled"
        )
    if not known and labels is None:
        raise click.UsageError("give the scans as KNOWN, or a table of them as --labels")
    if unlabelled:
        shared_options.refuse_option("relabel", "--unlabelled gives no writer to move pages to")

    with shared_options.blaming_options():
        gallery = Gallery(path, method, options=options)
    statuses: Counter[str] = Counter()
    nameless = 0
    with gallery:
        if unlabelled or writer is not None:
            name = None if writer is None else writer_name(writer)
            scans = [LabelledScan(file, name) for file in require_scans(known)]
        else:
            enrolled = [page.file for page in gallery.pages()] if labels else []
            scans = label_scans(known, labels, writer_pattern, enrolled=enrolled)
        if not scans:
            raise HwfastError(f"no scans found in {', '.join(known)}")
        with open_rows(_COLUMNS, form) if form else nullcontext() as rows:
            tally = Tally(name_failures=rows is None or not rows.on_screen)
            results = _conflicts_as_failures(
                gallery.iter_enroll(scans, relabel=relabel, **batch), relabel
            )
            for result in tally.watch(results, "Enrolling", len(scans)):
                row: dict[str, str | None]
                if isinstance(result, Failed):
                    row = {"error": result.error.cause}
                else:
                    row = {"writer": result.writer, "status": result.status}
                    statuses[result.status] += 1
                    statuses["turned"] += bool(result.turn)
                    nameless += result.writer is None
                if rows is not None:
                    rows.write(place(result) | row)
        with progress("Fitting", None):
            gallery.fit()
        if form is None:
            click.echo(printable(_summary(statuses, path, len(gallery.writers()))))
    if nameless and not unlabelled:
        say(
            f"{counted(nameless, 'page')} had no writer and can only be found by `search`. To name"
            " them, repeat with KNOWN/<writer>/ folders, --writer, --labels or --writer-pattern."
        )
    tally.exit()


def _conflicts_as_failures(
    results: Iterable[Admission | Conflict | Failed], relabel: bool
) -> Iterator[Admission | Failed]:
    for result in results:
        if not isinstance(result, Conflict):
            yield result
            continue
        other = result.enrolled
        cause = f"not enrolled for {result.writer}: the same scan is already under {other.writer}"
        cause += f" ({other.file})" if other.file else ""
        cause += ", as this run asked too" if relabel else "; --relabel moves it"
        error = PageError(cause, result.file, result.page)
        yield Failed(result.source, result.file, result.page, error)


def _summary(statuses: Counter[str], path: str, writers: int) -> str:
    parts = [f"Added {counted(statuses['added'], 'page')}"]
    if turned := statuses["turned"]:
        parts.append(f"{turned:,} had to be turned upright")
    if labelled := statuses["labelled"]:
        parts.append(f"{labelled:,} got a writer")
    if relabelled := statuses["relabelled"]:
        parts.append(f"{relabelled:,} relabelled")
    if already := statuses["already enrolled"]:
        parts.append(f"{already:,} already enrolled")
    return f"{'; '.join(parts)}. {path} has {counted(writers, 'writer')}."
