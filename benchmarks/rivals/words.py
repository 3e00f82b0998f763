"""The word methods' steps on OpenCV, scikit-image, NumPy and Numba, each by its quickest route.

It does less than hwfast: lines must be straight, and words come from the paper's
closing. Ink is a uint8 array of 0 and 255.
"""

import cv2
import numpy as np
from scipy.signal import find_peaks
from skimage.morphology import skeletonize
from sklearn.cluster import KMeans

from benchmarks.rivals.images import SQUARE, facet_corners, padded
from benchmarks.rivals.learning import lvq_epoch_numba
from hwfast.methods.word_scaling import fit_scaling, squared_distances

ORDINARY_LOOP = 16


def _borders(ink, mode=cv2.RETR_LIST):
    return [border[:, 0] for border in cv2.findContours(ink, mode, cv2.CHAIN_APPROX_NONE)[0]]


def _sharpest_slope(columns, rows, slopes):
    levels = (rows - slopes[:, None] * columns).astype(np.intp)
    return slopes[np.argmax([np.square(np.bincount(row - row.min())).sum() for row in levels])]


def _turned(ink, slope, zoom=1.0):
    height, width = ink.shape
    matrix = cv2.getRotationMatrix2D((0, 0), np.degrees(np.arctan(slope)), zoom)
    corners = matrix[:, :2] @ [[0, width, 0, width], [0, 0, height, height]]
    matrix[:, 2] = 2 - corners.min(axis=1)
    turned = cv2.warpAffine(ink, matrix, np.ptp(corners, axis=1).astype(int) + 5)
    return cv2.threshold(turned, 127, 255, cv2.THRESH_BINARY)[1]


def threshold(grey):
    return cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]


