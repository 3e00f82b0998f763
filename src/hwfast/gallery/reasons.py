"""Why nobody was named, or a claim is not supported: every `reason` that an answer can give.

None names a writer, so that the rows of a table share a few sentences.
"""

from collections.abc import Sequence

from hwfast.decisions.open_set import FEWEST_WRITERS
from hwfast.text import page_spans

NO_MATCH = "The writing matches no enrolled writer."
WEAK = "The nearest writer matches, but too weakly to be named; more writing may settle it."
SEVERAL_MATCH = "The writing matches more than one enrolled writer."
REMOVED = "The writer was removed from the gallery meanwhile."
WEAK_CLAIM = "The claimed writer matches, but too weakly to say so; more writing may settle it."
NO_MATCH_TO_CLAIM = "The claimed writer does not match, but may have written so with another pen."
OTHER_IS_NAMED = "The writing matches another enrolled writer, and not the claimed one."
OTHER_IS_NEARER = "Another enrolled writer is nearer, but the claimed writer is not ruled out."
UNLIKE = "The writing differs from the claimed writer's more than one hand almost ever does."


def too_few_writers(count: int) -> str:
    """As `undecided` gives it: a clause."""
    return (
        f"this method has no calibration of its own, so telling a match from a stranger takes "
        f"{FEWEST_WRITERS} writers, and the gallery has {count}"
    )


def other_hand(pages: Sequence[int]) -> str:
    where = page_spans(pages)
    return f"The claimed writer matches, but another hand seems to have written {where}."


def only_some(pages: Sequence[int]) -> str:
    return f"The claimed writer may have written {page_spans(pages)}, but does not match the rest."


def unread(pages: Sequence[int]) -> str:
    return f"The claimed writer matches, but {page_spans(pages)} could not be read."
