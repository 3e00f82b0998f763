"""Average linkage on a matrix of similarities."""

import numpy as np

from hwfast.matching.embeddings import Indices, Vectors


def link(similarity: Vectors, least: float) -> Indices:
    """Merge groups while the mean similarity between two is at least `least`; spoils the matrix.

    Groups are numbered in order of first appearance. This is the nearest-neighbour chain, in place:
    SciPy's would take two copies of the matrix in doubles.
    """
    count = len(similarity)
    np.fill_diagonal(similarity, -np.inf)
    closed = np.zeros(count, np.float32)  # minus infinity for groups that can merge no more
    sizes = np.ones(count, np.float32)
    parents = np.arange(count)
    for start in range(count):
        chain = [start]
        while closed[start] == 0:
            last = chain[-1]
            row = similarity[last] + closed
            nearest = int(row.argmax())
            if np.isnan(row[nearest]):  # no comparison with it holds, so the chain would never end
                raise ValueError("a similarity is not a number")
            if row[nearest] < least:
                closed[chain.pop()] = -np.inf
            elif len(chain) > 1 and row[chain[-2]] >= row[nearest]:
                kept, gone = sorted((chain.pop(), chain.pop()))
                total = sizes[kept] + sizes[gone]
                merged = (similarity[kept] * sizes[kept] + similarity[gone] * sizes[gone]) / total
                similarity[kept] = similarity[:, kept] = merged
                sizes[kept], parents[gone], closed[gone] = total, kept, -np.inf
            else:
                chain.append(nearest)
            chain = chain or [start]
    for page in range(count):  # a parent comes first, so it already points to its root
        parents[page] = parents[parents[page]]
    return np.unique(parents, return_inverse=True)[1]
