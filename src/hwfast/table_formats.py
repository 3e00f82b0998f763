"""Streams extracted rows into CSV, Parquet or npz, holding a few megabytes at a time."""

import csv
import io
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.errors import HwfastError, MissingExtraError
from hwfast.extraction import Extractor
from hwfast.lazy import in_blocks
from hwfast.results import Described
from hwfast.scans.finding import PathName
from hwfast.text import csv_cell

Columns: TypeAlias = dict[str, NDArray[Any]]
TableFormat: TypeAlias = Callable[[BinaryIO, Iterable[Described], Extractor], None]

_BLOCK_BYTES = 8 << 20
_BYTES_A_PAGE = 4096


def choose_format(path: PathName) -> TableFormat:
    """What writes the format that a file's suffix names. Raises HwfastError if there is none."""
    suffix = Path(path).suffix.lower()
    if suffix == ".csv":
        return _write_csv
    if suffix == ".npz":
        folder = Path(path).resolve().parent
        return lambda file, pages, extractor: _write_npz(file, pages, extractor, folder)
    if suffix != ".parquet":
        raise HwfastError(f"{path}: the name must end in .parquet, .csv or .npz")
    from importlib.util import find_spec

    if find_spec("pyarrow") is None:
        raise MissingExtraError("Parquet needs an extra: pip install 'hwfast[parquet]'")
    return _write_parquet


def _write_csv(file: BinaryIO, pages: Iterable[Described], extractor: Extractor) -> None:
    def header(width: int) -> bytes:
        numbered = (f"{extractor.measures}_{index}" for index in range(width))
        names = ["file", "page", *extractor.places, *(extractor.measure_names or numbered)]
        return f"{','.join(names)}\n".encode()

    line = b""
    for page in pages:
        rows = page.description
        numbers = np.column_stack([rows[name] for name in rows.dtype.names or ()])
        if not line:
            file.write(header(numbers.shape[1] - len(extractor.places)))
            line = b"%b" + b",%.9g" * numbers.shape[1] + b"\n"  # nine digits restore any float32
        csv.writer(start := io.StringIO()).writerow([csv_cell(_name_of(page)), page.page])
        place = start.getvalue().removesuffix("\r\n").encode()
        file.writelines(line % (place, *row) for row in numbers.tolist())
    if not line:
        file.write(header(0))


def _write_parquet(file: BinaryIO, pages: Iterable[Described], extractor: Extractor) -> None:
    with ExitStack() as stack:
        writer = None
        for columns in _blocks(pages, extractor):
            # Imported once the workers have started, because its threads rule out forking them.
            import pyarrow as pa
            import pyarrow.parquet as pq

            arrays = {"file": pa.array(columns.pop("file"), pa.string())}
            for name, column in columns.items():
                if column.ndim == 1:
                    arrays[name] = pa.array(column)
                elif extractor.measure_names:
                    arrays.update(
                        zip(extractor.measure_names, map(pa.array, column.T), strict=True)
                    )
                else:
                    arrays[name] = pa.FixedSizeListArray.from_arrays(
                        pa.array(column.ravel()), max(column.shape[1], 1)
                    )
            table = pa.table(arrays)
            writer = writer or stack.enter_context(
                pq.ParquetWriter(file, table.schema, use_dictionary=["file"])
            )
            writer.write_table(table)


def _write_npz(
    file: BinaryIO, pages: Iterable[Described], extractor: Extractor, scratch: Path
) -> None:
    """An archive's members follow one another, so each column waits in a file of its own."""
    with ExitStack() as stack:
        spools: dict[str, IO[bytes]] = {}
        rows, longest_name, blocks = 0, 1, 0
        for columns in _blocks(pages, extractor):
            columns["file"] = columns["file"].astype(str)
            longest_name = max(longest_name, columns["file"].itemsize // 4)
            rows, blocks = rows + len(columns["file"]), blocks + 1
            for name, column in columns.items():
                if name not in spools:
                    spools[name] = stack.enter_context(tempfile.TemporaryFile(dir=scratch))
                np.save(spools[name], column)
        archive = stack.enter_context(zipfile.ZipFile(file, "w"))
        for name, spool in spools.items():
            dtype = np.dtype(f"U{longest_name}") if name == "file" else columns[name].dtype
            shape = (rows, *columns[name].shape[1:])
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": dtype.str, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                spool.seek(0)
                for _ in range(blocks):
                    member.write(np.load(spool).astype(dtype, copy=False).tobytes())
            spool.close()
        if extractor.measure_names:
            with archive.open("feature_names.npy", "w") as member:
                np.save(member, extractor.measure_names)


def _blocks(pages: Iterable[Described], extractor: Extractor) -> Iterator[Columns]:
    """Gather pages into blocks of columns: at least one, so that an empty table has its header."""
    blocks = in_blocks(pages, _BLOCK_BYTES, _size)
    for block in chain([next(blocks, [])], blocks):
        yield _columns(block, extractor)


def _size(page: Described) -> int:
    """Roughly its bytes in a block. Each row has the file's name, at four bytes a letter."""
    rows = page.description
    return _BYTES_A_PAGE + rows.nbytes + len(rows) * 4 * len(page.file or "")


def _columns(pages: list[Described], extractor: Extractor) -> Columns:
    tables = [page.description for page in pages]
    rows = np.concatenate(tables or [np.empty(0, extractor.row_type(len(extractor.measure_names)))])
    counts = np.array([len(table) for table in tables], np.intp)
    return {
        "file": np.array([_name_of(page) for page in pages], object).repeat(counts),
        "page": np.array([page.page for page in pages], np.int32).repeat(counts),
        **{name: np.ascontiguousarray(rows[name]) for name in rows.dtype.names or ()},
    }


def _name_of(page: Described) -> str:
    """The file's name, with any bytes that are not UTF-8 spelt out."""
    return (page.file or "").encode(errors="backslashreplace").decode()
