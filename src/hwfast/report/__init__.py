"""Results as one self-contained HTML file."""

from hwfast.report.writing import write_report

__all__ = ["write_report"]
