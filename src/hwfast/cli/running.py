"""The course of every command that answers page by page: rows, resumption, report and status."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import click

from hwfast.batch import Failed, Journal, check_output
from hwfast.cli.rows import Row, Rows, choose_format, open_rows
from hwfast.cli.tally import Tally
from hwfast.cli.terminal import progress, say
from hwfast.gallery import Candidate, Gallery, PageResult
from hwfast.scans import ReadOptions
from hwfast.text import counted

_Result = TypeVar("_Result", bound=PageResult)


@dataclass
class Run:
    """The options that those commands share."""

    jobs: int | None
    scheduler: str | None
    read: ReadOptions
    form: str | None
    output: str | None
    report: str | None = None

    @property
    def format(self) -> str:
        return choose_format(self.form, self.output)

    def batch(self) -> dict[str, Any]:
        digests = self.report is not None
        return {
            "jobs": self.jobs,
            "scheduler": self.scheduler,
            "read": self.read,
            "digests": digests,
        }

    def check_report(self, inputs: Iterable[str]) -> None:
        """Refuse a bad place for the report before the work, not after it."""
        if self.report is None:
            return
        if self.output and os.path.realpath(self.output) == os.path.realpath(self.report):
            raise click.UsageError("--output and --report name the same file")
        check_output(self.report, inputs)

    def write_report(self, results: Sequence[Any], gallery: Gallery | None, settings: Row) -> None:
        if self.report is not None:
            from hwfast.report import write_report

            write_report(self.report, results, gallery=gallery, read=self.read, settings=settings)

    def answer_pages(
        self,
        action: str,
        files: Sequence[str],
        ask: Callable[[dict[str, Any]], Iterable[_Result | Failed]],
        columns: Sequence[str],
        write: Callable[[Rows, _Result], None],
        gallery: Gallery | None,
        other_inputs: Sequence[str] = (),
        settings: Row | None = None,
    ) -> NoReturn:
        """Write the results of `ask` as they come. A table shows failures in its last column."""
        inputs = [*files, *other_inputs, *([os.fspath(gallery.path)] if gallery else [])]
        self.check_report(inputs)
        columns = ["file", "page", *columns, *["error"] * (self.format == "csv")]
        error_column = columns[-1] if self.format == "table" else "error"
        kept = []
        batch = self.batch()
        with ExitStack() as stack:
            journal = None
            if self.output is not None:
                check_output(self.output, inputs)
                # Entered first, so that it outlasts the renaming of the output into place.
                journal = batch["journal"] = stack.enter_context(Journal(self.output))
            rows = stack.enter_context(open_rows(columns, self.form, self.output))
            tally = Tally(name_failures=not rows.on_screen)
            batch["progress"] = stack.enter_context(progress(action, len(files)))
            for result in ask(batch):
                tally.count(result)
                if isinstance(result, Failed):
                    rows.write(place(result) | {error_column: result.error.cause})
                else:
                    write(rows, result)
                if self.report is not None:
                    kept.append(result)
        if journal is not None and journal.resumed:
            say(f"Took {counted(journal.resumed, 'page')} from an interrupted run.")
        self.write_report(kept, gallery, settings or {})
        tally.exit()


def place(result: PageResult | Failed) -> dict[str, Any]:
    return {"file": result.file, "page": result.page}


def candidate_records(candidates: Iterable[Candidate]) -> list[Row]:
    return [{"writer": one.writer, "score": one.score} for one in candidates]


def candidate_text(candidates: Iterable[Candidate]) -> str:
    return ", ".join(f"{one.writer} ({one.score:.3f})" for one in candidates)
