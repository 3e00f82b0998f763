"""Describes the pages of a batch, lazily and in order."""

from collections.abc import Callable, Generator
from contextlib import closing
from itertools import chain, islice
from operator import index
from typing import Any

from hwfast.batch.executors import SMALL_BATCH, LocalRunner, usable_cores
from hwfast.batch.journal import Journal
from hwfast.batch.outcomes import Describer, Outcome
from hwfast.batch.sources import Sources, each_document, each_source
from hwfast.batch.stream import Stream
from hwfast.batch.work import Runner, Work
from hwfast.scans import ReadOptions


def describe_pages(
    sources: Sources,
    method: Describer,
    *,
    jobs: int | None = None,
    read: ReadOptions | None = None,
    scheduler: Any = None,
    digests: bool = False,
    known: Callable[[str, int], bool] | None = None,
    journal: Journal | None = None,
) -> Generator[Outcome, None, None]:
    """Describe every page of `sources`, in order, holding only a few pages at a time.

    A page that is blank or unreadable, or that kills its worker, comes out as `Failed`.

    Args:
        jobs: How many pages to work on at once. None or -1 means one for each usable core.
        scheduler: A Dask scheduler's address, or a Dask client, to work on instead.
        digests: Fill in each outcome's `digest`. `known` and `journal` imply it.
        known: Takes a digest and a page number. Where it is true, the page is not read and comes
            out as `Known`. It is called in the caller's thread.
        journal: Keeps each description, and supplies those of an unfinished run.
    """
    if jobs == -1:
        jobs = None
    if jobs is not None and index(jobs) < 1:
        raise ValueError(f"jobs must be at least 1, or None for every core, not {jobs}")
    read = read or ReadOptions()
    documents = each_document(each_source(sources), read)
    work = Work(method, read)
    runner: Runner
    if scheduler is not None:
        from hwfast.batch.dask import ClusterRunner

        runner = ClusterRunner(work, scheduler)
    else:
        cores = jobs or usable_cores()
        few = _few(jobs) if cores > 1 else 0
        first = list(islice(documents, few + 1))
        runner = LocalRunner(work, cores, looks_small=len(first) <= few)
        documents = chain(iter(first), documents)
        del first
    notebook = journal.notebook(method, read) if journal else None
    with closing(runner):
        yield from Stream(documents, runner, read, digests=digests, known=known, notebook=notebook)


def _few(jobs: int | None) -> int:
    """The most documents that are not worth starting workers for."""
    from hwfast.batch.worker import can_fork

    return 1 if jobs else 2 if can_fork() else SMALL_BATCH
