"""Output files that appear whole or not at all, and never in place of something precious."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hwfast.errors import HwfastError, UnreadableScanError
from hwfast.scans.finding import PathName, find_scans
from hwfast.scans.formats import format_of

_DATABASE = b"SQLite format 3\0"
_DATABASE_COMPANIONS = ("-wal", "-shm", "-journal")
_LONGEST_STEM = 200
_NO_LINKS = getattr(os, "O_NOFOLLOW", 0)


def check_output(path: PathName, inputs: Iterable[PathName] = (), *, picture: bool = False) -> None:
    """Raise HwfastError if writing to `path` would fail, or replace an input, a gallery or a scan.

    A `picture` may replace an image that is no input.
    """
    name, target = os.fspath(path), Path(os.path.realpath(path))
    if is_stream(path):
        return
    if target.is_dir():
        raise HwfastError(f"{name}: is a folder; the output needs a file name")
    if not target.parent.is_dir():
        raise HwfastError(f"{name}: its folder does not exist")
    stem, dash, ending = target.name.rpartition("-")
    owner = target.with_name(stem) if stem and dash + ending in _DATABASE_COMPANIONS else target
    start = _first_bytes(owner)
    if start.startswith(_DATABASE):
        raise HwfastError(f"{name}: is a gallery or another database, and will not be overwritten")
    if _is_among(target, inputs):
        raise HwfastError(f"{name}: is an input of this run, and will not be overwritten")
    if not picture and owner == target and _is_image(start):
        raise HwfastError(f"{name}: is a scan, and will not be overwritten")
    if target.exists() and not os.access(target, os.W_OK):
        raise HwfastError(f"{name}: is read-only")


@contextmanager
def whole_file(
    path: PathName, inputs: Iterable[PathName] = (), *, picture: bool = False, private: bool = False
) -> Iterator[BinaryIO]:
    """Open a binary file that takes the place of `path` only if the block ends without error.

    It keeps the permissions of the file that it replaces, unless it is `private` to its owner.
    """
    check_output(path, inputs, picture=picture)
    if is_stream(path):
        with Path(path).open("ab") as stream:
            yield stream
        return
    target, partial = Path(os.path.realpath(path)), companion(path, "partial")
    with _claim(partial, path):  # left by a killed run, perhaps with other permissions
        partial.unlink()
    kept_mode = 0o600 if private else target.stat().st_mode & 0o777 if target.exists() else None
    file = _claim(partial, path, 0o666 if kept_mode is None else 0o600)
    try:
        yield file
        file.flush()
        if kept_mode is not None:
            with suppress(PermissionError):  # FAT has no permissions to set
                partial.chmod(kept_mode)
        os.fsync(file.fileno())
        partial.replace(target)
    except BaseException as error:
        partial.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno and error.filename is None:
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            file.close()


def is_stream(path: PathName) -> bool:
    """Whether `path` is a device, a pipe or an open descriptor, which cannot be replaced."""
    try:
        mode = Path(path).stat().st_mode
    except OSError:
        return False
    is_descriptor = os.fspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def companion(output: PathName, role: str) -> Path:
    """A hidden file beside the output. Its name is fixed, so that a rerun finds it."""
    target = Path(os.path.realpath(output))
    stem = os.fsdecode(os.fsencode(target.name)[-_LONGEST_STEM:])
    return target.with_name(f".{stem}.hwfast-{role}")


def _claim(path: Path, output: PathName, mode: int = 0o600) -> BinaryIO:
    """Open a companion of `output`, and hold it against other runs until it is closed."""
    try:
        file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | _NO_LINKS, mode), "r+b")
    except OSError as error:
        raise HwfastError(f"{os.fspath(output)}: cannot be written: {error.strerror}") from None
    with suppress(FileNotFoundError):  # the run that held it may have just moved it away
        if _lock(file) and os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return file
    file.close()
    raise HwfastError(f"{os.fspath(output)}: another run is writing it")


def _lock(file: BinaryIO) -> bool:
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (ImportError, OSError) as error:  # some systems and network drives have no such locks
        return not isinstance(error, BlockingIOError)
    return True


def _first_bytes(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(32)
    return b""


def _is_image(start: bytes) -> bool:
    try:
        return bool(format_of(start))
    except UnreadableScanError:
        return False


def _is_among(target: Path, inputs: Iterable[PathName]) -> bool:
    if not target.exists():  # yet it may be the name of a gallery that the run will make
        namesakes = (other for other in inputs if os.fspath(other).endswith(target.name))
        return any(Path(other).resolve() == target for other in namesakes)
    for other in find_scans(inputs):
        with suppress(OSError):
            if target.samefile(other):
                return True
    return False
