"""Describes many pages, in order and in flat memory, wherever there are cores to do it."""

from hwfast.batch.journal import Journal
from hwfast.batch.sources import Source, Sources, Writers, each_source
from hwfast.batch.stream import BatchOptions, describe_pages
from hwfast.batch.work import Describer
from hwfast.results import Failed

__all__ = [
    "BatchOptions",
    "Describer",
    "Failed",
    "Journal",
    "Source",
    "Sources",
    "Writers",
    "describe_pages",
    "each_source",
]
