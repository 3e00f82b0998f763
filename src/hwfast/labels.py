"""Says who wrote each scan."""

import unicodedata


def normal_name(name: str) -> str:
    """One spelling for names that look alike, whatever their spaces or the encoding of "ü"."""
    return " ".join(unicodedata.normalize("NFC", name).split())
