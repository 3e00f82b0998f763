"""Tells who wrote a scanned handwritten page.

Names load on first use, so that a program pays only for the parts that it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hwfast.errors import HwfastError as HwfastError
    from hwfast.estimators import WriterIdentifier as WriterIdentifier
    from hwfast.evaluation import evaluate as evaluate
    from hwfast.extraction import extract as extract
    from hwfast.extraction.transformer import PageDescriptors as PageDescriptors
    from hwfast.gallery import Gallery as Gallery
    from hwfast.gallery import cluster as cluster
    from hwfast.include import get_include as get_include
    from hwfast.kernels import Bitmap as Bitmap
    from hwfast.lvq import LVQ as LVQ
    from hwfast.page import Page as Page
    from hwfast.page import read_page as read_page
    from hwfast.page import read_pages as read_pages
    from hwfast.report import write_report as write_report
    from hwfast.scans import ReadOptions as ReadOptions

__version__ = "0.2.0"

_HOMES = {
    "Bitmap": "kernels",
    "Gallery": "gallery",
    "HwfastError": "errors",
    "LVQ": "lvq",
    "Page": "page",
    "PageDescriptors": "extraction.transformer",
    "ReadOptions": "scans",
    "WriterIdentifier": "estimators",
    "cluster": "gallery",
    "evaluate": "evaluation",
    "extract": "extraction",
    "get_include": "include",
    "read_page": "page",
    "read_pages": "page",
    "write_report": "report",
}
__all__ = [*_HOMES, "kernels"]


def __getattr__(name: str) -> object:
    if name == "kernels":
        return import_module("hwfast.kernels")
    if name not in _HOMES:
        raise AttributeError(f"module 'hwfast' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"hwfast.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
