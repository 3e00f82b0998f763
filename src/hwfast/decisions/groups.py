"""Groups pages by hand: those of an unlabelled pile, and those of one document.

Noise shortens a cosine, so pages are compared by Spearman's correction for attenuation:

    similarity = cosine / sqrt(reliability of one page * reliability of the other)

where a page's reliability is the share of its squared length that its split-half difference does
not account for. Average linkage then joins them. The constants were tuned on every second writer of
IAM and of the Arabic set, and on CSAFE.
"""

import numpy as np
from numpy.typing import NDArray

from hwfast.blas import one_blas_thread
from hwfast.errors import HwfastError
from hwfast.matching.embeddings import Embeddings, Indices, LazyEmbeddings, Vectors
from hwfast.matching.linkage import link
from hwfast.matching.whitening import MOST_FITTED_PAGES, Whitening, whiten_unlabelled

MOST_PAGES = 40_000
"""The similarities of so many take 6.4 GB."""

_SAME_HAND = 0.5
# A page is odd only if it is clearly unlike the rest, not merely short of joining their group.
_SAME_DOCUMENT = 0.35
_LEAST_RELIABILITY = 0.42
_PAGES_A_BLOCK = 1024


@one_blas_thread
def group_pages(
    pages: LazyEmbeddings, context: Embeddings | None = None, least_similarity: float = _SAME_HAND
) -> Indices:
    """Number each page's group from 0, in order of first appearance.

    `context` is a sample of a gallery's pages, which help to show how hands differ.
    """
    if len(pages) > MOST_PAGES:
        raise HwfastError(f"at most {MOST_PAGES:,} pages can be grouped, not {len(pages):,}")
    return link(_similarities(pages, *whiten_pile(pages, context)), least_similarity)


def whiten_pile(pages: LazyEmbeddings, context: Embeddings | None) -> tuple[Whitening, float]:
    """The whitening in which a pile's pages are compared, and the leeway of its centre."""
    sample = pages.sample(MOST_FITTED_PAGES - len(context or ()))
    return whiten_unlabelled(context + sample if context else sample)


def in_main_hand(pages: LazyEmbeddings, context: Embeddings | None) -> NDArray[np.bool_]:
    """Which of a document's pages are in the hand that has most of them, or else the first."""
    if len(pages) == 1:
        return np.ones(1, np.bool_)
    groups = group_pages(pages, context, _SAME_DOCUMENT)
    is_main: NDArray[np.bool_] = groups == np.bincount(groups).argmax()
    return is_main


def _similarities(pages: LazyEmbeddings, whitening: Whitening, leeway: float) -> Vectors:
    count = len(pages)
    blocks = [slice(start, start + _PAGES_A_BLOCK) for start in range(0, count, _PAGES_A_BLOCK)]
    centred = np.empty((count, len(whitening.centre)), np.float32)
    noise = np.empty(count, np.float32)
    table = np.empty((count, count), np.float32)
    for block in blocks:
        some = pages[block].load()
        centred[block] = some.vectors - whitening.centre
        noise[block] = whitening.squared_lengths(some.differences[:, 0])
        table[block, : block.stop] = whitening.filters(centred[block]) @ centred[: block.stop].T
    squares = np.maximum(table.diagonal(), 1e-9) + leeway
    reliability = np.clip(1 - noise / squares, 0, 1)
    # One difference is a rough measure of noise, so the pile's usual share has half the say.
    reliability = np.maximum((reliability + np.median(reliability)) / 2, _LEAST_RELIABILITY)
    lengths = np.sqrt(squares * reliability)
    for block in blocks:
        rows = table[block, : block.stop]
        rows += leeway
        rows /= lengths[block, None] * lengths[: block.stop]
        table[block, block] = (table[block, block] + table[block, block].T) / 2
        table[: block.start, block] = table[block, : block.start].T
    return table
