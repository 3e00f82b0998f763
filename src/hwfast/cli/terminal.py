"""What is said to the person at the terminal: messages, the progress bar and the exit status."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hwfast.text import printable

ALL_DONE, SOME_FAILED, NOTHING_DONE = 0, 1, 2

_SECONDS_A_FRAME = 0.1


def say(message: str) -> None:
    """Write one line to standard error."""
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress(action: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Draw a bar if standard error is a terminal. Gives a function to call with the count done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return

    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        auto_refresh=False,  # its thread would keep the workers from being forked
        # Redirected lines come out on standard error, which is right only on a shared screen.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(action, total=total)
        next_frame = 0.0

        def show(done: int) -> None:
            nonlocal next_frame
            if time.monotonic() >= next_frame:
                bar.update(task, completed=done, refresh=True)
                next_frame = time.monotonic() + _SECONDS_A_FRAME

        yield show
