"""Why nobody was named, or a claim is not supported: every `reason` that an answer can give.

None names a writer, so that the rows of a table share a few sentences.
"""

from collections.abc import Sequence

from hwfast.decisions.open_set import FEWEST_WRITERS
from hwfast.text import page_spans

NO_MATCH = "No enrolled writer matches well enough to be named."
WEAK_MATCH = "The claimed writer is the nearest, but does not match well enough to be named."
OTHER_IS_NAMED = "The writing matches another enrolled writer."
UNLIKE = "The writing is no more like the claimed writer's than like other enrolled writers'."
OTHER_IS_NEARER = "Another enrolled writer is nearer, but the claimed writer is not ruled out."


def too_few_writers(count: int) -> str:
    """As `undecided` gives it: a clause."""
    return (
        f"the gallery is too small to tell a match from a stranger: that takes "
        f"{FEWEST_WRITERS} writers, and it has {count}"
    )


def other_hand(pages: Sequence[int]) -> str:
    where = page_spans(pages)
    return f"The claimed writer matches, but another hand seems to have written {where}."


def only_some(pages: Sequence[int]) -> str:
    return f"The claimed writer may have written {page_spans(pages)}, but does not match the rest."


def unread(pages: Sequence[int]) -> str:
    return f"The claimed writer matches, but {page_spans(pages)} could not be read."
