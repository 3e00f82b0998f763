"""What the evidence is drawn from: writings, and the squared distances between them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hwfast.lazy import choose
from hwfast.matching.embeddings import Block, Embeddings, LazyEmbeddings, Vectors, at_intervals

Floats = NDArray[np.floating[Any]]

RIVALS = 16
"""How many of the nearest other hands a pair is set against. More add time and nothing else."""

MOST_POOLED = 128
"""Of more pages by one hand, so many are taken at even intervals."""

# The squared distance in some block, over its noise, below which two pages show the same ink.
# Different pages of five collections came no nearer than 0.5.
_COPY = 0.4


class Profile(NamedTuple):
    """All but the vector of a writing. For many writings, the fields have leading axes."""

    noise: Floats
    """(block): the expected squared error, which is 0 where the method cannot tell."""
    traits: Floats
    """(trait): see `Method.traits`."""
    pages: Floats
    """How many pages of equal weight it amounts to."""
    variation: Floats
    """The log of the squared distance between those pages, over their noise; 0 for one page."""

    @classmethod
    def stack(cls, profiles: Sequence[Self]) -> Self:
        return cls(*map(np.array, zip(*profiles, strict=True)))

    def at(self, *index: Any) -> Self:
        return type(self)(*(field[index] for field in self))


class Writing(NamedTuple):
    """One page, or several that are taken to be by one hand."""

    blocks: tuple[Vectors, ...]
    """The blocks of the embedding that have a gain, each times it."""
    profile: Profile


def writings_of(pages: LazyEmbeddings) -> list[Writing]:
    """One for each page."""
    loaded = pages.load()
    spans = spans_of(pages.blocks, loaded.vectors.shape[1])
    blocks = [loaded.vectors[:, span] * np.float32(gain) for span, gain in spans]
    return list(map(Writing, zip(*blocks, strict=True), profiles_of(pages, loaded)))


def profiles_of(pages: LazyEmbeddings, loaded: Embeddings) -> list[Profile]:
    """One for each of those that have been `loaded` from the pages."""
    spans = spans_of(pages.blocks, loaded.vectors.shape[1])
    errors = [(loaded.differences[..., span], gain) for span, gain in spans]
    noise = np.transpose([np.einsum("ijk,ijk->i", x, x) * (gain**2 / 3) for x, gain in errors])
    traits, ones = pages.traits_of(loaded.vectors), np.ones(len(loaded))
    profiles = Profile(noise.astype(np.float64), traits, ones, 0 * ones)
    return [profiles.at(n) for n in range(len(loaded))]


def spans_of(blocks: Sequence[Block], width: int) -> list[tuple[slice, float]]:
    """Where each block that has a gain lies in an embedding, and its gain."""
    blocks = blocks or [Block(width, 1)]
    ends = np.cumsum([block.size for block in blocks]).tolist()
    return [(slice(e - b.size, e), b.gain) for e, b in zip(ends, blocks, strict=True) if b.gain]


def distances_between(writings: Sequence[Writing]) -> Floats:
    """(writing, writing, block), squared."""
    tables = []
    for rows in zip(*(writing.blocks for writing in writings), strict=True):
        shifted = np.array(rows)
        shifted -= rows[0]  # or a large common part would cost the digits
        tables.append(shifted @ shifted.T)
    products = np.stack(tables, axis=-1, dtype=np.float64)
    squares = products.diagonal().T
    distances: Floats = np.maximum(squares[:, None] + squares - 2 * products, 0)
    return distances


def are_copies(distances: Floats, profiles: Profile) -> NDArray[np.bool_]:
    """(writing, writing), from their `distances_between`."""
    noise = profiles.noise[:, None] + profiles.noise
    return np.asarray((distances <= _COPY * noise).any(axis=2))


def medoid(writings: Sequence[Writing]) -> int:
    """The writing that is nearest to the others; of two, the first."""
    return int(distances_between(writings).sum(axis=(1, 2)).astype(np.float32).argmin())


def weights_of(pages: Sequence[Writing]) -> Floats:
    """Each page's say among pages by one hand: the inverse of its noise, as a share."""
    weights = 1 / np.maximum([page.profile.noise.sum() for page in pages], 1e-9)
    # A page too short to show its noise must not outweigh the rest.
    weights = np.minimum(weights, 2 * np.median(weights))
    shares: Floats = weights / weights.sum()
    return shares


def pool(pages: Sequence[Writing]) -> Writing:
    """The weighted mean of pages by one hand. Copies of a page count once."""
    if len(pages) == 1:
        return pages[0]
    pages = choose(pages, at_intervals(len(pages), MOST_POOLED))
    profiles = Profile.stack([page.profile for page in pages])
    distances = distances_between(pages)
    is_copy = np.tril(are_copies(distances, profiles), -1).any(axis=1)
    if is_copy.any():
        return pool([pages[n] for n in np.flatnonzero(~is_copy).tolist()])
    weights, noise = weights_of(pages), profiles.noise.sum(axis=1)
    ratios = distances.sum(axis=2) / np.maximum(noise[:, None] + noise, 1e-9)
    variation = np.log(np.median(ratios[np.triu_indices(len(pages), 1)])) * noise.all()
    rows = zip(*(page.blocks for page in pages), strict=True)
    return Writing(
        tuple(weights.astype(np.float32) @ np.array(block) for block in rows),
        Profile(
            weights**2 @ profiles.noise,
            weights @ profiles.traits,
            1 / (weights @ weights),
            variation,
        ),
    )


class Lineups(NamedTuple):
    """Cases to weigh. In each, writings 0 and 1 are compared, and the rest are their rivals."""

    distances: Floats
    """(case, writing, writing), squared, over all blocks."""
    block_distances: Floats
    """(case, 2, writing, block): those of the two that are compared."""
    profiles: Profile
    """(case, writing, ...)."""
    is_present: NDArray[np.bool_]
    """(case, writing): a case with fewer than RIVALS rivals is padded."""


def line_up(cases: Sequence[Sequence[Writing]]) -> Lineups:
    size = RIVALS + 2
    distances = np.zeros((len(cases), size, size, len(cases[0][0].blocks)))
    profiles = []
    for table, case in zip(distances, cases, strict=True):
        table[: len(case), : len(case)] = distances_between(case)
        padded = [*case, *[case[0]] * (size - len(case))]
        profiles.append(Profile.stack([writing.profile for writing in padded]))
    is_present = np.arange(size) < np.array([[len(case)] for case in cases])
    return Lineups(
        distances.sum(axis=3), distances[:, :2].copy(), Profile.stack(profiles), is_present
    )
