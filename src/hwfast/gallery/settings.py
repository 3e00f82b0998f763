"""Which method a gallery uses, so that unlike pages are never compared.

The method and its options of describing are fixed by the first page. Options of fitting are not.
"""

import json
from dataclasses import asdict, dataclass
from typing import Any

from hwfast.gallery.database import MethodRecord, Tables
from hwfast.gallery.file import GalleryFile
from hwfast.methods import DEFAULT_METHOD, METHOD_NAMES, Method, MethodChoice, make_method


def record_of(method: Method) -> MethodRecord:
    options = json.dumps(asdict(method), default=lambda number: number.item())  # NumPy's numbers
    return MethodRecord(method.name, method.version, options)


@dataclass(frozen=True)
class Settings:
    """What the caller asked for. Whatever that leaves out is as the file records it."""

    file: GalleryFile
    asked: MethodChoice | None
    options: dict[str, Any]

    def is_foreign(self, tables: Tables) -> bool:
        """Whether the pages are by a user's own method, and the caller has not given it."""
        is_unknown = self.asked is None and tables.method().name not in METHOD_NAMES
        return is_unknown and tables.has_pages()

    def method(self, tables: Tables) -> Method:
        """Raises GalleryError if the gallery's pages were described in another way."""
        method = self.wanted(tables)
        self._check_options(tables, method)
        return method

    def wanted(self, tables: Tables) -> Method:
        """The method that was asked for, however the gallery's pages were described."""
        name = tables.method().name
        if self.is_foreign(tables):
            raise self.file.error(
                f"was made with {name}, which is not a method of this hwfast; open it from Python"
                " with that Method"
            )
        choice = self.asked or (name if name in METHOD_NAMES else DEFAULT_METHOD)
        method = make_method(choice)
        if method.name == name and not isinstance(choice, Method):
            method = self._recorded(tables, method)
        return make_method(method, self.options)

    def check(self, tables: Tables, method: Method) -> None:
        """Raise unless `method` describes pages as the gallery's were described."""
        self._check_options(tables, method)
        if tables.has_pages() and (version := tables.method().version) != method.version:
            raise self.file.error(
                f"its pages were described by version {version} of {method.name}, and this hwfast"
                f" has version {method.version}; `hwfast gallery convert` describes them again"
            )

    def is_recorded(self, tables: Tables, method: Method) -> bool:
        """Whether the file records this very method, with its options of fitting too."""
        name, version, _ = tables.method()
        is_same = (name, version) == (method.name, method.version)
        return is_same and not self._differences(tables, method)

    def record(self, tables: Tables, method: Method) -> None:
        """Make it the gallery's method. An empty gallery takes any."""
        self.check(tables, method)
        if not self.is_recorded(tables, method):
            tables.set_method(record_of(method))

    def _check_options(self, tables: Tables, method: Method) -> None:
        if not tables.has_pages():
            return
        was, wanted = tables.method().name, method.name
        if was == wanted:
            differences = self._differences(tables, method)
            fixed = [name for name in differences if name not in method.fitting_options]
            was = ", ".join(f"{name}={differences[name]}" for name in fixed)
            wanted = ", ".join(f"{name}={getattr(method, name)}" for name in fixed)
        if was != wanted:
            raise self.file.error(
                f"was made with {was}, not {wanted}; use another gallery for that, or convert it"
            )

    def _differences(self, tables: Tables, method: Method) -> dict[str, Any]:
        """The recorded options that are not as `method` has them."""
        was, now = (
            json.loads(record_of(m).options) for m in (self._recorded(tables, method), method)
        )
        return {name: value for name, value in was.items() if value != now[name]}

    def _recorded(self, tables: Tables, like: Method) -> Method:
        """An option that is newer than the file has its default, which keeps the old meaning."""
        try:
            stored = json.loads(tables.method().options)
            options = {k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()}
            if like.name == "contour" and not _is_seed(options.get("seed")):
                options["seed"] = 0  # format 1 holds any value here, since contour draws nothing
            return make_method(type(like), options)
        except (AttributeError, RecursionError, TypeError, ValueError) as error:
            raise self.file.error(f"is damaged or needs a newer hwfast: {error}") from None


def _is_seed(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**32
