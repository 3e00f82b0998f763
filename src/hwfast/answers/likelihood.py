"""How much more often a score arises from one writer than from two."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    score: float
    log10_likelihood_ratio: float
    """Clipped to the bounds."""
    bounds: tuple[float, float]
    """The lowest and highest log10 ratio that the reference pairs can support."""
    same_writer_pairs: int
    different_writer_pairs: int
    caveat: str | None = None
    """What weakens this ratio, in a plain sentence for the user."""
