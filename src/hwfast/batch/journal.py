"""Remembers the pages of an unfinished run."""

import os
from typing import Self


class Journal:
    def __init__(self, output: str | os.PathLike[str]) -> None:
        self.resumed = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass
