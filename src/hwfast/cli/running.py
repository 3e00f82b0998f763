"""The course of every command that answers page by page: rows, resumption, report and status."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import click

from hwfast.batch import BatchOptions, Journal
from hwfast.cli.options import blaming_options
from hwfast.cli.rows import Row, Rows, choose_format, open_rows
from hwfast.cli.tally import Tally
from hwfast.cli.terminal import progress, say
from hwfast.gallery import Gallery
from hwfast.methods import DEFAULT_METHOD, Method, make_method
from hwfast.output import check_output
from hwfast.results import Candidate, Failed, PageResult
from hwfast.text import counted, spans

_Result = TypeVar("_Result", bound=PageResult)


@dataclass
class Run:
    """The options that those commands share."""

    batch: BatchOptions
    form: str | None
    output: str | None
    report: str | None = None

    @property
    def format(self) -> str:
        return choose_format(self.form, self.output)

    @contextmanager
    def resumable(self, inputs: Sequence[str]) -> Iterator[BatchOptions]:
        """Refuse bad places before the work, and keep a journal until the output is in place."""
        batch = BatchOptions(digests=self.report is not None) | self.batch
        if self.report is not None:
            if self.output and os.path.realpath(self.output) == os.path.realpath(self.report):
                raise click.UsageError("--output and --report name the same file")
            check_output(self.report, inputs)
        if self.output is None:
            yield batch
            return
        check_output(self.output, inputs)
        with Journal(self.output) as journal:
            yield batch | BatchOptions(journal=journal)
        if journal.resumed:
            say(f"Took {counted(journal.resumed, 'page')} from an interrupted run.")

    def write_report(self, results: Sequence[Any], gallery: Gallery | None, settings: Row) -> None:
        if self.report is not None:
            from hwfast.report import write_report

            read = self.batch.get("read")
            write_report(self.report, results, gallery=gallery, read=read, settings=settings)

    def answer_pages(
        self,
        action: str,
        files: Sequence[str],
        ask: Callable[[BatchOptions], Iterable[_Result | Failed]],
        columns: Sequence[str],
        write: Callable[[Rows, _Result], None],
        gallery: Gallery | None,
        other_inputs: Sequence[str] = (),
        settings: Row | None = None,
        after_turn: Sequence[str] = (),
        summary: Callable[[Tally], str] | None = None,
    ) -> NoReturn:
        """Write the results of `ask` as they come. A table shows failures in its last column.

        CSV ends with `turn`, the columns `after_turn`, and `error`. `summary` has the last word.
        """
        inputs = [*files, *other_inputs, *([os.fspath(gallery.path)] if gallery else [])]
        columns = [
            "file",
            "page",
            *columns,
            *["turn", *after_turn, "error"] * (self.format == "csv"),
        ]
        error_column = columns[-1] if self.format == "table" else "error"
        kept = []
        with ExitStack() as stack:
            batch = stack.enter_context(self.resumable(inputs))
            rows = stack.enter_context(open_rows(columns, self.form, self.output))
            tally = Tally(name_failures=not rows.on_screen)
            batch["progress"] = stack.enter_context(progress(action, len(files)))
            for result in ask(batch):
                tally.count(result)
                if isinstance(result, Failed):
                    rows.write(place(result) | {error_column: result.error.cause})
                else:
                    write(rows, result)
                    if self.format == "table":
                        note_turn(rows, result)
                if self.report is not None:
                    kept.append(result)
            if summary is not None:
                rows.note(summary(tally))
        self.write_report(kept, gallery, settings or {})
        tally.exit(is_told=summary is not None)


@contextmanager
def gallery_and_method(
    path: str | None, method: str | None, options: dict[str, Any]
) -> Iterator[tuple[Gallery | None, Method]]:
    """For a command that works with or without a gallery."""
    with ExitStack() as stack:
        with blaming_options():
            gallery = None
            if path is not None:
                gallery = stack.enter_context(Gallery(path, method, create=False, options=options))
            chosen = gallery.method if gallery else make_method(method or DEFAULT_METHOD, options)
        yield gallery, chosen


def place(result: PageResult | Failed) -> dict[str, Any]:
    turn = {} if isinstance(result, Failed) else {"turn": result.turn}
    return {"file": result.file, "page": result.page} | turn


def page_lists(form: str, result: PageResult, names: Iterable[str]) -> dict[str, Any]:
    """The fields of an answer for a document that list its pages."""
    lists = {name: getattr(result, name) for name in names}
    return lists if form == "jsonl" else {name: spans(pages) for name, pages in lists.items()}


def note_turn(rows: Rows, result: PageResult) -> None:
    """A table has no column for what is so seldom there."""
    if result.turn:
        page = f", page {result.page}," if result.page > 1 else ""
        rows.note(f"{result.file}{page} was turned {result.turn} degrees clockwise to be read.")


def candidate_records(candidates: Iterable[Candidate]) -> list[Row]:
    return [{"writer": one.writer, "score": one.score} for one in candidates]


def candidate_text(candidates: Iterable[Candidate]) -> str:
    return ", ".join(f"{one.writer} ({one.score:.3f})" for one in candidates)
