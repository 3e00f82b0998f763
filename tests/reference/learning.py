"""Plain twins of the kernels in hwfast.kernels.learning."""

import numpy as np


def squared_distances(sample, prototypes):
    """In double precision, summed in the kernel's order: 16 partial sums, folded in halves."""
    terms = (prototypes.astype(np.float64) - sample.astype(np.float64)) ** 2
    sums = np.zeros((16, len(prototypes)))
    for i, column in enumerate(terms.T):
        sums[i % 16] += column
    for half in (8, 4, 2, 1):
        sums = sums[:half] + sums[half:]
    return sums[0]


def nearest_prototypes(samples, prototypes):
    distances = np.array([squared_distances(sample, prototypes) for sample in samples])
    return distances.argmin(axis=1), distances.min(axis=1)


def lvq_epoch(samples, labels, prototypes, prototype_labels, learning_rate, final_rate):
    for i, (sample, label) in enumerate(zip(samples, labels, strict=True)):
        rate = np.float32(learning_rate + (final_rate - learning_rate) * i / len(samples))
        winner = squared_distances(sample, prototypes).argmin()
        if prototype_labels[winner] == label:
            prototypes[winner] += rate * (sample - prototypes[winner])
        else:
            prototypes[winner] -= rate * (sample - prototypes[winner])


def kmeans(samples, start, max_iterations):
    centres = start.copy()
    assignment, distances = nearest_prototypes(samples, centres)
    for _ in range(max_iterations):
        for cluster in range(len(centres)):
            sizes = np.bincount(assignment, minlength=len(centres))
            spare = np.where(sizes[assignment] > 1, distances, 0)
            if sizes[cluster] == 0 and spare.max() > 0:
                assignment[spare.argmax()] = cluster
        for cluster in np.unique(assignment):
            members = samples[assignment == cluster].astype(np.float64)
            centres[cluster] = sum(members) / len(members)
        before = assignment
        assignment, distances = nearest_prototypes(samples, centres)
        if np.array_equal(before, assignment):
            break
    return centres, assignment


def binary_correlation(a, b):
    correlations = np.zeros((len(a), len(b)))
    for i, x in enumerate(a != 0):
        for j, y in enumerate(b != 0):
            n11, n10, n01, n00 = (
                int(np.count_nonzero(pixels)) for pixels in (x & y, x & ~y, ~x & y, ~x & ~y)
            )
            spread = (n11 + n10) * (n01 + n00) * (n11 + n01) * (n10 + n00)
            correlations[i, j] = (n11 * n00 - n10 * n01) / spread**0.5 if spread else 0
    return correlations
