"""hwfast evaluate"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from hwfast import evaluation as library
from hwfast.cli import options as shared_options
from hwfast.cli.rows import Row, open_rows
from hwfast.cli.running import Run
from hwfast.cli.tally import Tally
from hwfast.cli.terminal import progress, say
from hwfast.errors import HwfastError, LabelError
from hwfast.evaluation.protocols import DEFAULT_FOLDS, PROTOCOL_NAMES, ProtocolName, Split
from hwfast.evaluation.results import Evaluation
from hwfast.methods import DEFAULT_METHOD, METHOD_NAMES, Method, make_methods
from hwfast.output import check_output
from hwfast.scans import LabelledScan, label_scans
from hwfast.text import counted, printable

_COLUMNS = ["method", "protocol", "writers", "queries", "top1", "top5", "mAP"]


@click.command()
@click.argument("known", nargs=-1, required=True, type=click.Path(readable=False))
@shared_options.label_options
@click.option(
    "--method",
    "names",
    type=click.Choice([*METHOD_NAMES, "all"]),
    multiple=True,
    default=[DEFAULT_METHOD],
    help=f"May be repeated, to compare methods.  [default: {DEFAULT_METHOD}]",
)
@shared_options.method_options
@click.option(
    "--protocol",
    type=click.Choice(PROTOCOL_NAMES),
    default="k-fold",
    help="Which pages are enrolled: all but a fold, all but one, each writer's first, or each of"
    " a writer's pages in turn. In retrieval each page ranks all the others, with no label fitted."
    "  [default: k-fold]",
)
@click.option(
    "--folds", type=click.IntRange(2, 10**6), metavar="K", default=DEFAULT_FOLDS, show_default=True
)
@click.option(
    "--plots",
    type=click.Path(file_okay=False),
    metavar="FOLDER",
    help="Draw the match curve, the confusions and the writers' similarity into this folder.",
)
@shared_options.format_option
@shared_options.output_option
@shared_options.report_option
@shared_options.batch_options
def evaluate(
    known: tuple[str, ...],
    labels: str | None,
    writer_pattern: str | None,
    names: tuple[str, ...],
    options: dict[str, Any],
    protocol: ProtocolName,
    folds: int,
    plots: str | None,
    **shared: Any,
) -> None:
    """Measure how well the writers of KNOWN are identified, and list pages that look mislabelled.

    Writers are named as for `enroll`. No page is scored by a model that knew its writer. An
    --option or --preset goes to every method that has it; METHOD.NAME=VALUE goes to one.
    """
    if protocol != "k-fold":
        shared_options.refuse_option("folds", "it is for --protocol k-fold")
    run = Run(**shared)
    with shared_options.blaming_options():
        methods = make_methods(METHOD_NAMES if "all" in names else dict.fromkeys(names), options)
    found = label_scans(known, labels, writer_pattern)
    inputs = [scan.file for scan in found] + ([labels] if labels else [])
    scans = _with_writers(found, known)
    if plots is not None:
        _check_plots(plots, methods, inputs)

    tally = Tally()
    with run.resumable(inputs) as batch, open_rows(_COLUMNS, run.form, run.output) as rows:
        evaluations = library.evaluate(
            scans,
            [scan.writer for scan in scans],
            methods,
            protocol=protocol,
            folds=folds,
            watch_pages=lambda pages: tally.watch(pages, "Describing", len(scans)),
            watch_splits=_watch_splits,
            **batch,
        )
        if copies := evaluations[0].copies:
            say(f"Left out {counted(len(copies), 'page')} that repeated another.")
        for evaluation in evaluations:
            rows.write(_row(evaluation))
            if evaluation.unanswered:
                rows.note(
                    f"{evaluation.method.name} has {evaluation.unanswered:,} of its queries counted"
                    " wrong for pages that could not be described."
                )
    if run.format != "jsonl":
        _list_suspects(evaluations, beside_table=run.format == "table" and run.output is None)
    if plots is not None:
        from hwfast.evaluation.plots import save_plots

        say(f"Drew {counted(len(save_plots(evaluations, plots)), 'plot')} in {plots}.")
    run.write_report(evaluations, None, {"protocol": evaluations[0].protocol})
    tally.exit()


def _watch_splits(splits: Iterator[Split], method: Method, count: int) -> Iterator[Split]:
    with progress(f"Evaluating {method.name}", count) as show:
        for done, split in enumerate(splits):
            show(done)
            yield split


def _with_writers(scans: list[LabelledScan], known: Sequence[str]) -> list[LabelledScan]:
    if not scans:
        raise HwfastError(f"no scans found in {', '.join(known)}")
    labelled = [scan for scan in scans if scan.writer is not None]
    if not labelled:
        raise LabelError(
            f"{scans[0].file} has no writer, nor has any other scan: use KNOWN/<writer>/ folders,"
            " --labels or --writer-pattern"
        )
    if nameless := len(scans) - len(labelled):
        say(f"Left out {counted(nameless, 'scan')} with no writer.")
    return labelled


def _check_plots(folder: str, methods: Sequence[Method], inputs: Sequence[str]) -> None:
    """Refuse a bad place before the work, not after it."""
    from hwfast.evaluation.plots import plot_paths

    Path(folder).mkdir(parents=True, exist_ok=True)
    for path in plot_paths(folder, (method.name for method in methods)):
        check_output(path, inputs, picture=True)


def _row(evaluation: Evaluation) -> Row:
    return {
        "method": evaluation.method.name,
        "protocol": evaluation.protocol,
        "writers": len(evaluation.writers),
        "queries": evaluation.query_count,
        "unanswered": evaluation.unanswered,
        "top1": evaluation.top1,
        "top5": evaluation.top5,
        "mAP": evaluation.mean_average_precision,
        "suspects": [
            {"file": page.file, "page": page.page, "writer": page.writer}
            | {"likely_writer": likely_writer, "reason": reason}
            for page, likely_writer, reason in evaluation.suspects
        ],
    }


def _list_suspects(evaluations: Sequence[Evaluation], *, beside_table: bool) -> None:
    finders: dict[str, list[str]] = {}
    for evaluation in evaluations:
        for page, _, reason in evaluation.suspects:
            line = f"{page}: labelled {page.writer}, but {reason}"
            finders.setdefault(line, []).append(evaluation.method.name)
    if finders:
        click.echo("\nPossibly mislabelled:", err=not beside_table)
    for line, names in sorted(finders.items()):
        by_whom = f" ({', '.join(names)})" if len(evaluations) > 1 else ""
        click.echo(printable(f"  {line}{by_whom}"), err=not beside_table)
