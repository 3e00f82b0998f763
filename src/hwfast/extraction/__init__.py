"""Page descriptors, word features and boxes as tables, for the user's own analysis."""

from hwfast.extraction.tables import Extracted, extract

__all__ = ["Extracted", "extract"]
