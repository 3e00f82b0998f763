"""A pair's score, and its likelihood ratio in words."""

import math
from collections.abc import Sequence

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.decisions.writings import Writing, spans_of
from hwfast.matching.embeddings import Block, Vectors, unit
from hwfast.matching.linear import LinearScore

# The least log10 ratio for each word, by powers of ten as forensic verbal scales go.
_STRENGTHS = ((3, "strong"), (2, "moderately strong"), (1, "moderate"), (math.log10(2), "weak"))


def pair_score(case: Sequence[Writing]) -> float:
    """The cosine of the first two writings, each less what the others predict of it."""
    first, second = unit(_remainders(case))
    return float(first @ second)


def linear_pair_score(
    case: Sequence[Writing], vector: Vectors, blocks: Sequence[Block]
) -> LinearScore:
    """`pair_score`, where the first writing is of one page, whose embedding is `vector`."""
    gains = np.zeros_like(vector)
    for span, gain in spans_of(blocks, len(vector)):
        gains[span] = gain
    first, second = _remainders(case)
    centre, weights, counts = vector.copy(), np.zeros_like(vector), gains > 0
    centre[counts] -= first / gains[counts]
    weights[counts] = unit(second) * gains[counts] / (np.linalg.norm(first) + 1e-12)
    return LinearScore(pair_score(case), vector, centre, weights)


@one_blas_thread
def _remainders(case: Sequence[Writing]) -> Vectors:
    pair, rivals = np.split(np.array([np.concatenate(one.blocks) for one in case]), [2])
    if len(rivals):
        pair, rivals = pair - rivals.mean(axis=0), rivals - rivals.mean(axis=0)
        inverse = np.linalg.pinv(rivals @ rivals.T, 1e-3, hermitian=True)
        pair -= pair @ rivals.T @ inverse @ rivals
    return pair


def in_words(log10_ratio: float) -> str:
    size = abs(log10_ratio)
    strength = next((word for least, word in _STRENGTHS if size >= least), None)
    if strength is None:
        return (
            "So close a match is about as likely from one writer as from two. It supports neither."
        )
    times = f"{float(f'{10**size:.2g}'):,.12g}"
    likelier, other = "one writer", "two different writers"
    if log10_ratio < 0:
        likelier, other = other, likelier
    return (
        f"So close a match is about {times} times as likely from {likelier} as from {other}."
        f" That is {strength} support for {likelier}."
    )
