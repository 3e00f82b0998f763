"""A gallery's place on disk: whether it is there, and the private files that are made beside it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hwfast.errors import GalleryError, is_from_signal_handler
from hwfast.scans import Stamp
from hwfast.scans.content import stamp_of

NO_GALLERY = "is not an hwfast gallery"
READ_ONLY = "cannot be changed: the file or its folder is read-only"


class GalleryFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._name = os.fspath(path)
        self._absolute = Path(path).absolute()

    @property
    def path(self) -> Path:
        """Where the name leads now: a link may have been pointed at another gallery."""
        return Path(os.path.realpath(self._absolute))

    def error(self, cause: str) -> GalleryError:
        return GalleryError(f"{self._name}: {cause}")

    def missing(self) -> GalleryError:
        cause = "is an empty file, not a gallery" if self.path.exists() else "no such file"
        return self.error(f"{cause}; enrolling scans makes a gallery")

    def stamp(self) -> Stamp | None:
        """Changes whenever the file does. None for no file, or an empty one as `mktemp` leaves."""
        with self._trying("opened"):
            try:
                status = self._absolute.stat()
            except FileNotFoundError:
                return None
        if not stat.S_ISREG(status.st_mode):
            raise self.error(f"{NO_GALLERY}: it is not a file")
        return stamp_of(status) if status.st_size else None

    def check_folder(self) -> None:
        """Raise now if the file could not be made later."""
        with self._trying("created"):
            self.path.parent.stat()
        if not os.access(self.path.parent, os.W_OK):
            raise self.error("cannot be created: Permission denied")

    @contextmanager
    def new(self) -> Iterator[Path]:
        """Give a draft that then appears whole as the gallery, unless another program's has."""
        import tempfile  # slow to import, and queries never need it

        path = self.path
        with self._trying("created"):
            descriptor, name = tempfile.mkstemp(prefix=".hwfast-", dir=path.parent)
            os.close(descriptor)
            try:
                yield (draft := Path(name))
                if self.stamp() is None:
                    self._publish(draft, path)
            finally:
                Path(name).unlink(missing_ok=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty file, for whoever holds the gallery's lock. It replaces any that a kill left."""
        path = Path(f"{self.path}-rebuild")
        with self._trying("rebuilt"):
            path.unlink(missing_ok=True)
            path.touch(0o600, exist_ok=False)
            try:
                yield path
            finally:
                path.unlink()

    @contextmanager
    def spool(self) -> Iterator[IO[bytes]]:
        """A file with no name, which not even a kill leaves behind, for work towards a change."""
        import tempfile

        if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            raise self.error(READ_ONLY)
        with self._trying("changed"), tempfile.TemporaryFile(dir=self.path.parent) as file:
            yield file

    def _publish(self, draft: Path, path: Path) -> None:
        # SQLite would play the journal of a deleted gallery into the new one.
        Path(f"{path}-journal").unlink(missing_ok=True)
        try:
            path.hardlink_to(draft)  # unlike a rename, never replaces a rival's new gallery
        except OSError:
            if self.stamp() is None:
                draft.replace(path)

    @contextmanager
    def _trying(self, done: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if is_from_signal_handler(error):
                raise
            raise self.error(f"cannot be {done}: {error.strerror}") from None


def recorded_path(scan: str) -> str:
    """The path by which a scan is recorded. It keeps the name of a link, which the user knows."""
    path = Path(scan)
    return str(path.parent.resolve() / path.name)
