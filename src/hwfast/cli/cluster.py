"""hwfast cluster"""

from contextlib import nullcontext
from typing import Any

import click

from hwfast.batch import BatchOptions, Failed
from hwfast.cli import options as shared_options
from hwfast.cli.rows import Rows
from hwfast.cli.running import Run, place
from hwfast.cli.tally import require_scans
from hwfast.gallery import Gallery, GroupedPage
from hwfast.gallery import cluster as cluster_alone
from hwfast.methods import DEFAULT_METHOD, make_method


@click.command()
@shared_options.scans_argument
@click.option(
    "--gallery",
    "-g",
    "path",
    type=shared_options.FILE,
    help="Name the groups that match a writer of this gallery, and use its method.",
)
@click.option("--method", type=shared_options.METHOD, help=f"[default: {DEFAULT_METHOD}]")
@shared_options.method_options
@shared_options.rate_option
@shared_options.format_option
@shared_options.output_option
@shared_options.report_option
@shared_options.batch_options
def cluster(
    scans: tuple[str, ...],
    path: str | None,
    method: str | None,
    options: dict[str, Any],
    false_accept_rate: float,
    **shared: Any,
) -> None:
    """Group the pages of SCANS by hand, however many writers there are.

    A page that matches nothing stays alone in its group.
    """
    run, files = Run(**shared), require_scans(scans)
    if path is None:
        shared_options.refuse_option("false_accept_rate", "with no --gallery, no group is named")
    with shared_options.blaming_options():
        gallery = None if path is None else Gallery(path, method, create=False, options=options)
        chosen = gallery.method if gallery else make_method(method or DEFAULT_METHOD, options)

    def ask(batch: BatchOptions) -> list[GroupedPage | Failed]:
        if gallery is None:
            return cluster_alone(files, chosen, **batch)
        return gallery.cluster(files, false_accept_rate=false_accept_rate, **batch)

    def write(rows: Rows, result: GroupedPage) -> None:
        rows.write(place(result) | {"group": result.group, "writer": result.writer})

    columns = ["group", "writer"] if run.format == "csv" else ["group"]
    settings = {"false_accept_rate": false_accept_rate} if gallery else {"method": chosen}
    with gallery or nullcontext():
        run.answer_pages("Grouping", files, ask, columns, write, gallery, settings=settings)
