"""hwfast search"""

from functools import partial
from typing import Any

import click

from hwfast.cli import options
from hwfast.cli.rows import Rows
from hwfast.cli.running import Run, place
from hwfast.cli.tally import require_scans
from hwfast.gallery import Gallery, SearchResult
from hwfast.gallery.gallery import DEFAULT_TOP


@click.command()
@options.scans_argument
@options.gallery_option
@options.top_option(f"Pages to list.  [default: {DEFAULT_TOP}]")
@click.option(
    "--exclude-self", is_flag=True, help="Pass over the page itself, if the gallery has it."
)
@options.format_option
@options.output_option
@options.batch_options
def search(
    scans: tuple[str, ...], path: str, top: int | None, exclude_self: bool, **shared: Any
) -> None:
    """Find the pages of a gallery that are most like each page of SCANS.

    Pages enrolled with no writer are searched too. The nearest pages are always listed, even if
    none is by the same hand.
    """
    run, files = Run(**shared), require_scans(scans)
    with Gallery(path, create=False) as gallery:
        run.answer_pages(
            "Searching",
            files,
            lambda batch: gallery.iter_search(
                files, top=top or DEFAULT_TOP, exclude_self=exclude_self, **batch
            ),
            ["rank", "score", "writer", "match_page", "match_file"],
            partial(_write, run.format),
            gallery,
        )


def _write(form: str, rows: Rows, result: SearchResult) -> None:
    if form == "jsonl":
        matches = [
            {"file": match.file, "page": match.page, "writer": match.writer, "score": match.score}
            for match in result.matches
        ]
        rows.write(place(result) | {"matches": matches})
        return
    for rank, match in enumerate(result.matches, 1):
        found = {"writer": match.writer, "match_page": match.page, "match_file": match.file}
        rows.write(place(result) | {"rank": rank, "score": match.score} | found)
