"""Learns labelled prototypes: k-means in each class, then LVQ1. Needs no scikit-learn."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hwfast.kernels.learning import kmeans, lvq_epoch
from hwfast.options import check_count, check_rate


def train_prototypes(
    samples: NDArray[np.float32],
    labels: NDArray[np.intp],
    *,
    clusters: int,
    keep: int | None = None,
    epochs: int,
    learning_rate: float,
    seed: int,
) -> Iterator[tuple[NDArray[np.float32], NDArray[np.intp]]]:
    """Yield the prototypes and their ascending labels, at the start and after each epoch.

    Each class starts with the centres of the `keep` tightest of its `clusters` clusters; a class
    with few distinct samples gets fewer. LVQ1 then passes over the samples `epochs` times, in a
    fresh order each time, while the rate falls evenly to zero. The prototypes change in place:
    copy those of an earlier epoch to keep them.
    """
    clusters = check_count("clusters", clusters)
    keep = clusters if keep is None else check_count("keep", keep, most=clusters)
    epochs = check_count("epochs", epochs, least=0)
    rates = np.linspace(check_rate("learning_rate", learning_rate), 0, epochs + 1)

    classes, sizes = np.unique(labels, return_counts=True)
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
    centres = [_tightest_centres(samples[rows], clusters, keep, seed) for rows in members]
    prototypes = np.concatenate(centres)
    prototype_labels = np.repeat(classes, [len(own) for own in centres])

    random = np.random.default_rng(seed)
    yield prototypes, prototype_labels
    for epoch in range(epochs):
        order = random.permutation(len(samples))
        lvq_epoch(
            samples[order],
            labels[order],
            prototypes,
            prototype_labels,
            learning_rate=rates[epoch],
            final_rate=rates[epoch + 1],
        )
        yield prototypes, prototype_labels


def _tightest_centres(
    samples: NDArray[np.float32], clusters: int, keep: int, seed: int
) -> NDArray[np.float32]:
    """Choose the clusters whose samples lie at the least mean squared distance from the centre."""
    centres, assignment = kmeans(samples, min(clusters, len(samples)), seed=seed)
    sizes = np.bincount(assignment)
    filled = np.flatnonzero(sizes)
    errors = np.square(samples - centres[assignment], dtype=np.float64).sum(axis=1)
    spreads = np.bincount(assignment, errors)[filled] / sizes[filled]
    # A lone sample has no spread to measure, and is more often an outlier than a tight cluster.
    spreads[sizes[filled] == 1] = np.inf
    return centres[filled[np.sort(np.argsort(spreads, kind="stable")[:keep])]]
