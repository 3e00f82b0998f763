"""What goes into a batch, and what comes out of it for each page."""

from typing import Any, NamedTuple, Protocol, TypeAlias

from numpy.typing import NDArray

from hwfast.errors import PageError
from hwfast.page import Page

Source: TypeAlias = object
"""A file, a folder, a `LabelledScan`, an array, a Pillow image, a `Scan` or a `Page`."""


class Describer(Protocol):
    """The work done on each page; every method is one. Its repr must show all its options."""

    def describe(self, page: Page, /) -> NDArray[Any]: ...


class Described(NamedTuple):
    """A page and its description. `source` is the index of the source that held it."""

    source: int
    file: str | None
    page: int
    digest: str
    """The SHA-256 of the whole file, or of a page in memory; empty unless asked for."""
    description: NDArray[Any]


class Failed(NamedTuple):
    """A page that is blank or unreadable. A file that cannot be opened fails once."""

    source: int
    file: str | None
    page: int
    error: PageError


class Known(NamedTuple):
    """A page that was not described, because the caller has it already."""

    source: int
    file: str | None
    page: int
    digest: str


Outcome: TypeAlias = Described | Failed | Known