def find_words(ink):
    """Gives each word's own ink, level, and the zoom that brings the writing to one size."""
    columns, rows = 4 * cv2.findNonZero(ink[::4, ::4]).reshape(-1, 2).T
    ink = _turned(ink, _sharpest_slope(columns, rows, np.linspace(-0.2, 0.2, 41)))
    gaps = np.diff(np.flatnonzero(ink[::8]))
    loop = int(np.median(gaps[(gaps > 1) & (gaps < ink.shape[1] / 40)]))
    profile = cv2.reduce(ink, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).astype(np.float32)
    profile = cv2.GaussianBlur(profile, (1, 0), 0, sigmaY=1.5 * loop).ravel()
    middles = find_peaks(profile, prominence=profile.max() / 20)[0]
    closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((loop // 2 + 1, 2 * loop), np.uint8))
    closed[(middles[1:] + middles[:-1]) // 2] = 0
    words = []
    for blob in cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(blob)
        if min(width, height) > 1.5 * loop:
            mask = np.zeros((height, width), np.uint8)
            cv2.drawContours(mask, [blob], 0, 255, cv2.FILLED, offset=(-left, -top))
            words.append(mask & ink[top : top + height, left : left + width])
    return words, ORDINARY_LOOP / loop


def _cropped(ink):
    left, top, width, height = cv2.boundingRect(ink)
    return ink[top : top + height, left : left + width]


def _with_fine_strokes(smooth, ink):
    far = ink & ~cv2.dilate(smooth, SQUARE)
    return smooth | ink & (
        cv2.dilate(far, SQUARE) | cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, SQUARE)
    )


def _stroke_measures(borders):
    points = np.concatenate(borders).astype(np.float32)
    lengths = np.array([len(border) for border in borders])
    length, start = np.repeat(lengths, lengths), np.repeat(np.cumsum(lengths) - lengths, lengths)
    place = np.arange(len(points)) - start

    def ahead(values, steps):
        return values.take(start + (place + steps) % length, axis=0)

    points += ahead(points, 1)
    points += ahead(points, 2)
    counts = []
    for steps in 8, 16:
        chords = ahead(points, steps) - points
        angle = np.degrees(np.arctan2(-chords[:, 1], chords[:, 0]))
        turn = (ahead(angle, steps) - angle + 180) % 360 - 180
        side = np.rint((angle + turn / 2) / 45).astype(np.intp) % 8
        counts += [
            np.bincount(np.rint(angle / 15).astype(np.intp) % 12, minlength=12),
            np.bincount(np.rint(turn / 30).clip(-4, 4).astype(np.intp) + 4, minlength=9),
            np.bincount(side[turn < -20], minlength=8),
            np.bincount(side[turn > 20], minlength=8),
        ]
    return np.sqrt(np.concatenate(counts) / len(points))


# For each ring of eight neighbours, as a byte: 0 isolated, 2 crossing, 3 branch, 4 end, 6 none.
_RING = np.float32([[1, 2, 4], [128, 0, 8], [64, 32, 16]])
_ARMS = np.array([(code & ~(code >> 1 | code << 7) & 255).bit_count() for code in range(256)])
_KINDS = np.array([0, 4, 6, 3, 2])[_ARMS]


def cell_features(word, zoom):
    drawn = _turned(word, 0, zoom)
    ink = padded(
        _cropped(_with_fine_strokes(cv2.morphologyEx(drawn, cv2.MORPH_OPEN, SQUARE), drawn))
    )
    skeleton = skeletonize(ink).view(np.uint8)
    depth = cv2.distanceTransform(ink, cv2.DIST_C, 3)
    axis = depth[(depth >= cv2.dilate(depth, SQUARE)) & (ink > 0)]
    columns, rows = cv2.findNonZero(skeleton).reshape(-1, 2).T
    (height, width), area = ink.shape, cv2.countNonZero(ink)
    cells = rows * 3 // height * 4 + columns * 4 // width
    kinds = _KINDS[cv2.filter2D(skeleton, -1, _RING)[rows, columns]]
    table = np.bincount(cells * 7 + kinds, minlength=84).reshape(12, 7)[:, :6].astype(float)
    table[:, 1] = np.bincount(cells, facet_corners(skeleton)[rows, columns], 12)
    table[:, 5] = np.bincount(cells, minlength=12) * 12 / ink.size
    whole = area / len(rows), axis.sum() / area, width / height, axis.max()
    return np.concatenate([whole, table.ravel(), _stroke_measures(_borders(ink))])


def _baseline(points, low, high, edge, centre):
    """The fitted line's row at the centre, its points and their scatter."""
    x, y = points[(points[:, 1] >= low) & (points[:, 1] <= high)].T
    if len(x) == 0:
        return edge, 0, 0
    along, down = x - x.mean(), y - y.mean()
    slope = along @ down / (along @ along) if np.ptp(x) >= 2 * (high - low) else 0
    return y.mean() + slope * (centre - x.mean()), len(x), np.abs(down - slope * along).mean()


def geometry_features(word, zoom):
    marks = [
        border
        for border in cv2.findContours(word, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        if max(cv2.boundingRect(border)[2:]) * zoom < ORDINARY_LOOP
    ]
    plain = cv2.drawContours(word.copy(), marks, -1, 0, cv2.FILLED)
    word = plain if cv2.countNonZero(plain) else word
    columns, rows = cv2.findNonZero(word).reshape(-1, 2)[::3].T
    drawn = _turned(word, _sharpest_slope(columns, rows, np.linspace(-0.1, 0.1, 9)), zoom)
    ink = padded(_cropped(_with_fine_strokes(cv2.medianBlur(drawn, 3), drawn)))
    closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, SQUARE)
    outlines = _borders(closed, cv2.RETR_EXTERNAL)
    loops = cv2.drawContours(np.zeros_like(ink), outlines, -1, 255, cv2.FILLED) & ~closed
    loop_count = cv2.connectedComponents(loops, connectivity=4)[0] - 1

    points = np.concatenate(outlines)
    moves = np.flatnonzero(np.diff(points[:, 1]))
    turns = np.diff(points[moves + 1, 1] - points[moves, 1])
    extrema = (points[moves[:-1] + 1] + points[moves[1:]]) / 2
    strokes = np.count_nonzero(ink[:, 1:] > ink[:, :-1], axis=1)
    top, bottom = np.flatnonzero(strokes >= strokes.max() / 2)[[0, -1]]
    (height, length), half, area = ink.shape, (bottom - top + 1) / 2, cv2.countNonZero(ink)
    upper, peaks, above = _baseline(extrema[turns > 0], top - half, top + half, top, length / 2)
    lower, troughs, below = _baseline(
        extrema[turns < 0], bottom - half, bottom + half, bottom, length / 2
    )
    gaps = np.diff(np.flatnonzero(ink[strokes.argmax()])) - 1
    letter = gaps.sum() / max(strokes.max() - 1, 1)
    body, ascender, descender = max(lower - upper, 0), max(upper, 0), max(height - lower, 0)
    borders = _borders(ink)
    border = sum(map(len, borders))
    ratios = np.array([
        (ascender, body), (descender, body), (descender, ascender), (body, letter),
        (2 * area, border), (area, strokes.sum()), (border, length), (length, strokes.max()),
        (length, len(outlines)), (100 * loop_count, length), (cv2.countNonZero(loops), loop_count),
        (100 * peaks, length), (100 * troughs, length),
    ])  # fmt: skip
    sizes = length, area, letter, body, ascender, descender
    shares = ratios[:, 0] / np.maximum(ratios[:, 1], 1)
    return np.concatenate([sizes, shares, (above, below), _stroke_measures(borders)])


def describe(ink, method):
    """The columns are those of the method of that name."""
    measure = {"word-lvq": cell_features, "word-geometry": geometry_features}[method]
    words, zoom = find_words(ink)
    return np.array([measure(word, zoom) for word in words], np.float32)


def identify(known, writers, queries, clusters=5, epochs=10):
    """word-lvq's answer for each query. `writers` ascend. The weighing is hwfast's, in NumPy."""
    words = np.log1p(10 * np.concatenate(known))
    labels = np.repeat(writers, [len(page) for page in known])
    scaling = fit_scaling("discriminant", words, labels, pen=0)
    words = (words - scaling["centre"]) @ scaling["axes"]
    kmeans = KMeans(clusters, n_init=1, random_state=0)
    everybody = np.unique(writers)
    prototypes = np.concatenate(
        [kmeans.fit(words[labels == w]).cluster_centers_ for w in everybody]
    )
    random = np.random.default_rng(0)
    for rate in np.linspace(0.01, 0, epochs, endpoint=False):
        order = random.permutation(len(words))
        lvq_epoch_numba(words[order], labels[order], prototypes, everybody.repeat(clusters), rate)
    answers = []
    for query in queries:
        asked = (np.log1p(10 * query) - scaling["centre"]) @ scaling["axes"]
        distances = squared_distances(asked, prototypes).reshape(len(asked), -1, clusters)
        answers.append(np.sqrt(distances.min(axis=2)).mean(axis=0).argmin())
    return np.array(answers)
