from collections.abc import Sequence

from hwfast._core.page import Handwriting

def measure_cues(page: Handwriting, cues: Sequence[Sequence[int]], /) -> list[float]: ...
def find_turn(
    page: Handwriting, model: Sequence[tuple[int, Sequence[int], float]] = ..., /
) -> int: ...
