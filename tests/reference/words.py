"""Plain twins of the word features. Each takes the bool picture of one word.

Thinning, corners, the medial axis and chain codes come from the kernels, which have twins of their
own.
"""

import math
from collections import Counter
from itertools import groupby, pairwise, product

import numpy as np
from scipy import ndimage

from hwfast import kernels
from tests.reference.images import STEPS, closing, dilate, opening, pixels_of

SQUARE = 3, 3


def ratio(a, b):
    return a / max(b, 1)


def with_fine_strokes(smooth, ink):
    far = ink & ~dilate(smooth, SQUARE)
    return smooth | ink & (dilate(far, SQUARE) | closing(smooth, SQUARE))


def box_of(ink):
    rows, columns = np.nonzero(ink)
    return rows.min(), columns.min(), rows.max() + 1, columns.max() + 1


def stroke_measures(ink):
    """Angles are in ticks of 2.5 degrees."""
    measures = []
    for chord in 8, 16:
        counts, total = Counter(), 0
        for contour in kernels.contours(ink):
            points, length = contour.points.tolist(), len(contour.codes)
            if length < 2 * chord:
                continue
            smooth = [
                np.sum([points[(i + j) % length] for j in (1, 2, 3, 4)], 0) for i in range(length)
            ]
            angles = []
            for i in range(length):
                down, right = smooth[(i + chord) % length] - smooth[i]
                angles.append(round(math.degrees(math.atan2(-down, right)) / 2.5))
            for i in range(0, length - 1, 2):
                turn = (angles[(i + chord) % length] - angles[i] + 71) % 144 - 71
                counts["heading", (angles[i] + 3) // 6 % 12] += 1
                counts["bend", min(max((turn + 6) // 12, -4), 4) + 4] += 1
                if abs(turn) > 8:
                    facing = angles[i] + int(turn / 2) - 36
                    counts["bulge" if turn > 0 else "hollow", (facing + 9) // 18 % 8] += 1
                total += 1
        for kind, bins in ("heading", 12), ("bend", 9), ("hollow", 8), ("bulge", 8):
            measures += [math.sqrt(ratio(counts[kind, i], total)) for i in range(bins)]
    return measures


def skeleton_nodes(skeleton, pen):
    pixels, nodes, forks = set(pixels_of(skeleton)), {}, {}

    def forks_near(y, x, reach):
        return [fork for fork in forks if max(abs(y - fork[0]), abs(x - fork[1])) <= reach]

    for y, x in sorted(pixels):
        arms = sum(
            (y + down, x + right) in pixels
            and not (down and right and {(y + down, x), (y, x + right)} & pixels)
            for down, right in STEPS
        )
        if arms < 2:
            nodes[y, x] = "ends" if arms else "isolated"
        elif arms > 2:
            fork = next(iter(forks_near(y, x, int(1.5 * pen) + 1)), (y, x))
            forks[fork] = forks.get(fork, 2) + arms - 2
    for end in [point for point, kind in nodes.items() if kind == "ends"]:
        if stems := [fork for fork in forks_near(*end, int(pen)) if forks[fork] > 2]:
            forks[stems[0]] -= 1
            del nodes[end]
    kinds = {3: "branches", 4: "crossings"}
    return nodes | {fork: kinds[min(arms, 4)] for fork, arms in forks.items() if arms > 2}


def cell_features(word, columns=4, rows=3):
    ink = with_fine_strokes(opening(word, SQUARE), word)
    skeleton, axis = kernels.thin(ink), kernels.medial_axis(ink)
    top, left, bottom, right = box_of(ink)
    height, width, pen = bottom - top, right - left, ink.sum() / skeleton.sum()
    features = [pen, axis.sum() / ink.sum(), width / height, axis.max()]

    points = list(skeleton_nodes(skeleton, pen).items())
    points += [(point, "corners") for point in pixels_of(kernels.facet_corners(skeleton))]
    points += [(point, "skeleton") for point in pixels_of(skeleton)]
    points += [(point, "area") for point in product(range(top, bottom), range(left, right))]
    counts = Counter(
        ((y - top) * rows // height, (x - left) * columns // width, kind) for (y, x), kind in points
    )
    for cell in product(range(rows), range(columns)):
        kinds = "isolated", "corners", "crossings", "branches", "ends"
        features += [counts[*cell, kind] for kind in kinds]
        features.append(ratio(counts[*cell, "skeleton"], counts[*cell, "area"]))
    return features + stroke_measures(ink)


def strokes_by_row(ink):
    return [sum(inked for inked, _ in groupby(row)) for row in ink.tolist()]


def body_rows(ink):
    profile = np.array(strokes_by_row(ink))
    excess = np.cumsum([0, *(5 * profile.sum() * profile - 3 * (profile**2).sum())])
    stretches = [(top, bottom) for bottom in range(len(excess)) for top in reversed(range(bottom))]
    return max(stretches, key=lambda rows: excess[rows[1]] - excess[rows[0]])


def extrema(outer):
    """The middles of the level stretches that are higher, or lower, than those on both sides."""
    peaks, troughs = [], []
    for contour in outer:
        points = contour.points.tolist()
        first = next((i for i in range(len(points)) if points[i][0] != points[i - 1][0]), None)
        if first is None:
            continue
        flats = [list(flat) for _, flat in groupby(points[first:] + points[:first], lambda p: p[0])]
        if first > 0:
            flats.insert(0, flats.pop())  # The one that holds the start.
        turns = []
        for i, flat in enumerate(flats):
            before, after = flats[i - 1][-1], flats[(i + 1) % len(flats)][0]
            if before[0] != after[0]:
                continue
            if turns and abs(turns[-1][0] - flat[0][0]) == 1:
                turns.pop()  # A level edge flickers.
            else:
                turns.append((flat[0][0], (flat[0][1] + flat[-1][1] + 1) / 2, before, after))
        for row, middle, before, after in turns:
            if before[0] > row and after[1] <= before[1]:
                peaks.append((row, middle))
            if before[0] < row and after[1] >= before[1]:
                troughs.append((row + 1, middle))
    return peaks, troughs


def baseline(points, edge, body, centre):
    """The fitted line's row at the centre, the number of its points, and their scatter."""
    points = [point for point in points if abs(point[0] - edge) <= body / 2]
    if not points:
        return edge, 0, 0
    y, x = np.array(points).T
    line = np.polyfit(x, y, 1) if np.ptp(x) >= 2 * body else [y.mean()]
    return np.polyval(line, centre), len(x), np.abs(y - np.polyval(line, x)).mean()


def geometry_features(word):
    votes = ndimage.convolve(word.astype(int), np.ones(SQUARE, int), mode="constant")
    ink = with_fine_strokes(votes >= 5, word)
    closed = closing(ink, SQUARE)
    solid = ndimage.binary_fill_holes(closed)
    outer = kernels.contours(solid)
    top, left, bottom, right = box_of(ink)
    body_top, body_bottom = body_rows(ink)
    (upper, peaks, above), (lower, troughs, below) = (
        baseline(points, edge, body_bottom - body_top, (left + right) / 2)
        for points, edge in zip(extrema(outer), (body_top, body_bottom), strict=True)
    )
    strokes = strokes_by_row(ink)
    gaps = [b - a - 1 for a, b in pairwise(np.flatnonzero(ink[np.argmax(strokes)])) if b > a + 1]
    length, area, letter = right - left, ink.sum(), ratio(sum(gaps), len(gaps))
    body, ascender, descender = max(lower - upper, 0), max(upper - top, 0), max(bottom - lower, 0)
    contour = sum(len(contour.codes) for contour in kernels.contours(ink))
    loops = ndimage.label(solid & ~closed)[1]
    return [
        *(length, area, letter, body, ascender, descender),
        *(ratio(ascender, body), ratio(descender, body), ratio(descender, ascender)),
        *(ratio(body, letter), ratio(2 * area, contour), area / sum(strokes), contour / length),
        *(length / max(strokes), length / len(outer), 100 * loops / length),
        *(ratio((solid & ~closed).sum(), loops), 100 * peaks / length, 100 * troughs / length),
        *(above, below, *stroke_measures(ink)),
    ]
