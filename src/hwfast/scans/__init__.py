"""From files to pixels."""

from hwfast.scans.content import ScanSource, Stamp, contents_of, file_digest
from hwfast.scans.finding import find_scans
from hwfast.scans.grey import to_grey
from hwfast.scans.labelling import LabelledScan, label_scans
from hwfast.scans.options import MAX_PIXELS, Crop, PageSelection, ReadOptions
from hwfast.scans.reading import Scan, ScanFile, cropped, read_scan, read_scans, to_scan

__all__ = [
    "MAX_PIXELS",
    "Crop",
    "LabelledScan",
    "PageSelection",
    "ReadOptions",
    "Scan",
    "ScanFile",
    "ScanSource",
    "Stamp",
    "contents_of",
    "cropped",
    "file_digest",
    "find_scans",
    "label_scans",
    "read_scan",
    "read_scans",
    "to_grey",
    "to_scan",
]
