"""Names and counts, made fit to show."""


def printable(text: str) -> str:
    """Spell out escape codes, line breaks and undecodable bytes, so that a name stays text."""
    if text.isprintable():
        return text
    # Persian and Indic words are spelt with the two joiners.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."
