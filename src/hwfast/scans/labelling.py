"""Says who wrote each scan: from folder names, file names or a table."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from hwfast.errors import LabelError
from hwfast.labels import LabelTable, Row, normal_name
from hwfast.scans.content import PathName
from hwfast.scans.finding import as_paths, find_scans, walk
from hwfast.scans.options import Crop

_CROP_HINT = 'write it like "0.2,0,1,1" or "0,2 0 1 1", in a column formatted as text'


class LabelledScan(NamedTuple):
    """A file, or a page or region of it, and its writer. `describe_pages` takes it as a source."""

    file: str
    writer: str | None
    page: int | None = None
    """None stands for every page of the file."""
    crop: Crop | None = None
    """The part of the page that this writer wrote, in place of the job's crop."""


def label_scans(
    paths: PathName | Iterable[PathName],
    labels: PathName | None = None,
    writer_pattern: str | None = None,
    *,
    enrolled: Iterable[str | None] = (),
) -> list[LabelledScan]:
    """Find the scans under `paths` and give each its writer, or None.

    The writer is the scan's folder just below the path given, unless `labels` names a CSV file or
    `writer_pattern` is a regular expression for the file name. Raises LabelError if either is at
    fault. A table may name the `enrolled` paths of a gallery's pages even if the files are gone.
    """
    paths = as_paths(paths)
    if labels is not None and writer_pattern is not None:
        raise LabelError("give either a table of labels or a writer pattern, not both")
    if labels is not None:
        return _label_from_table(paths, LabelTable(os.fspath(labels)), set(enrolled))
    found = [(path, file) for path in paths for file in walk(path)]
    if writer_pattern is not None:
        return _label_by_pattern([file for _, file in found], writer_pattern)
    return [LabelledScan(file, _folder_below(path, file)) for path, file in found]


def _folder_below(path: str, file: str) -> str | None:
    folder, separator, _ = file.removeprefix(path).lstrip(os.sep).partition(os.sep)
    return (normal_name(folder) or None) if separator else None


def _label_by_pattern(files: list[str], writer_pattern: str) -> list[LabelledScan]:
    try:
        pattern = re.compile(writer_pattern)
    except re.error as error:
        raise LabelError(f"the writer pattern is no regular expression: {error}") from None
    group = pattern.groupindex.get("writer", min(pattern.groups, 1))
    scans = []
    for file in files:
        match = pattern.search(normal_name(file.rpartition(os.sep)[2]))
        scans.append(LabelledScan(file, (match[group] or "").strip() or None if match else None))
    if scans and not any(scan.writer for scan in scans):
        raise LabelError(f"the writer pattern finds no writer in any name, such as {files[0]}")
    return scans


def _label_from_table(
    paths: list[str], table: LabelTable, enrolled: set[str | None]
) -> list[LabelledScan]:
    """Label the scans under `paths`, or with no paths those that the table lists."""
    files = find_scans(paths)
    folders = [Path(table.path).parent, *filter(Path.is_dir, map(Path, paths))]
    # By file: each different label, and the first row that gives it.
    labels_of: dict[str, dict[LabelledScan, int]] = defaultdict(dict)
    for row, file in _match(table.rows, files, folders, enrolled, table.faults):
        try:
            crop = None if row.crop is None else Crop.parse(row.crop)
        except ValueError as error:
            table.faults[row.number] = f"the {error}; {_CROP_HINT}"
            continue
        label = LabelledScan(file, row.writer, row.page, crop)
        for other, number in labels_of[file].items():
            if conflict := _conflict(label, other):
                table.faults.setdefault(row.number, f"row {number} gives {row.file} {conflict}")
        labels_of[file].setdefault(label, row.number)
    table.raise_faults()
    passed_over = {file for _, file in _match(table.passed_over, files, folders, enrolled, {})}
    scans = []
    for file in _with_the_gone(files, paths, labels_of) if paths else list(labels_of):
        place = _place(file)
        if place in passed_over and place not in labels_of:
            continue
        labels = labels_of.get(place) or {LabelledScan(file, None): 0}
        # A row for every page takes in those that say the same of one.
        kept = [one for one in labels if not one.page or one._replace(page=None) not in labels]
        scans += [one._replace(file=file) for one in sorted(kept, key=lambda one: one.page or 0)]
    if not any(scan.writer for scan in scans):
        raise LabelError(f"{table.path}: no row gives a writer for any of the scans")
    return scans


