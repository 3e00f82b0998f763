"""hwfast verify"""

from collections.abc import Sequence
from typing import Any, Literal

import click

from hwfast.cli import options as shared_options
from hwfast.cli.claims import check_claims
from hwfast.cli.rows import Rows, open_rows
from hwfast.cli.running import Run, gallery_and_method, note_turn, place
from hwfast.cli.tally import require_scans
from hwfast.errors import PageError
from hwfast.gallery import Gallery, PageResult, Verification
from hwfast.gallery import verify as verify_sides
from hwfast.methods import Method
from hwfast.text import counted, pages_by_file

_PAGE_LISTS = ("first_pages", "second_pages", "first_odd_pages", "second_odd_pages")


@click.command()
@shared_options.scans_argument
@shared_options.optional_gallery("The reference population, or the writers that --claims names.")
@click.option(
    "--claims",
    type=shared_options.FILE,
    metavar="CSV",
    help="Check each scan against its writer in this table, with the columns file and writer.",
)
@shared_options.rate_option
@shared_options.per_option
@shared_options.format_option
@shared_options.output_option
@shared_options.report_option
@shared_options.batch_options
def verify(
    scans: tuple[str, ...],
    path: str | None,
    method: str | None,
    options: dict[str, Any],
    claims: str | None,
    false_accept_rate: float,
    per: Literal["page", "document"],
    **shared: Any,
) -> None:
    """Weigh whether two SCANS share a writer, or check many against --claims.

    Two scans or folders get a score and a likelihood ratio, with the pages of each pooled. Their
    writers need not be enrolled: a gallery shows how hands vary. With --claims, each page or
    document is found to support or contradict the enrolled writer that it claims, or is
    inconclusive. Either helps an examiner and proves nothing alone.
    """
    run = Run(**shared)
    if claims is None:
        if len(scans) != 2:
            raise click.UsageError(f"give two scans or folders, not {len(scans)}, or give --claims")
        shared_options.refuse_option("false_accept_rate", "two scans get a ratio, and no name")
        shared_options.refuse_option("per", "all the pages of a side are pooled")
    with gallery_and_method(path, method, options) as (gallery, chosen):
        if claims is None:
            _verify_sides(run, gallery, chosen, *(require_scans([side]) for side in scans))
        elif gallery is None:
            raise click.UsageError("--claims needs the --gallery that has the claimed writers")
        else:
            check_claims(run, gallery, scans, claims, false_accept_rate, per)


def _verify_sides(
    run: Run, gallery: Gallery | None, method: Method, first: list[str], second: list[str]
) -> None:
    columns = ["file", "page", "other_file", "other_page", "score", "log10_likelihood_ratio"]
    if run.format == "csv":
        columns += ["statement", "caveats", "turn", "other_turn", *_PAGE_LISTS, "resemblance"]
    inputs = [*first, *second, *([str(gallery.path)] if gallery else [])]
    with run.resumable(inputs) as batch, open_rows(columns, run.form, run.output) as rows:
        try:
            result = verify_sides(first, second, gallery, None if gallery else method, **batch)
        except PageError as error:
            if run.format == "jsonl":
                rows.write({"file": error.file, "page": error.page, "error": error.cause})
            raise
        _write(run.format, rows, result)
    run.write_report([result], gallery, {} if gallery else {"method": method})


def _write(form: str, rows: Rows, result: Verification) -> None:
    lists = {name: getattr(result, name) for name in _PAGE_LISTS}
    rows.write(
        place(result.first)
        | {
            "other_file": result.second.file,
            "other_page": result.second.page,
            "other_turn": result.second.turn,
            "score": result.score,
            "log10_likelihood_ratio": result.log10_likelihood_ratio,
            "bounds": result.bounds,
            "same_writer_pairs": result.same_writer_pairs,
            "different_writer_pairs": result.different_writer_pairs,
            "resemblance": result.resemblance,
            "statement": result.statement,
            "caveats": result.caveats if form == "jsonl" else " ".join(result.caveats),
        }
        | {
            name: list(map(place, pages)) if form == "jsonl" else _listed(pages)
            for name, pages in lists.items()
        }
    )
    if form != "table":
        return
    for side, pages in ("first", result.first_pages), ("second", result.second_pages):
        if len(pages) > 1:
            rows.note(f"The {side} side pools {counted(len(pages), 'page')}: {_listed(pages)}.")
        for page in pages:
            note_turn(rows, page)
    rows.note(result.statement)
    rows.note(result.reference_in_words())
    rows.note(" ".join(result.caveats))


def _listed(pages: Sequence[PageResult]) -> str:
    return pages_by_file((str(page.file), page.page) for page in pages)
