"""Names and counts, made fit to show."""

# Spaces that names really have, and the two joiners that Persian and Indic words are spelt with.
_HARMLESS = "\u00a0\u202f\u3000\u200c\u200d"


def printable(text: str) -> str:
    """Spell out escape codes, line breaks and undecodable bytes, so that a name stays text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."
