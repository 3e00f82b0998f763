"""Groups an unlabelled pile of pages by hand."""

from collections.abc import Sequence

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.errors import HwfastError
from hwfast.matching.embeddings import Indices, Pages, Vectors, spread_evenly
from hwfast.matching.linkage import link
from hwfast.matching.whitening import MILD_RIDGE, MOST_FITTED_PAGES, Space, dot_rows
from hwfast.methods.base import Description, Method

MOST_PAGES = 40_000
"""The likenesses of so many take 6.4 GB."""

# Pages belong together when they share more than half of what is no noise in them.
_SAME_HAND = 0.52
_LEAST_SIGNAL = 0.42
_MOST_CONTEXT = 128
_PAGES_A_BLOCK = 1024


@one_blas_thread
def group_pages(
    method: Method,
    descriptions: Sequence[Description],
    context: Sequence[Description] = (),
    least_likeness: float = _SAME_HAND,
) -> Indices:
    """Number each page's group from 0, in order of first appearance.

    `context` is a gallery's pages, which help to show how hands differ; only a sample is read.
    """
    if len(descriptions) > MOST_PAGES:
        raise HwfastError(f"at most {MOST_PAGES:,} pages can be grouped, not {len(descriptions):,}")
    shown = spread_evenly(context, _MOST_CONTEXT)
    sample = Pages.of(method, shown + spread_evenly(descriptions, MOST_FITTED_PAGES - len(shown)))
    space, leeway = fit_unlabelled(method, sample)
    return link(_likenesses(method, descriptions, space, leeway), least_likeness)


def fit_unlabelled(method: Method, sample: Pages) -> tuple[Space, float]:
    """Fit a space in which no hand counts more for having many pages.

    Also gives the squared length by which its centre may be off: the centre of a few hands is one
    of their own making, and from it even the pages of one writer would point apart.
    """
    centred = sample.summaries - sample.summaries.mean(axis=0)
    squares, noise = dot_rows(centred, centred), sample.noise()
    distances = squares[:, None] + squares - 2 * centred @ centred.T
    rough_groups = link(-distances / (noise[:, None] + noise + method.drift + 1e-9), -1)
    count = int(rough_groups.max()) + 1

    # The first contrast stays out of the fit, so that it can measure noise afterwards. Hard
    # whitening would remove the very axes that part a few hands.
    fitted = Pages(sample.summaries, sample.contrasts[:, 1:])
    space = Space(fitted, rough_groups, MILD_RIDGE + 2 / count)
    halves = sample.contrasts[:, 0]
    gain = space.squared_lengths(halves).sum() / max(dot_rows(halves, halves).sum(), 1e-9)
    return space, float(1.3 * method.drift * gain / count)


def _likenesses(
    method: Method, descriptions: Sequence[Description], space: Space, leeway: float
) -> Vectors:
    """Cosines, raised by as much as each page's noise lowers them."""
    count = len(descriptions)
    blocks = [slice(start, start + _PAGES_A_BLOCK) for start in range(0, count, _PAGES_A_BLOCK)]
    centred = np.empty((count, len(space.centre)), np.float32)
    noise = np.empty(count, np.float32)
    likeness = np.empty((count, count), np.float32)
    for block in blocks:
        pages = Pages.of(method, descriptions[block])
        centred[block] = pages.summaries - space.centre
        noise[block] = space.squared_lengths(pages.contrasts[:, 0])
        likeness[block, : block.stop] = space.filters(centred[block]) @ centred[: block.stop].T
    squares = np.maximum(likeness.diagonal(), 1e-9) + leeway
    signal = np.clip(1 - noise / squares, 0, 1)
    # One contrast is a rough measure of noise, so the pile's usual share has half the say.
    lengths = np.sqrt(squares * np.maximum((signal + np.median(signal)) / 2, _LEAST_SIGNAL))
    for block in blocks:
        rows = likeness[block, : block.stop]
        rows += leeway
        rows /= lengths[block, None] * lengths[: block.stop]
        likeness[block, block] = (likeness[block, block] + likeness[block, block].T) / 2
        likeness[: block.start, block] = likeness[block, : block.start].T
    return likeness
