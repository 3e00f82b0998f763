"""Exact, fast kernels on binary images and tables of numbers."""

from hwfast._core.bitmap import Bitmap

__all__ = ["Bitmap"]
