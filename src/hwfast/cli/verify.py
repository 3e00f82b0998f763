"""hwfast verify"""

from typing import Any, Literal

import click

from hwfast.cli import options
from hwfast.cli.claims import check_claims
from hwfast.cli.rows import Rows, open_rows
from hwfast.cli.running import Run, note_turn, place
from hwfast.errors import PageError
from hwfast.gallery import Gallery, Verification


@click.command()
@options.scans_argument
@options.gallery_option
@click.option(
    "--claims",
    type=options.FILE,
    metavar="CSV",
    help="Check each scan against its writer in this table, with the columns file and writer.",
)
@options.rate_option
@options.per_option
@options.format_option
@options.output_option
@options.report_option
@options.batch_options
def verify(
    scans: tuple[str, ...],
    path: str,
    claims: str | None,
    false_accept_rate: float,
    per: Literal["page", "document"],
    **shared: Any,
) -> None:
    """Weigh whether two SCANS share a writer, or check many against --claims.

    Two scans get a score and a likelihood ratio. Their writers need not be enrolled: the gallery
    shows how hands vary. With --claims, each page is found to support or contradict the enrolled
    writer that it claims, or is inconclusive. Either helps an examiner and proves nothing alone.
    """
    run = Run(**shared)
    if claims is None and len(scans) != 2:
        raise click.UsageError(f"give two scans, not {len(scans)}, or give --claims")
    if claims is None:
        options.refuse_option("false_accept_rate", "two scans get a likelihood ratio, and no name")
        options.refuse_option("per", "all the pages of a side are pooled")
    with Gallery(path, create=False) as gallery:
        if claims is None:
            _verify_pair(run, gallery, scans, path)
            return
        check_claims(run, gallery, scans, claims, false_accept_rate, per)


def _verify_pair(run: Run, gallery: Gallery, scans: tuple[str, ...], path: str) -> None:
    columns = ["file", "page", "other_file", "other_page", "score", "log10_likelihood_ratio"]
    columns += ["statement", "caveats", "turn", "other_turn"] if run.format == "csv" else []
    with run.resumable([*scans, path]) as batch, open_rows(columns, run.form, run.output) as rows:
        try:
            result = gallery.verify(scans[0], scans[1], **batch)
        except PageError as error:
            if run.format == "jsonl":
                rows.write({"file": error.file, "page": error.page, "error": error.cause})
            raise
        _write_pair(run.format, rows, result)
    run.write_report([result], gallery, {})


def _write_pair(form: str, rows: Rows, result: Verification) -> None:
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
            "statement": result.statement,
            "caveats": result.caveats if form == "jsonl" else " ".join(result.caveats),
        }
    )
    if form == "table":
        note_turn(rows, result.first)
        note_turn(rows, result.second)
        rows.note(result.statement)
        rows.note(
            f"The reference is {result.same_writer_pairs:,} pairs by one writer and"
            f" {result.different_writer_pairs:,} by two, which can support a log10 ratio from"
            f" {result.bounds[0]:.1f} to {result.bounds[1]:.1f}."
        )
        rows.note(" ".join(result.caveats))
