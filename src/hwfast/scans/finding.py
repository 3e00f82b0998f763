"""Finds the scans in folders."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

PathName: TypeAlias = str | os.PathLike[str]

_SCAN_NAME = re.compile(
    r".*\.(png|jpe?g|jpe|jfif|tiff?|bmp|dib|p[bgpn]m|webp|jp[2fx]|j2[kc]|pdf|hei[cf]|hif|gif|avif)",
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


def walk(path: str, parents: tuple[str, ...] = ()) -> Iterator[str]:
    if not os.path.isdir(path):  # noqa: PTH112
        yield path
    elif (real := os.path.realpath(path)) not in parents:  # else it is a link back up the tree
        try:
            children, folders = _list(path)
        except OSError:
            children, folders = [path], set()
        for child in children:
            yield from walk(child, (*parents, real)) if child in folders else (child,)


def _list(folder: str) -> tuple[list[str], set[str]]:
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
    return scans, folders


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a loop of links
        return False
