"""Finds the scans in folders."""

import os
import re
from collections.abc import Iterable, Iterator

from hwfast.scans.content import PathName as PathName

_SCAN_NAME = re.compile(
    r".*\.(a?png|jpe?g|jpe|jfif|tiff?|bmp|dib|p[bgpn]m|webp|jp[2fx]|j2[kc]|pdf|hei[cf]|hif|gif|avif)",
    re.IGNORECASE | re.DOTALL,
)
# Folders of thumbnails and deleted files that archives, Windows and file servers leave behind.
_SYSTEM_FOLDERS = {"__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "#recycle"}


def find_scans(paths: PathName | Iterable[PathName]) -> list[str]:
    """List the scans in files and folders: in the order given, and by name within a folder.

    Folders are searched in depth, passing over hidden files and those not named like scans.
    Any other path is kept as it is, so that reading it reports what is wrong with it.
    """
    return [file for path in as_paths(paths) for file in walk(path)]


def as_paths(paths: PathName | Iterable[PathName]) -> list[str]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [os.fspath(path) for path in several]


def walk(path: str) -> Iterator[str]:
    """The scans at or below a path. A folder that cannot be listed is given as if it were one."""
    # For each folder on the way down: what it is, its children still to come, and its folders.
    way: list[tuple[object, Iterator[str], set[str]]] = []
    way.append((None, iter([path]), {path} if os.path.isdir(path) else set()))  # noqa: PTH112
    while way:
        _, children, folders = way[-1]
        child = next(children, None)
        if child is None:
            way.pop()
        elif child not in folders:
            yield child
        else:
            try:
                place = _identity(child)
                if all(place != above for above, _, _ in way):  # else it is a link back up the tree
                    way.append((place, *_list(child)))
            except OSError:
                yield child


def _identity(folder: str) -> object:
    status = os.stat(folder)  # noqa: PTH116
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)


def _list(folder: str) -> tuple[Iterator[str], set[str]]:
    """A folder's scans and folders in order, and the folders alone. Each path is made only once."""
    scans, folders = [], set()
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _SYSTEM_FOLDERS:
                continue
            if _is_folder(entry):
                folders.add(entry.path)
            elif _SCAN_NAME.fullmatch(entry.name):
                scans.append(entry.path)
    scans += folders
    scans.sort()
    return iter(scans), folders


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a loop of links
        return False
