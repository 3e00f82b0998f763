"""Results as a table, CSV or JSON lines, written as they come."""

import csv
import io
import json
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from hwfast.cli.terminal import say
from hwfast.output import whole_file
from hwfast.text import csv_cell, printable

Row: TypeAlias = Mapping[str, Any]

_FORMAT_OF_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
_DIGITS = 4
_PROSE_WIDTH = 80
_ROWS_TO_SET_WIDTHS = 200
_SECONDS_TO_SET_WIDTHS = 1.0


def choose_format(form: str | None, output: str | None) -> str:
    return form or _FORMAT_OF_SUFFIX.get(Path(output or "").suffix.lower(), "table")


class Rows:
    """JSON lines hold a row whole. The other formats show `columns`, empty where it has none."""

    def __init__(self, columns: Sequence[str], file: TextIO | None) -> None:
        self._columns = columns
        self._file = file
        self._notes: dict[str, None] = {}
        self.on_screen = self._stream.isatty()

    @property
    def _stream(self) -> TextIO:
        # Looked up each time, because a progress bar stands in for standard output while it runs.
        return self._file or sys.stdout

    def write(self, row: Row) -> None:
        self._stream.write(json.dumps(row, allow_nan=False) + "\n")

    def note(self, sentence: str) -> None:
        """Say something once: below a table, and otherwise on standard error."""
        self._notes[sentence] = None

    def cite(self, sentence: str | None) -> str | None:
        """The cell for a sentence that many rows may share."""
        return sentence

    def finish(self) -> None:
        self._stream.flush()
        for sentence in self._notes:
            say(sentence)


class _Csv(Rows):
    def __init__(self, columns: Sequence[str], file: TextIO | None) -> None:
        super().__init__(columns, file)
        self._started = False

    def write(self, row: Row) -> None:
        self._start()
        self._write_cells(self._cell(row.get(column)) for column in self._columns)

    def finish(self) -> None:
        self._start()
        super().finish()

    def _start(self) -> None:
        if not self._started:
            self._started = True
            self._write_cells(self._columns)

    def _cell(self, value: Any) -> Any:
        if isinstance(value, str):
            return csv_cell(printable(value) if self.on_screen else value)
        return value

    def _write_cells(self, cells: Iterable[Any]) -> None:
        line = io.StringIO()
        csv.writer(line).writerow(cells)  # with its own line ending, so that it quotes \r too
        self._stream.write(line.getvalue().removesuffix("\r\n") + "\n")


class _Table(Rows):
    """Holds back the first rows to choose the widths; a wider cell later widens its column."""

    def __init__(self, columns: Sequence[str], file: TextIO | None) -> None:
        super().__init__(columns, file)
        self._held = [list(columns)]
        self._widths = [len(column) for column in columns]
        self._numeric = [False] * len(columns)
        self._count = 0
        self._footnotes: dict[str, str] = {}
        self._opened = time.monotonic()

    def write(self, row: Row) -> None:
        values = [row.get(column) for column in self._columns]
        cells = [_table_cell(value) for value in values]
        for column, (value, cell) in enumerate(zip(values, cells, strict=True)):
            self._widths[column] = max(self._widths[column], _width(cell))
            self._numeric[column] |= isinstance(value, int | float)
        self._held.append(cells)
        self._count += 1
        awaited = self.on_screen and time.monotonic() > self._opened + _SECONDS_TO_SET_WIDTHS
        if awaited or self._count >= _ROWS_TO_SET_WIDTHS:
            self._release()

    def cite(self, sentence: str | None) -> str | None:
        return sentence and self._footnotes.setdefault(sentence, f"[{len(self._footnotes) + 1}]")

    def finish(self) -> None:
        if self._count:
            self._release()
        if self._footnotes:
            self._stream.write("\n")
        for sentence, mark in self._footnotes.items():
            text, indent = printable(f"{mark} {sentence}"), " " * (len(mark) + 1)
            self._stream.write(f"{textwrap.fill(text, _PROSE_WIDTH, subsequent_indent=indent)}\n")
        for sentence in self._notes:
            self._stream.write(f"\n{textwrap.fill(printable(sentence), _PROSE_WIDTH)}\n")
        self._stream.flush()

    def _release(self) -> None:
        self._stream.write("".join(map(self._line, self._held)))
        self._held.clear()

    def _line(self, cells: list[str]) -> str:
        padded = []
        for cell, width, numeric in zip(cells, self._widths, self._numeric, strict=True):
            padding = " " * (width - _width(cell))
            padded.append(padding + cell if numeric else cell + padding)
        return "  ".join(padded).rstrip() + "\n"


def _table_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.{_DIGITS}f}"
    return "" if value is None else printable(str(value))


def _width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


@contextmanager
def open_rows(
    columns: Sequence[str], form: str | None, output: str | None = None, inputs: Iterable[str] = ()
) -> Iterator[Rows]:
    """Write rows to standard output, or to `output`, which must be none of `inputs`."""
    kind = {"table": _Table, "csv": _Csv, "jsonl": Rows}[choose_format(form, output)]
    with ExitStack() as stack:
        file = None
        if output is not None:
            binary = stack.enter_context(whole_file(output, inputs))
            file = io.TextIOWrapper(binary, "utf-8", "backslashreplace", newline="")
            stack.callback(file.detach)
        elif isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        rows = kind(columns, file)
        yield rows
        rows.finish()
