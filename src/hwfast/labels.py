"""Writers' names, and the table of labels that gives them, as people and spreadsheets save it."""

import csv
import re
import unicodedata
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from hwfast.errors import LabelError

_COLUMNS = ("file", "writer", "page", "crop")
_MOST_FAULTS_SHOWN = 20
_ONE_EDGE = re.compile(r"[(\[]?[\d.,]+\s?%?[)\]]?")
# A comma is decimal only in a fraction or a percentage. In "2,480" it may mark thousands.
_DECIMAL_COMMA = re.compile(r"0?,\d+|1,00?|\d+,\d+%")


def normal_name(name: str) -> str:
    """One spelling for names that look alike, whatever their spaces or the encoding of "ü"."""
    return " ".join(unicodedata.normalize("NFC", name).split())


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
        named = dict(zip(header, cells, strict=False))
        file, writer, page, crop = (named.get(column, "") for column in _COLUMNS)
        if not (file or writer) or (file.casefold(), writer.casefold()) == _COLUMNS[:2]:
            return
        page_number, faults = _page_number(page), self.faults
        if any(cells[len(header) :]):
            what = "a name or a crop" if "crop" in header else "a name"
            faults[number] = f"more cells than the header has; put quotes round {what} with a comma"
        elif "\n" in file + writer:
            faults[number] = "a name runs over several lines; is a quotation mark left open?"
        elif not file:
            faults[number] = f"no file is given for the writer {writer}"
        elif page and not page_number:
            faults[number] = f"the page {page!r} is not a number from 1"
        else:
            name = normal_name(writer) or None
            self.rows.append(Row(number, file, name, page_number, _crop_text(crop) or None))


def _read_records(text: str, table: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, wherever it stands, and the numbered rows below it."""
    for delimiter in ",;\t|":
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
        records = enumerate(([cell.strip() for cell in cells] for cells in reader), 1)
        try:
            for _, cells in records:
                header = [cell.casefold() for cell in cells]
                if twice := [column for column in _COLUMNS if header.count(column) > 1]:
                    raise LabelError(f"{table}: two columns are named {twice[0]}")
                if "file" in header and "writer" in header:
                    return header, list(records)
        except csv.Error as error:
            raise LabelError(f"{table}, line {reader.line_num}: {error}") from None
    raise LabelError(f"{table}: no header row names the columns file and writer")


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
