"""Upright RootSIFT, VLAD over 100 centres and one linear SVM per writer, after Christlein et al.

Like `hinge`, it offers `describe(file)` and `score(known, writers, queries)`.
"""

import hashlib
from pathlib import Path

import cv2
import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from benchmarks.rivals.hinge import read

CENTRES = 100
CODEBOOK_SAMPLE = 150_000
SVM_COST = 1000


def describe(file, cache=None):
    """(keypoints, 128) SIFT descriptors; kept in the folder `cache`, if given, by file content."""
    if cache is None:
        return _upright_sift(read(file))
    stored = Path(cache, hashlib.sha256(Path(file).read_bytes()).hexdigest() + ".npy")
    if not stored.exists():
        stored.parent.mkdir(parents=True, exist_ok=True)
        partial = stored.with_suffix(".partial.npy")
        np.save(partial, describe(file))
        partial.replace(stored)
    return np.load(stored)


def score(known, writers, queries):
    """(queries, writers): each writer's SVM on each query. Only the known pages are fitted on.

    `writers` numbers the writer of each known page from 0.
    """
    centres = _fit_codebook(known)
    known, queries = (np.array([_vlad(page, centres) for page in s]) for s in (known, queries))
    # One Gram matrix serves every writer's machine.
    gram, to_known = known @ known.T, queries @ known.T
    machine = SVC(C=SVM_COST, kernel="precomputed", class_weight="balanced")
    return np.column_stack(
        [
            machine.fit(gram, np.equal(writers, writer)).decision_function(to_known)
            for writer in range(max(writers) + 1)
        ]
    )


def _upright_sift(grey):
    sift = cv2.SIFT_create()
    # The detector repeats a keypoint for each of its orientations.
    keypoints = list({(point.pt, point.size): point for point in sift.detect(grey)}.values())
    if not keypoints:
        return np.empty((0, 128), np.uint8)
    for point in keypoints:
        point.angle = 0
    return sift.compute(grey, keypoints)[1].astype(np.uint8)


def _root(descriptors):
    values = descriptors.astype(np.float32)
    return np.sqrt(values / np.maximum(values.sum(axis=1, keepdims=True), 1))


def _fit_codebook(pages):
    random = np.random.default_rng(0)
    share = CODEBOOK_SAMPLE // len(pages)
    sample = _root(np.concatenate([random.permutation(page)[:share] for page in pages]))
    return MiniBatchKMeans(CENTRES, batch_size=4096, random_state=0).fit(sample).cluster_centers_


def _vlad(descriptors, centres):
    points = _root(descriptors)
    nearest = (points @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    count = len(points)
    members = csr_array((np.ones(count), (nearest, np.arange(count))), shape=(CENTRES, count))
    residuals = (members @ (points - centres[nearest])).reshape(1, -1)
    return normalize(np.sign(residuals) * np.sqrt(np.abs(residuals)))[0]
