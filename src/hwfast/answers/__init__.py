"""From descriptions to decisions. Numbers only: writers and pages are indices here."""

from hwfast.answers.grouping import group_pages
from hwfast.answers.likelihood import Comparison
from hwfast.answers.reference import DocumentRanking, Ranking, Reference
from hwfast.answers.strangers import DEFAULT_FALSE_ACCEPT_RATE

__all__ = [
    "DEFAULT_FALSE_ACCEPT_RATE",
    "Comparison",
    "DocumentRanking",
    "Ranking",
    "Reference",
    "group_pages",
]
