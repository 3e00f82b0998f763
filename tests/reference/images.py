"""Plain twins of the image kernels. Each takes a bool array, or a uint8 array of grey."""

import statistics
from fractions import Fraction
from itertools import pairwise, product

import numpy as np

# Chain codes: east first, then counter-clockwise.
STEPS = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]


def shifted(image, down, right):
    """Each pixel's neighbour at that offset; 0 outside the image."""
    height, width = image.shape
    padded = np.pad(image, ((abs(down),), (abs(right),)))
    return padded[abs(down) + down :, abs(right) + right :][:height, :width]


def ring(ink):
    return np.array([shifted(ink, *step) for step in STEPS], dtype=int)


def pixels_of(ink):
    return [tuple(point) for point in np.argwhere(ink).tolist()]


def otsu_threshold(grey):
    def variance(level):
        dark, light = grey[grey <= level], grey[grey > level]
        gap = Fraction(int(light.sum()), light.size) - Fraction(int(dark.sum()), dark.size)
        return dark.size * light.size * gap**2

    return max(np.unique(grey)[:-1].tolist(), key=variance, default=-1)


def label(ink, connectivity=8):
    steps = STEPS if connectivity == 8 else STEPS[::2]
    labels, count = np.zeros(ink.shape, np.int32), 0
    unseen = set(pixels_of(ink))
    for seed in pixels_of(ink):
        count += seed in unseen
        waiting = [seed]
        while waiting:
            if (pixel := waiting.pop()) in unseen:
                unseen.remove(pixel)
                labels[pixel] = count
                waiting += [(pixel[0] + down, pixel[1] + right) for down, right in steps]
    return labels, count


def components(ink, connectivity=8):
    labels, count = label(ink, connectivity)
    members = [np.argwhere(labels == number) for number in range(1, count + 1)]
    boxes = np.reshape([[*points.min(0), *points.max(0) + 1] for points in members], (-1, 4))
    centroids = np.reshape([points.mean(0) for points in members], (-1, 2))
    return boxes, np.array([len(points) for points in members]), centroids


def _offsets(size):
    return product(*(range(-(side // 2), side - side // 2) for side in size))


def erode(ink, size):
    return np.all([shifted(ink, down, right) for down, right in _offsets(size)], axis=0)


def dilate(ink, size):
    return np.any([shifted(ink, -down, -right) for down, right in _offsets(size)], axis=0)


def opening(ink, size):
    return dilate(erode(ink, size), size)


def closing(ink, size):
    height, width = size
    sheet = np.pad(ink, ((height,), (width,)))
    return erode(dilate(sheet, size), size)[height:-height, width:-width]


def loop_size(ink):
    def median_gap(rows):
        gaps = [
            after - before - 1
            for row in rows
            for before, after in pairwise(np.flatnonzero(row).tolist())
            if after - before > 1 and row[before] == row[after]
        ]
        return statistics.median_low(gaps or [0])

    labels, _ = label(ink)
    return median_gap(labels), median_gap(labels.T)


def _peel(ink, rules):
    while True:
        before = ink
        for rule in rules:
            ink = ink & ~rule(ring(ink))
        if np.array_equal(ink, before):
            return ink


def _one_arc(around, shortest):
    rises = (np.roll(around, 1, axis=0) > around).sum(0)
    return (rises == 1) & (around.sum(0) >= shortest) & (around.sum(0) <= 6)


def _south_east(around, shortest=2):
    east, north, west, south = around[::2]
    return _one_arc(around, shortest) & (north * east * south == 0) & (east * south * west == 0)


def _half_turned(rule):
    return lambda around: rule(np.roll(around, 4, axis=0))


def zhang_suen(ink):
    return _peel(ink, [_south_east, _half_turned(_south_east)])


def _yokoi(around):
    """The 4-connected number; on the paper round a pixel it gives the 8-connected one."""
    return sum(around[i] - around[i] * around[i + 1] * around[(i + 2) % 8] for i in (0, 2, 4, 6))


def thin(ink):
    def mended(around):
        return _south_east(around, shortest=3) & around[1:6].any(0)

    def spare(side):
        return lambda around: (around[side] == 0) & (_yokoi(1 - around) == 1) & (around.sum(0) > 1)

    ink = _peel(ink, [mended, _half_turned(mended)])
    return _peel(ink, [spare(2), spare(6), spare(0), spare(4)])


def connectivity_number(ink, connectivity=8):
    around = ring(ink)
    number = _yokoi(1 - around if connectivity == 8 else around)
    interior = (around[::2] if connectivity == 8 else around).all(0)
    return np.where(ink, np.where(interior, 5, number), -1).astype(np.int8)


def distance_transform(ink, metric="euclidean"):
    order = {"euclidean": 2, "chessboard": np.inf, "cityblock": 1}[metric]
    paper = np.argwhere(~np.pad(ink, 1)) - 1
    distances = np.zeros(ink.shape, np.float32)
    for pixel in pixels_of(ink):
        distances[pixel] = np.linalg.norm(paper - pixel, order, axis=1).min()
    return distances


def medial_axis(ink, metric="chessboard"):
    distances = distance_transform(ink, metric).astype(np.int32)
    around = ring(distances)[:: 1 if metric == "chessboard" else 2]
    return np.where(distances >= around.max(0), distances, 0)


def _filtered(image, down, across):
    reach = len(down) // 2
    image = sum(weight * shifted(image, i - reach, 0) for i, weight in enumerate(down))
    return sum(weight * shifted(image, 0, i - reach) for i, weight in enumerate(across))


def _is_straight(window):
    points = np.argwhere(window)
    return np.linalg.eigvalsh(np.cov(points.T, bias=True))[0] <= 0.4 + 1e-9


def facet_corners(ink, threshold=0.9):
    binomial = [1, 6, 15, 20, 15, 6, 1]
    sheet = np.pad(ink, 4)
    smooth = _filtered(sheet / 64**2, binomial, binomial)
    mean, slope, bend = [0.25, 0.5, 0.25], [-0.5, 0, 0.5], [1, -2, 1]
    x, y = _filtered(smooth, mean, slope), _filtered(smooth, slope, mean)
    xx, yy = _filtered(smooth, mean, bend), _filtered(smooth, bend, mean)
    xy = _filtered(smooth, slope, slope)
    gradient = np.hypot(x, y)
    curvature = (x * x * yy - 2 * x * y * xy + y * y * xx) / np.maximum(gradient, 1e-9) ** 3
    height = sum(shifted(smooth, *step) for step in STEPS[::2]) / 4
    corners = (sheet & (gradient >= height / 4) & (2 * abs(curvature) > threshold))[4:-4, 4:-4]
    for row, column in pixels_of(corners):
        corners[row, column] = not _is_straight(sheet[row : row + 9, column : column + 9])
    return corners


def contours(ink):
    """(start, codes, is_hole) of each border, by walking along the cracks between pixels."""
    inked, passed, borders = set(pixels_of(ink)), set(), []
    for start, side in product(pixels_of(ink), (4, 0)):
        if (start[0], start[1] + STEPS[side][1]) in inked or (start, side) in passed:
            continue
        pixel, facing, codes = start, side, []
        while (pixel, facing) not in passed:
            passed.add((pixel, facing))
            for code, then_facing in ((facing + 1, facing - 2), (facing + 2, facing)):
                down, right = STEPS[code % 8]
                if (neighbour := (pixel[0] + down, pixel[1] + right)) in inked:
                    pixel, facing = neighbour, then_facing % 8
                    codes.append(code % 8)
                    break
            else:
                facing = (facing + 2) % 8
        borders.append((start, codes, side == 0))
    return borders
