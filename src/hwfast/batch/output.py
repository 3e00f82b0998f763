"""Output files that appear whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from hwfast.errors import HwfastError
from hwfast.scans.finding import PathName


def check_output(path: PathName, inputs: Iterable[PathName] = ()) -> None:
    if Path(path).exists() and any(Path(path).samefile(other) for other in inputs):
        raise HwfastError(f"{os.fspath(path)}: is an input")


@contextmanager
def whole_file(path: PathName, inputs: Iterable[PathName] = ()) -> Iterator[BinaryIO]:
    check_output(path, inputs)
    partial = Path(f"{os.fspath(path)}.partial")
    with partial.open("wb") as file:
        yield file
    partial.replace(path)


def csv_cell(text: str) -> str:
    """Keep a spreadsheet from reading a name as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
