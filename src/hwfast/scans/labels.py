"""Says who wrote each scan: from folder names, file names or a table."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from hwfast.errors import LabelError
from hwfast.labels import normal_name
from hwfast.scans.finding import PathName, as_paths, walk
from hwfast.scans.options import Crop


class LabelledScan(NamedTuple):
    """A file, or one page of it, and its writer. `describe_pages` takes it as a source."""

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
) -> list[LabelledScan]:
    """Find the scans under `paths` and give each its writer, or None.

    The writer is the scan's folder just below the path given, unless `labels` names a CSV file or
    `writer_pattern` is a regular expression for the file name. Raises LabelError if either is at
    fault.
    """
    paths = as_paths(paths)
    if labels is not None and writer_pattern is not None:
        raise LabelError("give either a table of labels or a writer pattern, not both")
    if labels is not None:
        from hwfast.scans.label_table import label_from_table

        return label_from_table(paths, os.fspath(labels))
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
