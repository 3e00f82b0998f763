"""Reads a CSV file of writers, as spreadsheets save it, and matches its rows with scans."""

import csv
import os
from collections import defaultdict
from io import StringIO
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from hwfast.errors import LabelError
from hwfast.labels import normal_name
from hwfast.scans.finding import find_scans
from hwfast.scans.labels import LabelledScan

_COLUMNS = ("file", "writer", "page")
_MOST_FAULTS_SHOWN = 20


class _Row(NamedTuple):
    number: int
    file: str
    writer: str | None
    page: int | None


def label_from_table(paths: list[str], table: str) -> list[LabelledScan]:
    """Label the scans under `paths`, or with no paths those that the table lists."""
    faults: dict[int, str] = {}
    rows = _read_rows(table, faults)
    files = find_scans(paths)
    folders = [Path(table).parent, *filter(Path.is_dir, map(Path, paths))]
    rows_of: dict[str, list[_Row]] = defaultdict(list)
    for row, file in _match(rows, files, folders, faults):
        if rival := _contradicted(row, rows_of[file]):
            faults[row.number] = f"row {rival.number} gives {row.file} another writer"
        rows_of[file].append(row)
    if faults:
        lines = [f"{table}, row {number}: {faults[number]}" for number in sorted(faults)]
        if len(lines) > _MOST_FAULTS_SHOWN:
            lines[_MOST_FAULTS_SHOWN:] = [f"and {len(lines) - _MOST_FAULTS_SHOWN} more rows"]
        raise LabelError("\n".join(lines))
    scans = []
    for file in files if paths else list(rows_of):
        writers = {row.page: row.writer for row in rows_of.get(_place(file), [])} or {None: None}
        pages = [None] if None in writers else sorted(filter(None, writers))
        scans += [LabelledScan(file, writers[page], page) for page in pages]
    if not any(scan.writer for scan in scans):
        raise LabelError(f"{table}: no row gives a writer for any of the scans")
    return scans


def _read_rows(table: str, faults: dict[int, str]) -> list[_Row]:
    try:
        header, records = _read_records(Path(table).read_text(encoding="utf-8-sig"), table)
    except UnicodeDecodeError:
        raise LabelError(f'{table}: not UTF-8 text; save it as "CSV UTF-8"') from None
    except OSError as error:
        raise LabelError(f"{table}: {error.strerror}") from None
    rows = []
    for number, cells in records:
        named = dict(zip(header, cells, strict=False))
        file, writer, page = (named.get(column, "") for column in _COLUMNS)
        if not (file or writer) or (file.casefold(), writer.casefold()) == _COLUMNS[:2]:
            continue
        page_number = _page_number(page)
        if any(cells[len(header) :]):
            faults[number] = "more cells than the header has; put quotes round a name with a comma"
        elif "\n" in file + writer:
            faults[number] = "a name runs over several lines; is a quotation mark left open?"
        elif not file:
            faults[number] = f"no file is given for the writer {writer}"
        elif page and not page_number:
            faults[number] = f"the page {page!r} is not a number from 1"
        else:
            rows.append(_Row(number, file, normal_name(writer) or None, page_number))
    return rows


def _page_number(cell: str) -> int | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and number >= 1 else None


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


def _match(
    rows: list[_Row], files: list[str], folders: list[Path], faults: dict[int, str]
) -> list[tuple[_Row, str]]:
    """Each row's file: at its path below one of the folders, or by its bare name among `files`."""
    by_name: dict[str, set[str]] = defaultdict(set)
    for file in files:
        for name in (Path(file).name, Path(file).stem):
            by_name[normal_name(name).casefold()].add(_place(file))
    at_path = {row: _at_path(row.file, folders) for row in rows}
    listed = set().union(*at_path.values())
    matches = []
    for row, exact in at_path.items():
        namesakes = by_name.get(normal_name(row.file).casefold(), set())
        fits = sorted(exact | (namesakes - listed) if exact else namesakes)
        if len(fits) == 1:
            matches.append((row, fits[0]))
        elif fits:
            faults[row.number] = f"{row.file} fits both {fits[0]} and {fits[1]}; give its folder"
        else:
            faults[row.number] = f"there is no file {row.file}"
    return matches


def _at_path(name: str, folders: list[Path]) -> set[str]:
    slashed = name.replace("\\", "/")
    for spelling in (name, normalize("NFC", slashed), normalize("NFD", slashed)):
        paths = filter(os.path.isfile, (folder / spelling for folder in folders))
        if found := set(map(_place, paths)):
            return found
    return set()


def _place(file: str | Path) -> str:
    """The file's absolute path. A link to a file keeps its own name, and so its own label."""
    folder, name = os.path.split(file)
    return f"{os.path.realpath(folder)}{os.sep}{name}"


def _contradicted(row: _Row, earlier: list[_Row]) -> _Row | None:
    for other in earlier:
        if other.writer != row.writer and (row.page == other.page or not (row.page and other.page)):
            return other
    return None
