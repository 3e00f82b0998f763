"""hwfast identify"""

from functools import partial
from typing import Any, Literal

import click

from hwfast.cli import options
from hwfast.cli.rows import Rows
from hwfast.cli.running import Run, candidate_records, candidate_text, page_lists, place
from hwfast.cli.tally import require_scans
from hwfast.gallery import DocumentIdentification, Gallery, Identification
from hwfast.gallery.gallery import DEFAULT_TOP
from hwfast.text import sentence

_TOP_IN_A_TABLE = 3
_PAGE_LISTS = ("pages", "blank_pages", "odd_pages")
_TWINS = 'Names joined by "or" seem to be one hand; see `hwfast gallery check`.'
_ODD_PAGES = "odd_pages: these seem to be in another hand than the rest of their file."


@click.command()
@options.scans_argument
@options.gallery_option
@options.top_option(f"Candidates to list.  [default: {DEFAULT_TOP}; {_TOP_IN_A_TABLE} in a table]")
@options.rate_option
@options.per_option
@options.format_option
@options.output_option
@options.report_option
@options.batch_options
def identify(
    scans: tuple[str, ...],
    path: str,
    top: int | None,
    false_accept_rate: float,
    per: Literal["page", "document"],
    **shared: Any,
) -> None:
    """Tell which enrolled writer, if any, wrote each page of SCANS.

    A page that matches nobody well enough gets no writer; its nearest candidates are still
    listed. With --output, an interrupted run goes on from where it was when it is repeated.
    """
    run, files = Run(**shared), require_scans(scans)
    top = top or (_TOP_IN_A_TABLE if run.format == "table" else DEFAULT_TOP)
    with Gallery(path, create=False) as gallery:
        columns = ["writer", *(_PAGE_LISTS if per == "document" else [])]
        if run.format == "csv":
            ranks = range(1, min(top, len(gallery.writers())) + 1)
            columns += [f"{name}_{rank}" for rank in ranks for name in ("candidate", "score")]
        columns += ["undecided"] if run.format == "csv" else ["other_hands", "reason", "candidates"]
        run.answer_pages(
            "Identifying",
            files,
            lambda batch: gallery.iter_identify(
                files, top=top, false_accept_rate=false_accept_rate, per=per, **batch
            ),
            columns,
            partial(_write, run.format),
            gallery,
            settings={"top": top, "false_accept_rate": false_accept_rate, "per": per},
            after_turn=["reason", "other_hands", "twins"],
        )


def _write(form: str, rows: Rows, result: Identification) -> None:
    row = place(result) | {"writer": result.writer}
    if form == "jsonl":
        row["candidates"] = candidate_records(result.candidates)
    elif form == "csv":
        for rank, candidate in enumerate(result.candidates, 1):
            row |= {f"candidate_{rank}": candidate.writer, f"score_{rank}": candidate.score}
    else:
        row["candidates"] = candidate_text(result.candidates)
        if result.writer is None:
            row["writer"] = "(undecided)" if result.undecided else "(none)"
    if isinstance(result, DocumentIdentification):
        row |= page_lists(form, result, _PAGE_LISTS)
        if result.odd_pages and form == "table":
            rows.note(_ODD_PAGES)
    if result.undecided:
        row["undecided"] = result.undecided
        why = "" if form == "table" else f"{sentence(result.undecided)} "  # a table has its reason
        rows.note(f"{why}The candidates are only the nearest, not matches.")
    row["twins"] = result.twins if form == "jsonl" else "; ".join(result.twins)
    if result.twins and form == "table":
        row["writer"] = " or ".join((str(result.writer), *result.twins))
        rows.note(_TWINS)
    rows.write(row | {"reason": rows.cite(result.reason), "other_hands": result.other_hands})