def _with_the_gone(files: list[str], paths: list[str], listed: Iterable[str]) -> list[str]:
    """Add the listed files that were below the paths, in place of folders that have gone."""
    gone = [file for file in listed if not os.path.isfile(file)]  # noqa: PTH113
    if not gone:
        return files
    given = {place(path): path for path in paths for place in (_place, os.path.realpath)}
    found = []
    replaced: set[str] = set()
    for file in gone:
        if file not in given and (above := given.keys() & set(map(str, Path(file).parents))):
            found.append(file)
            replaced.update(given[place] for place in above)
    return [file for file in files if file not in replaced] + found


def _conflict(label: LabelledScan, other: LabelledScan) -> str | None:
    """What the other label of the same file says that cannot hold as well."""
    if label.page and other.page and label.page != other.page:
        return None
    if (label.crop is None) != (other.crop is None):
        return f"{'a' if other.crop else 'no'} crop; give one in all the rows of a page, or in none"
    return "another writer" if label.crop == other.crop and label.writer != other.writer else None


def _match(
    rows: list[Row],
    files: list[str],
    folders: list[Path],
    enrolled: set[str | None],
    faults: dict[int, str],
) -> list[tuple[Row, str]]:
    """Each row's file: at its path below one of the folders, or by its bare name among `files`.

    A path may also start where the table was made: here, or anywhere above one of `files`.
    """
    by_name: dict[str, set[str]] = defaultdict(set)
    for file in files:
        for name in (Path(file).name, Path(file).stem):
            by_name[normal_name(name).casefold()].add(_place(file))
    at_path = {row: _at_path(row.file, folders, enrolled) for row in rows}
    listed = set().union(*at_path.values())
    matches = []
    for row, exact in at_path.items():
        namesakes = by_name.get(normal_name(row.file).casefold(), set())
        fits = sorted(exact | (namesakes - listed) if exact else namesakes)
        fits = fits or sorted(
            _at_path(row.file, [Path()], enrolled) or _ending_in(row.file, by_name)
        )
        if len(fits) == 1:
            matches.append((row, fits[0]))
        elif fits:
            faults[row.number] = f"{row.file} fits both {fits[0]} and {fits[1]}; give its folder"
        else:
            faults[row.number] = f"there is no file {row.file}"
    return matches


def _ending_in(name: str, by_name: dict[str, set[str]]) -> set[str]:
    parts = tuple(dropwhile("..".__eq__, Path(name.replace("\\", "/")).parts))
    namesakes = by_name.get(normal_name(parts[-1]).casefold(), ()) if parts else ()
    return {file for file in namesakes if Path(file).parts[-len(parts) :] == parts}


def _at_path(name: str, folders: list[Path], enrolled: set[str | None]) -> set[str]:
    slashed = name.replace("\\", "/")
    for spelling in (name, normalize("NFC", slashed), normalize("NFD", slashed)):
        paths = (folder / spelling for folder in folders)
        there = (p for p in paths if os.path.isfile(p) or (enrolled and _place(p) in enrolled))  # noqa: PTH113
        if found := set(map(_place, there)):
            return found
    return set()


def _place(file: str | Path) -> str:
    """The file's absolute path. A link to a file keeps its own name, and so its own label."""
    folder, name = os.path.split(file)
    return f"{os.path.realpath(folder)}{os.sep}{name}"
