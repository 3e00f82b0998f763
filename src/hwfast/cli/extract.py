"""hwfast extract"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import click

from hwfast.batch import BatchOptions, describe_pages
from hwfast.cli.options import FILE, FORMATS, METHOD, batch_options, method_options, scans_argument
from hwfast.cli.rows import Rows, open_rows
from hwfast.cli.running import Run, place
from hwfast.cli.tally import Tally, require_scans
from hwfast.cli.terminal import say
from hwfast.extraction import KINDS, make_extractor
from hwfast.output import whole_file
from hwfast.results import Described, Outcome
from hwfast.table_formats import choose_format
from hwfast.text import counted


@click.command()
@scans_argument
@click.option("--output", "-o", type=FILE, required=True, help="A .parquet, .csv or .npz file.")
@click.option(
    "--what",
    type=click.Choice(KINDS),
    default="pages",
    show_default=True,
    help="A descriptor for each page, a box and features for each word, or a box for each line.",
)
@click.option("--method", type=METHOD, help="[default: allograph for pages, word-lvq for words]")
@method_options
@click.option(
    "--format", "form", type=click.Choice(FORMATS), help="Also list the pages on standard output."
)
@batch_options
def extract(
    scans: tuple[str, ...],
    output: str,
    what: str,
    method: str | None,
    options: dict[str, Any],
    form: str | None,
    batch: BatchOptions,
) -> None:
    """Write descriptors, word features and boxes to a table.

    The file appears whole or not at all, and only its owner can read it.
    If the run is interrupted, the same command goes on from
    where it was.
    """
    try:
        extractor = make_extractor(what, method, options)
    except (TypeError, ValueError) as error:
        raise click.UsageError(str(error)) from None
    files = require_scans(scans)
    tally = Tally()
    with ExitStack() as stack:
        batch = stack.enter_context(Run(batch, form, output).resumable(files))
        write = choose_format(output)
        file = stack.enter_context(whole_file(output, private=True))
        columns = ["file", "page", "rows", "error"]
        listing = stack.enter_context(open_rows(columns, form)) if form else None
        outcomes = describe_pages(files, extractor, **batch)
        write(file, _listed(tally.watch(outcomes, "Extracting", len(files)), listing), extractor)
        if not tally.done and not tally.blank:
            tally.exit()  # keeps an earlier output from being replaced by nothing
    say(f"Wrote {counted(tally.done, 'page')} to {output}.")
    tally.exit()


def _listed(outcomes: Iterable[Outcome], listing: Rows | None) -> Iterator[Described]:
    for outcome in outcomes:
        if isinstance(outcome, Described):
            if listing:
                listing.write(place(outcome) | {"rows": len(outcome.description)})
            yield outcome
        elif listing:
            listing.write(place(outcome) | {"error": outcome.error.cause})
