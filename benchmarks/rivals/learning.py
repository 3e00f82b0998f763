"""The fastest ways found to do the learning kernels' work with other libraries."""

import faiss
import numba
import numpy as np
import simsimd
from sklearn.cluster import KMeans


@numba.njit(fastmath=True)
def lvq_epoch_numba(samples, labels, prototypes, prototype_labels, learning_rate):
    for i in range(len(samples)):
        winner, least = 0, np.float32(3e38)
        for j in range(len(prototypes)):
            distance = np.float32(0)
            for x in range(samples.shape[1]):
                gap = samples[i, x] - prototypes[j, x]
                distance += gap * gap
            if distance < least:
                winner, least = j, distance
        step = np.float32(
            learning_rate if labels[i] == prototype_labels[winner] else -learning_rate
        )
        for x in range(samples.shape[1]):
            prototypes[winner, x] += step * (samples[i, x] - prototypes[winner, x])


def kmeans_sklearn(samples, start, iterations, algorithm):
    model = KMeans(
        len(start), init=start, n_init=1, max_iter=iterations, tol=0, algorithm=algorithm
    )
    model.fit(samples)
    return model.cluster_centers_, model.labels_


def standard_rows(patches):
    """Rows whose dot products are the patches' correlations."""
    rows = patches.reshape(len(patches), -1).astype(np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-9)[:, None]
    return rows


def correlation_blas(a, b):
    return standard_rows(a) @ standard_rows(b).T


def _packed(patches):
    """Padded to whole 64-bit words, for which both libraries have their fastest loops."""
    bits = np.packbits(patches.reshape(len(patches), -1), axis=1)
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8)))


def correlation_simsimd(a, b):
    pixels = a[0].size
    bits = _packed(a), _packed(b)
    inks = [np.bitwise_count(rows).sum(axis=1, dtype=np.float32) for rows in bits]
    weights = [1 / np.sqrt(np.maximum(ink * (pixels - ink), 1)) for ink in inks]
    matrix = np.asarray(simsimd.cdist(*bits, metric="hamming", dtype="bin8", out_dtype="float32"))
    matrix -= inks[0][:, None]
    matrix -= inks[1]
    matrix *= -pixels / 2
    matrix -= np.outer(*inks)
    matrix *= weights[0][:, None]
    matrix *= weights[1]
    return matrix


def nearest_faiss(a, b):
    """The nearest patch by Hamming distance: an easier job than the best correlation."""
    distances, indices = faiss.knn_hamming(_packed(a), _packed(b), 1)
    return distances[:, 0], indices[:, 0]
