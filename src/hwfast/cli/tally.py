"""Counts what became of a batch's pages, and turns that into the exit status."""

from collections.abc import Iterable, Iterator
from typing import NoReturn, TypeVar

import click

from hwfast.cli.terminal import ALL_DONE, NOTHING_DONE, SOME_FAILED, progress, say
from hwfast.errors import BlankPageError, HwfastError
from hwfast.results import Failed, PageResult
from hwfast.scans import find_scans
from hwfast.text import counted

_Result = TypeVar("_Result", bound=PageResult | Failed)


def require_scans(paths: Iterable[str]) -> list[str]:
    """Find the scans, of which there must be some."""
    files = find_scans(paths)
    if not files:
        raise HwfastError(f"no scans found in {', '.join(paths)}")
    return files


class Tally:
    def __init__(self, *, name_failures: bool = True) -> None:
        self.done = self.blank = self.failed = 0
        self._name_failures = name_failures

    def count(self, result: object) -> None:
        """Count one page. One that is blank or failed is named on standard error."""
        if not isinstance(result, Failed):
            self.done += 1
            return
        if isinstance(result.error, BlankPageError):
            self.blank += 1
        else:
            self.failed += 1
        if self._name_failures:
            say(str(result.error))

    def watch(self, results: Iterable[_Result], action: str, sources: int) -> Iterator[_Result]:
        """Pass results on, counting them, with a progress bar over that many sources."""
        with progress(action, sources) as show:
            for result in results:
                self.count(result)
                show(result.source)
                yield result

    def exit(self, *, is_told: bool = False) -> NoReturn:
        """`is_told` says that the counts have been given already."""
        left_out = [f"{counted(self.blank, 'page')} had too little writing"] * bool(self.blank)
        left_out += [f"{counted(self.failed, 'page')} failed"] * bool(self.failed)
        if not (left_out or self.done):
            raise HwfastError("no page was read; check --pages")
        if left_out and not is_told:
            say(f"{' and '.join(left_out)}.")
        status = SOME_FAILED if self.done or self.blank else NOTHING_DONE
        raise click.exceptions.Exit(status if self.failed else ALL_DONE)
