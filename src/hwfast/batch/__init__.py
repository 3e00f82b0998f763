"""Describes many pages, and writes results so that nothing is lost."""

from hwfast.batch.describing import describe_pages
from hwfast.batch.digests import file_digest
from hwfast.batch.journal import Journal
from hwfast.batch.outcomes import Described, Describer, Failed, Known, Outcome, Source
from hwfast.batch.sources import Sources, each_source
from hwfast.output import check_output, csv_cell, whole_file

__all__ = [
    "Described",
    "Describer",
    "Failed",
    "Journal",
    "Known",
    "Outcome",
    "Source",
    "Sources",
    "check_output",
    "csv_cell",
    "describe_pages",
    "each_source",
    "file_digest",
    "whole_file",
]
