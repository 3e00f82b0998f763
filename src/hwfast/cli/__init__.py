"""The command line. Command NAME is the function NAME of the module NAME, loaded when it runs."""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

import click

from hwfast import __version__
from hwfast.blas import one_blas_thread
from hwfast.cli.terminal import NOTHING_DONE, say
from hwfast.errors import HwfastError, LabelError

# Kept here so that `hwfast --help` imports no command, and so no NumPy.
_SUMMARIES = {
    "demo": "Try hwfast on synthetic pages, with nothing to download.",
    "enroll": "Add scans of known writers to a gallery.",
    "identify": "Tell which enrolled writer, if any, wrote each page.",
    "verify": "Weigh whether two scans, or a scan and a claim, share a writer.",
    "search": "Find the pages of a gallery that are most like each page.",
    "cluster": "Group unlabelled pages by hand.",
    "hands": "Tell how many hands a page has, and which lines are whose.",
    "evaluate": "Measure accuracy on scans whose writers are known.",
    "extract": "Write descriptors, word features and boxes to a table.",
    "inspect": "Draw the ink, lines and words found on a scan.",
    "gallery": "List, remove or rename a gallery's writers, or convert it.",
}
_BROKEN_PIPE = 141  # as a shell reports SIGPIPE


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            if ctx.resilient_parsing:  # a shell is completing it
                return None
            ctx.fail(f"No such command {cmd_name!r}. There are: {', '.join(_SUMMARIES)}.")
        return _load(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say("Interrupted.")
            ctx.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            # The reader has gone, as `head` does. Python must not try to flush to it on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(_BROKEN_PIPE)
        except (HwfastError, OSError) as error:
            message = f"Error: {_explain(error)}"
            for line in message.split("\n") if isinstance(error, LabelError) else [message]:
                say(line)
            ctx.exit(NOTHING_DONE)


@cache
def _load(name: str) -> click.Command:
    one_blas_thread.for_good()
    # Modules are never garbage. Sparing them the collector, now and at exit, saves a fifth of the
    # time that one page takes.
    gc.disable()
    try:
        command: click.Command = getattr(import_module(f"hwfast.cli.{name}"), name)
    finally:
        gc.freeze()
        gc.enable()
    return command


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="hwfast %(version)s")
def main() -> None:
    """Tell who wrote scanned handwritten pages.

    Results go to standard output, progress to standard error. The exit status is 0 when all was
    done, 1 when some pages failed and the rest were done, and 2 when nothing could be done.
    """


def run() -> None:
    """The program. It ends without freeing every object, which takes as long as a page does."""
    try:
        main(prog_name="hwfast")
    except SystemExit as ending:
        if not isinstance(ending.code, int) or sys.getprofile() or sys.gettrace():
            raise
        atexit._run_exitfuncs()
        with suppress(AttributeError, OSError):  # no stream, or a full one: the usual way copes
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(ending.code)
        raise
