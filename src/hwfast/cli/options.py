"""Options that several commands share. Each decorator names the parameters that it supplies."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, TypeAlias

import click
from click.core import ParameterSource

from hwfast.batch import BatchOptions
from hwfast.batch.stream import DEFAULT_TIMEOUT
from hwfast.decisions.open_set import DEFAULT_FALSE_ACCEPT_RATE, check_false_accept_rate
from hwfast.methods import DEFAULT_METHOD, METHOD_NAMES
from hwfast.scans import MAX_PIXELS, ReadOptions

_Function: TypeAlias = Callable[..., Any]

FILE = click.Path(dir_okay=False, readable=False)
FORMATS = ("table", "csv", "jsonl")
METHOD = click.Choice(METHOD_NAMES)


def _together(*decorators: Callable[[_Function], _Function]) -> Callable[[_Function], _Function]:
    def decorate(command: _Function) -> _Function:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


# A scan that is missing or unreadable costs that scan, so click must not refuse the whole batch.
scans_argument = click.argument("scans", nargs=-1, required=True, type=click.Path(readable=False))


_part_options = _together(
    click.option(
        "--crop",
        metavar="TOP,LEFT,BOTTOM,RIGHT",
        help="Read only this part of each page, in fractions (0.2,0,1,1), percentages or pixels.",
    ),
    click.option(
        "--pages", metavar="LIST", help="Read only these pages of each file: 2- or 1,3-5."
    ),
)


def read_options(command: _Function, *, parts: bool = True) -> _Function:
    """Supplies `read: ReadOptions`. Without `parts` there is no --crop and no --pages."""

    @click.option(
        "--regions",
        type=click.Path(exists=True, file_okay=False),
        metavar="FOLDER",
        help="Read only the text lines of the ALTO or PAGE XML file here that has the scan's stem.",
    )
    @click.option(
        "--max-megapixels",
        type=click.IntRange(min=0),
        metavar="N",
        default=MAX_PIXELS // 10**6,
        help=f"Refuse larger pages; 0 lifts the limit.  [default: {MAX_PIXELS // 10**6}]",
    )
    @wraps(command)
    def with_read(
        regions: str | None,
        max_megapixels: int,
        crop: str | None = None,
        pages: str | None = None,
        **others: Any,
    ) -> Any:
        try:
            read = ReadOptions(crop, pages, max_megapixels * 10**6 or None, regions)
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        return command(read=read, **others)

    return _part_options(with_read) if parts else with_read


def batch_options(command: _Function, *, parts: bool = True) -> _Function:
    """Supplies `batch: BatchOptions`."""

    @click.option(
        "--jobs",
        "-j",
        type=click.IntRange(min=1),
        metavar="N",
        help="Pages to work on at once.  [default: one a core]",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Describe the pages on this Dask cluster.")
    @click.option(
        "--timeout",
        type=click.IntRange(min=1),
        metavar="SECONDS",
        default=DEFAULT_TIMEOUT,
        help=f"Give up on a page that takes longer.  [default: {DEFAULT_TIMEOUT}]",
    )
    @partial(read_options, parts=parts)
    @wraps(command)
    def with_batch(
        jobs: int | None, scheduler: str | None, timeout: int, read: ReadOptions, **others: Any
    ) -> Any:
        if scheduler is not None:
            refuse_option("timeout", "a cluster's workers cannot be timed out")
        batch = BatchOptions(
            jobs=jobs, scheduler=scheduler, timeout=timeout, read=read, isolate=True
        )
        return command(batch=batch, **others)

    return with_batch


def refuse_option(name: str, why: str) -> None:
    """Refuse an option that was given where it could only be ignored."""
    if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
        raise click.UsageError(f"--{name.replace('_', '-')} has no effect here: {why}")


# Supplies `labels: str | None` and `writer_pattern: str | None`, as `label_scans` takes them.
label_options = _together(
    click.option(
        "--labels",
        type=FILE,
        metavar="CSV",
        help="Take the writers from a table with the columns file, writer and optionally page.",
    ),
    click.option(
        "--writer-pattern",
        metavar="REGEX",
        help="Take each writer from the file's name: the pattern's first group, or all it matches.",
    ),
)

# These supply `form`, `output` and `report`, each `str | None`; `open_rows` takes the first two.
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS),
    help="How to write the results.  [default: table]",
)
output_option = click.option(
    "--output",
    "-o",
    type=FILE,
    help="Write the results here, whole or not at all. A .csv or .jsonl name sets the format.",
)
report_option = click.option("--report", type=FILE, help="Also write a self-contained HTML report.")


# Supplies `path: str`.
gallery_option = click.option(
    "--gallery", "-g", "path", type=FILE, required=True, help="The gallery's file."
)


def optional_gallery(help_: str) -> Callable[[_Function], _Function]:
    """Supplies `path`, `method` and `options`, as `gallery_and_method` takes them."""
    return _together(
        click.option("--gallery", "-g", "path", type=FILE, help=help_),
        click.option("--method", type=METHOD, help=f"[default: {DEFAULT_METHOD}]"),
        method_options,
    )


def top_option(help_: str) -> Callable[[_Function], _Function]:
    """Supplies `top: int | None`."""
    return click.option("--top", type=click.IntRange(min=1), metavar="N", help=help_)


# Supplies `per: Literal["page", "document"]`.
per_option = click.option(
    "--per",
    type=click.Choice(["page", "document"]),
    default="page",
    show_default=True,
    help="Answer for each page, or pool the pages of each file.",
)


def _check_rate(ctx: click.Context, parameter: click.Parameter, rate: float) -> float:
    try:
        return check_false_accept_rate(rate)
    except ValueError:
        raise click.BadParameter("must be between 0 and 1, such as 0.01 for 1%") from None


# Supplies `false_accept_rate: float`.
rate_option = click.option(
    "--false-accept-rate",
    type=float,
    callback=_check_rate,
    metavar="RATE",
    default=DEFAULT_FALSE_ACCEPT_RATE,
    show_default=True,
    help="The share of pages by strangers that may be given an enrolled writer's name.",
)


def _parse_options(
    ctx: click.Context, parameter: click.Parameter, settings: tuple[str, ...]
) -> dict[str, Any]:
    options = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"{setting!r} is not NAME=VALUE")
        options[name.strip().replace("-", "_")] = _parse_value(text.strip())
    return options


def _parse_value(text: str) -> Any:
    if "," in text:
        return tuple(_parse_value(part.strip()) for part in text.split(","))
    for parse in (int, float, lambda word: json.loads(word.lower().replace("none", "null"))):
        try:
            return parse(text)
        except ValueError:
            continue
    return text


def method_options(command: _Function) -> _Function:
    """Supplies `options: dict[str, Any]`, with any preset among them."""

    @click.option(
        "--preset",
        metavar="NAME",
        help="Start from a named set of options: paper runs a published method as published.",
    )
    @click.option(
        "--option",
        "options",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_parse_options,
        help="Set an option of the method. May be repeated.",
    )
    @wraps(command)
    def with_options(preset: str | None, options: dict[str, Any], **others: Any) -> Any:
        return command(
            options=options if preset is None else options | {"preset": preset}, **others
        )

    return with_options


@contextmanager
def blaming_options() -> Iterator[None]:
    """Report a method that cannot be set up as a fault of --option or --preset."""
    try:
        yield
    except (TypeError, ValueError) as error:
        hint = "--preset" if "no preset" in str(error) else "--option"
        raise click.BadParameter(str(error), param_hint=hint) from None
