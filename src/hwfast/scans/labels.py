"""Says who wrote each scan."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hwfast.scans.finding import PathName, as_paths, walk


class LabelledScan(NamedTuple):
    """A file, or one page of it, and its writer. `describe_pages` takes it as a source."""

    file: str
    writer: str | None
    page: int | None = None
    """None stands for every page of the file."""


def label_scans(
    paths: PathName | Iterable[PathName],
    labels: PathName | None = None,
    writer_pattern: str | None = None,
) -> list[LabelledScan]:
    """Find the scans under `paths` and give each its writer, or None."""
    found = []
    for path in as_paths(paths):
        for file in walk(path):
            parts = Path(os.path.relpath(file, path)).parts
            found.append(LabelledScan(file, parts[0] if len(parts) > 1 else None))
    return found
