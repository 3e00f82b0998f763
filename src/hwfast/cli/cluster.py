"""hwfast cluster"""

from functools import partial
from typing import Any

import click

from hwfast.batch import BatchOptions, Failed
from hwfast.cli import options as shared_options
from hwfast.cli.rows import Rows
from hwfast.cli.running import Run, gallery_and_method, place
from hwfast.cli.tally import require_scans
from hwfast.gallery import GroupedPage
from hwfast.gallery import cluster as cluster_alone
from hwfast.labels import AS_FOUND, as_found
from hwfast.options import check_finite


def _check_strictness(ctx: click.Context, parameter: click.Parameter, value: float) -> float:
    try:
        return check_finite("it", value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("scans", nargs=-1, type=click.Path(readable=False))
@shared_options.optional_gallery(
    "Name the groups that match a writer of this gallery, and use its method."
)
@click.option(
    "--strictness",
    type=float,
    callback=_check_strictness,
    metavar="X",
    default=0,
    show_default=True,
    help="Higher gives finer groups, and lower coarser; try 1 or -1.",
)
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
    strictness: float,
    false_accept_rate: float,
    **shared: Any,
) -> None:
    """Group the pages of SCANS by hand, however many writers there are.

    A page that matches nothing stays alone in its group. With no SCANS, the pages of the gallery
    are grouped, and no scan is read. The CSV can be corrected and given to `enroll --labels`.
    """
    run, files = Run(**shared), require_scans(scans) if scans else []
    settings: dict[str, object] = {"strictness": strictness}
    if not scans and path is None:
        raise click.UsageError("give SCANS, or a --gallery whose pages to group")
    if not scans:
        for name in "crop", "pages", "regions", "scheduler", "false_accept_rate":
            shared_options.refuse_option(name, "with no SCANS, the enrolled pages are grouped")
    elif path is None:
        shared_options.refuse_option("false_accept_rate", "with no --gallery, no group is named")
    else:
        settings["false_accept_rate"] = false_accept_rate
    columns = ["group", "writer"] if run.format == "csv" or not scans else ["group"]
    if run.format == "table":
        columns += ["confidence", "next_group"]

    with gallery_and_method(path, method, options) as (gallery, chosen):

        def ask(batch: BatchOptions) -> list[GroupedPage | Failed]:
            if gallery is None:
                return cluster_alone(files, chosen, strictness=strictness, **batch)
            rate = false_accept_rate
            return gallery.cluster(
                files or None, false_accept_rate=rate, strictness=strictness, **batch
            )

        enrolled = gallery.pages() if gallery and not scans else []
        run.answer_pages(
            "Grouping",
            files or [page.file for page in enrolled if page.file],
            ask,
            columns,
            partial(_write, run.format),
            gallery,
            settings=settings if gallery else settings | {"method": chosen},
            after_turn=["confidence", "next_group", "crop", AS_FOUND],
        )


def _write(form: str, rows: Rows, result: GroupedPage) -> None:
    row = place(result) | {"group": result.group, "writer": result.writer}
    row |= {"confidence": result.confidence, "next_group": result.next_group, "crop": result.crop}
    if form == "csv":
        # Between spaces, the edges are no number to a spreadsheet.
        row["crop"] = " ".join(str(edge).removesuffix(".0") for edge in result.crop or ())
        row[AS_FOUND] = as_found(result.group, result.writer)
    rows.write(row)
