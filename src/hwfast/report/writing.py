"""Fills the templates and writes the file."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

import jinja2

from hwfast import __version__
from hwfast.errors import BlankPageError
from hwfast.evaluation.results import Evaluation
from hwfast.explanation.explaining import Explainer, method_of
from hwfast.explanation.rereading import Samples
from hwfast.gallery import Gallery
from hwfast.methods.base import Method
from hwfast.output import whole_file
from hwfast.report import findings
from hwfast.report.charts import range_chart
from hwfast.report.contents import Contents
from hwfast.report.evaluations import of_evaluations
from hwfast.report.exhibits import Exhibits, data_url
from hwfast.report.sheets import choose_sheets, make_sheet
from hwfast.results import ClaimCheck, Failed, GroupedPage, Identification, Verification
from hwfast.scans import ReadOptions
from hwfast.text import counted, printable

DEFAULT_SHEETS = 40

_UNITS = {
    "degrees": "{:z.0f}\u00b0",
    "mm": "{:.2f} mm",
    "pixels": "{:.1f} px",
    "bodies": "{:.2f}\u00d7",
}
_FROM_A_GALLERY: dict[type, Callable[[Any, Gallery], Contents]] = {
    Identification: findings.of_identifications,
    ClaimCheck: findings.of_claims,
}


def write_report(
    file: str | os.PathLike[str],
    results: Any,
    *,
    gallery: Gallery | None = None,
    read: ReadOptions | None = None,
    settings: Mapping[str, object] | None = None,
    sheets: int | None = DEFAULT_SHEETS,
) -> None:
    """Write an HTML report, whole or not at all, that only its owner can read.

    `results` is what `Gallery.identify`, `verify`, `check_claims` or `cluster` returned, or one or
    more evaluations. `gallery` and `read` are those that gave the results, and `settings` is
    anything else to record. Every page is listed, and at most `sheets` of them (None: all) get a
    sheet with pictures, for which they are read again from their files.
    """
    if sheets is not None and sheets < 0:
        raise ValueError(f"sheets must be 0 or more, or None, not {sheets}")
    results = list(results) if isinstance(results, Iterable) else [results]
    failures = [result for result in results if isinstance(result, Failed)]
    contents = _contents([result for result in results if not isinstance(result, Failed)], gallery)
    if results and isinstance(results[0], Evaluation):
        # In retrieval each method has its own failures.
        each = (page for evaluation in results for page in evaluation.failed)
        failures = list({(*page[:3], page.error.cause): page for page in each}.values())
    read = read or ReadOptions()
    exhibits = Exhibits(samples := Samples(gallery, read))
    method = (settings or {}).get("method") or (method_of(results[0]) if results else None)
    pages = [result for result in results if isinstance(result, GroupedPage)]
    explainer = Explainer(gallery, samples, method if isinstance(method, Method) else None, pages)
    chosen = choose_sheets(contents.findings, sheets)

    text = (
        _templates()
        .get_template(f"{contents.template}.html")
        .generate(
            contents=contents,
            outcomes=Counter((finding.outcome, finding.tone) for finding in contents.findings),
            failures=[(one, isinstance(one.error, BlankPageError)) for one in failures],
            sheet_numbers={index: number for number, index in enumerate(chosen, 1)},
            sheets=(make_sheet(contents.findings[index], exhibits, explainer) for index in chosen),
            sheets_left_out=len(choose_sheets(contents.findings, None)) - len(chosen),
            samples=samples,
            hashed_late=any(
                not finding.page.digest and finding.page.file for finding in contents.findings
            ),
            settings=_record(gallery, read, settings or {}),
            version=__version__,
            written=datetime.now(UTC),
        )
    )
    with whole_file(file, private=True) as output:
        output.writelines(piece.encode() for piece in text)


def _contents(answers: list[Any], gallery: Gallery | None) -> Contents:
    def all_are(kind: type) -> bool:
        return all(isinstance(answer, kind) for answer in answers)

    if not answers:
        return Contents(template="report", findings=[])
    if all_are(Evaluation):
        return of_evaluations(answers)
    if all_are(GroupedPage):
        return findings.of_groups(answers, gallery)
    if all_are(Verification):
        return findings.of_verifications(answers, gallery)
    for kind, word in _FROM_A_GALLERY.items():
        if all_are(kind):
            if gallery is None:
                raise ValueError("a report on these results needs the gallery that gave them")
            return word(answers, gallery)
    kinds = ", ".join(sorted({type(answer).__name__ for answer in answers}))
    raise TypeError(
        f"results must all come from one of identify, verify, check_claims, cluster or evaluate, "
        f"not be {kinds}"
    )


def _record(
    gallery: Gallery | None, read: ReadOptions, settings: Mapping[str, object]
) -> dict[str, object]:
    record: dict[str, object] = {}
    if gallery is not None:
        writers = gallery.writers()
        pages = counted(sum(writers.values()), "page")
        record["gallery"] = (
            f"{os.fspath(gallery.path)}: {pages} by {counted(len(writers), 'writer')}"
        )
        record["method"] = gallery.method
    record["crop"] = ",".join(f"{edge:g}" for edge in read.crop) if read.crop else "whole page"
    record["pages"] = str(read.pages or "all")
    if read.regions is not None:
        record["regions"] = read.regions
    return record | dict(settings)


def _setting(value: object) -> object:
    if not isinstance(value, Method):
        return value
    options = ", ".join(f"{name}={option}" for name, option in asdict(value).items())
    return f"{value.name}, version {value.version} ({options})"


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("hwfast.report"),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        counted=counted, setting=_setting, data_url=data_url, name=lambda p: PurePath(p).name
    )
    templates.filters.update(signed=_signed, in_unit=_in_unit, range_chart=range_chart)
    return templates


def _signed(value: float, digits: int = 3) -> str:
    return f"{value:+z.{digits}f}".replace("-", "\u2212")


def _in_unit(value: float, unit: str) -> str:
    return _UNITS[unit].format(value).replace("-", "\u2212")


def _as_text(value: object) -> object:
    """Spells out what escaping leaves: undecodable bytes, and codes that reorder or hide text."""
    return value if hasattr(value, "__html__") else printable(str(value))
