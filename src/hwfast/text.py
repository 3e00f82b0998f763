"""Names and counts, made fit to show."""

from collections.abc import Iterable, Sequence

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


def spans(pages: Iterable[int]) -> str:
    """Page numbers as "1 to 3; 5", which no spreadsheet takes for a date or a decimal."""
    runs: list[list[int]] = []
    for page in pages:
        if runs and page == runs[-1][-1] + 1:
            runs[-1][1:] = [page]
        else:
            runs.append([page])
    return "; ".join(" to ".join(map(str, run)) for run in runs)


def pages_by_file(pages: Iterable[tuple[str, int]]) -> str:
    """Files and page numbers as "a.png, b.tif (pages 1 to 3)"."""
    numbers: dict[str, list[int]] = {}
    for file, page in pages:
        numbers.setdefault(file, []).append(page)
    return ", ".join(
        file if some == [1] else f"{file} ({page_spans(some)})" for file, some in numbers.items()
    )


def page_spans(pages: Sequence[int]) -> str:
    return f"page{'s' * (len(pages) > 1)} {spans(pages)}"


def csv_cell(text: str) -> str:
    """Keep a spreadsheet from reading a name as a formula, by putting ' before it."""
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def from_csv_cell(cell: str) -> str:
    """Undo `csv_cell`."""
    return cell[1:] if csv_cell(cell[1:]) == cell else cell
