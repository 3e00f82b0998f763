"""Writers' names, and the table of labels that gives them, as people and spreadsheets save it."""

import csv
import json
import re
import unicodedata
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from hwfast.errors import LabelError
from hwfast.text import from_csv_cell

AS_FOUND = "as_found"
"""The column of `cluster`'s table by which an edit of a row's group or writer is known."""

_COLUMNS = ("file", "writer", "page", "crop")
_OF_A_GROUPING = {AS_FOUND, "next_group"}
_SPARE_NAME = re.compile(r"group-\d+")
_MOST_FAULTS_SHOWN = 20
_ONE_EDGE = re.compile(r"[(\[]?[\d.,]+\s?%?[)\]]?")
# A comma is decimal only in a fraction or a percentage. In "2,480" it may mark thousands.
_DECIMAL_COMMA = re.compile(r"0?,\d+|1,00?|\d+,\d+%")


def normal_name(name: str) -> str:
    """One spelling for names that look alike, whatever their spaces or the encoding of "ü"."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def as_found(group: str, writer: str | None) -> str:
    """The cell of the column `AS_FOUND`. In brackets, no spreadsheet takes a name for a number."""
    return json.dumps([group, writer or ""], ensure_ascii=False)


class Row(NamedTuple):
    number: int
    file: str
    writer: str | None
    page: int | None
    crop: str | None
    """With commas between its edges, as `--crop` spells it, but not yet checked."""


class LabelTable:
    """The rows of a CSV file, and by row number the faults found so far in it."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.rows: list[Row] = []
        self.passed_over: list[Row] = []
        """The rows of blank and failed pages in `cluster`'s table, unless they were given names."""
        self.faults: dict[int, str] = {}
        try:
            header, records = _read_records(Path(path).read_text(encoding="utf-8-sig"), path)
        except UnicodeDecodeError:
            raise LabelError(f'{path}: not UTF-8 text; save it as "CSV UTF-8"') from None
        except OSError as error:
            raise LabelError(f"{path}: {error.strerror}") from None
        for number, cells in records:
            self._add(number, header, _with_crop_joined(cells, header))

    def raise_faults(self) -> None:
        lines = [f"{self.path}, row {row}: {fault}" for row, fault in sorted(self.faults.items())]
        if len(lines) > _MOST_FAULTS_SHOWN:
            lines[_MOST_FAULTS_SHOWN:] = [f"and {len(lines) - _MOST_FAULTS_SHOWN} more rows"]
        if lines:
            raise LabelError("\n".join(lines))

    def _add(self, number: int, header: list[str], cells: list[str]) -> None:
        named = dict(zip(header, map(from_csv_cell, cells), strict=False))
        file, writer, page, crop = (named.get(column, "") for column in _COLUMNS)
        if file.casefold() == "file" and writer.casefold() in ("writer", ""):
            return
        page_number, faults, rows = _page_number(page), self.faults, self.rows
        if _is_grouping(header):
            try:
                writer, is_edited = _name_in_grouping(named)
            except LabelError as error:
                faults[number] = str(error)
                return
            if not file and not is_edited:  # enrolled from memory, so that no row can name it
                return
            if named.get("error") and not writer:
                rows = self.passed_over
        if not (file or writer):
            return
        if any(cells[len(header) :]):
            what = "a name or a crop" if "crop" in header else "a name"
            faults[number] = f"more cells than the header has; put quotes round {what} with a comma"
        elif "\n" in file + writer:
            faults[number] = "a name runs over several lines; is a quotation mark left open?"
        elif "\0" in file:
            faults[number] = "the file's name holds a null character"
        elif not file:
            faults[number] = f"no file is given for the writer {writer}"
        elif page and not page_number:
            faults[number] = f"the page {page!r} is not a number from 1"
        else:
            name = normal_name(writer) or None
            rows.append(Row(number, file, name, page_number, _crop_text(crop) or None))


def _read_records(text: str, table: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, wherever it stands, and the numbered rows below it."""
    for delimiter in ",;\t|":
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
        records = enumerate(([cell.strip() for cell in cells] for cells in reader), 1)
        try:
            for _, cells in records:
                header = [re.sub("[ -]", "_", cell.casefold()) for cell in cells]
                if twice := [column for column in _COLUMNS if header.count(column) > 1]:
                    raise LabelError(f"{table}: two columns are named {twice[0]}")
                if "file" in header and ("writer" in header or "group" in header):
                    return header, list(records)
        except csv.Error as error:
            raise LabelError(f"{table}, line {reader.line_num}: {error}") from None
    raise LabelError(f"{table}: no header row names the columns file and writer")


def _is_grouping(header: list[str]) -> bool:
    """Whether `cluster` made the table. Beside a writer, any other table's group is no name."""
    return "group" in header and ("writer" not in header or not _OF_A_GROUPING.isdisjoint(header))


def _name_in_grouping(cells: dict[str, str]) -> tuple[str, bool]:
    """The name in whichever of group and writer was edited, or else in writer, or else in group.

    Also whether it is known to be an edit. Raises LabelError if the two cannot be told apart.
    """
    group, writer = cells.get("group", ""), cells.get("writer", "")
    if cells.get(AS_FOUND):
        found = dict(zip(("group", "writer"), _found_names(cells[AS_FOUND]), strict=True))
        edits = {cells[c] for c, was in found.items() if not _is_same(cells.get(c, was), was)}
        if len(names := edits - {""}) > 1:
            raise LabelError(f"group was changed to {group} and writer to {writer}; keep one")
        if edits:
            return next(iter(names), ""), True
        return found["writer"] or found["group"], False
    if writer and group and not (_is_same(group, writer) or _SPARE_NAME.fullmatch(group)):
        raise LabelError(
            f"the group is {group} and the writer {writer}, and no {AS_FOUND} cell says which was"
            " changed; make them agree"
        )
    return writer or group, False


def _found_names(cell: str) -> tuple[str, str]:
    with suppress(ValueError, RecursionError):
        match json.loads(cell):
            case [str(group), str(writer)]:
                return group, writer
    raise LabelError(f"the {AS_FOUND} cell is not as `cluster` wrote it; restore it or empty it")


def _is_same(cell: str, name: str) -> bool:
    """A spreadsheet saves the name 007 as 7, and 123456789012 as 1.23457E+11: no edits."""
    from decimal import Decimal  # which every command would pay for

    with suppress(ArithmeticError):
        saved, number = Decimal(cell.replace(",", ".")), Decimal(name)
        if saved == (number.quantize(saved) if "E+" in cell else number):
            return True
    return normal_name(cell) == normal_name(name)


def _with_crop_joined(cells: list[str], header: list[str]) -> list[str]:
    """A crop typed without quotes fills four cells, and makes its row three too long."""
    if "crop" not in header:
        return cells
    at = header.index("crop")
    width = max(column for column, name in enumerate(header, 1) if name)
    if len(cells) < width + 3 or not all(map(_ONE_EDGE.fullmatch, cells[at : at + 4])):
        return cells
    return [*cells[:at], ", ".join(cells[at : at + 4]), *cells[at + 4 :]]


def _crop_text(cell: str) -> str:
    """Edges may also stand between spaces or semicolons, and then have decimal commas."""
    text = re.sub(r"\s+%", "%", cell.strip("'=\"()[] "))
    edges = re.split(r"\s*;\s*|,?\s+", text)
    if len(edges) != 4 or any("," in e and not _DECIMAL_COMMA.fullmatch(e) for e in edges):
        return text
    return ",".join(edge.replace(",", ".") for edge in edges)


def _page_number(cell: str) -> int | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and number >= 1 else None
