"""Finds a scan's XML file in a folder that may mirror the folders of the scans."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import TypeAlias
from unicodedata import normalize

from hwfast.errors import UnreadableScanError

Subfolder: TypeAlias = tuple[str, ...]

# Transkribus exports into these, beside the images. Where it wrote both, the first is its own.
_FORMAT_FOLDERS = ("page", "alto")


class RegionFiles:
    """The XML files at and below a folder, as they were when it was listed."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._by_stem: dict[str, dict[Subfolder, Path]] = {}
        self._subfolders: set[Subfolder] = set()
        self._other_stems: dict[Path, set[str]] = {}
        seen = set()
        for place, children, names in os.walk(folder, followlinks=True):
            seen.add(os.path.realpath(place))
            children[:] = [
                child
                for child in sorted(children, key=lambda name: (name != _FORMAT_FOLDERS[0], name))
                if child[0] != "." and os.path.realpath(Path(place, child)) not in seen
            ]
            subfolder = _names(PurePath(place).relative_to(folder))
            for name in sorted(names):
                if _is_xml(name) and (path := Path(place, name)).is_file():
                    self._by_stem.setdefault(_stem(name), {}).setdefault(subfolder, path)
                    self._subfolders.add(subfolder)

    def find(self, scan: str) -> str:
        """The file with the scan's stem. Raises UnreadableScanError unless there is just one."""
        path = Path(os.path.abspath(scan))  # noqa: PTH100, since links must keep their names
        stem, folders = _stem(path.name), _names(path.parent)
        files = self._by_stem.get(stem, {})
        tails = (folders[start:] for start in range(len(folders)))
        if mirror := next((tail for tail in tails if tail in self._subfolders), None):
            if mirror in files:
                return str(files[mirror])
            raise UnreadableScanError(
                f"no regions: {Path(self._folder, *mirror)} has no {stem}.xml"
            )

        free = []
        for subfolder, file in files.items():
            may_be_taken = subfolder or len(files) > 1
            if not (may_be_taken and self._has_other_scan(path, subfolder)):
                free.append(str(file))
            if len(free) > 1:
                raise UnreadableScanError(f"the regions are ambiguous: {' or '.join(free)}")
        if not free:
            whose = " but another scan's" if files else ""
            raise UnreadableScanError(f"no regions: {self._folder} has no {stem}.xml{whose}")
        return free[0]

    def _has_other_scan(self, scan: Path, subfolder: Subfolder) -> bool:
        """Whether a scan of the same stem lies in a folder of that name, beside or above it."""
        folders = (parent.joinpath(*subfolder) for parent in scan.parents)
        return any(
            _names(folder) != _names(scan.parent) and _stem(scan.name) in self._stems_in(folder)
            for folder in folders
        )

    def _stems_in(self, folder: Path) -> set[str]:
        if folder not in self._other_stems:
            stems = set()
            with suppress(OSError), os.scandir(folder) as entries:
                stems = {
                    _stem(one.name) for one in entries if one.is_file() and not _is_xml(one.name)
                }
            self._other_stems[folder] = stems
        return self._other_stems[folder]


@lru_cache(maxsize=4)
def list_region_files(folder: str, job: bytes) -> RegionFiles:
    """Once for each job and process: workers get their options anew with every page."""
    return RegionFiles(folder)


def _is_xml(name: str) -> bool:
    return name.lower().endswith(".xml")


def _stem(name: str) -> str:
    return normalize("NFC", PurePath(name).stem)


def _names(folder: PurePath) -> Subfolder:
    return tuple(normalize("NFC", name) for name in folder.parts if name not in _FORMAT_FOLDERS)
