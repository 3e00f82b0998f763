"""The two word methods as published, in plain Python on hwfast.kernels. Masks are page-sized."""

from itertools import pairwise, product

import numpy as np

from hwfast import kernels
from tests.reference.words import box_of, ratio


def dey_ink(grey):
    ink = kernels.binarize(grey)
    opened = kernels.opening(ink, (3, 3))
    return opened if opened.any() else ink


def dey_words(ink):
    """The box of each word."""
    if not ink.any():
        return []
    loop, _ = kernels.loop_size(ink)
    labels, count = kernels.label(kernels.closing(ink, (max(1, loop // 2), max(1, 2 * loop))))
    lines = max(len(set(column.tolist()) - {0}) for column in labels.T)
    line_height = (box_of(ink)[2] - box_of(ink)[0]) / lines
    (rows, columns), boxes = np.nonzero(ink), []
    for label in range(1, count + 1):
        own = labels[rows, columns] == label
        inked = np.unique(columns[own])
        starts = inked[1:][np.diff(inked) - 1 > loop]
        for left, right in pairwise([0, *starts, ink.shape[1]]):
            part = own & (left <= columns) & (columns < right)
            top = cut = rows[part].min()
            profile = np.bincount(rows[part] - top)
            if (height := len(profile)) > line_height:
                cut += height // 4 + profile[height // 4 : height - height // 4].argmin()
            for word in part & (rows < cut), part & (rows >= cut):
                if word.any():
                    y, x = rows[word], columns[word]
                    boxes.append((y.min(), x.min(), y.max() + 1, x.max() + 1))
    return boxes


def dey_nodes(skeleton, pen):
    """Masks of the isolated points, crossings, branches and ends."""

    def beside(down, right):
        return np.roll(np.pad(skeleton, 1), (-down, -right), (0, 1))[1:-1, 1:-1]

    isolated = kernels.connectivity_number(skeleton, connectivity=8) == 0
    ends = skeleton & (sum(beside(*step) for step in product((-1, 0, 1), repeat=2)) == 2)
    arms = kernels.connectivity_number(skeleton, connectivity=4) % 5
    for down, right in product((-1, 1), repeat=2):
        arms += beside(down, right) & (beside(down, 0) == beside(0, right))
    reach, forks = int(1.5 * pen) + 1, {}
    for y, x in np.argwhere(skeleton & (arms > 2)).tolist():
        near = (fork for fork in forks if max(abs(y - fork[0]), abs(x - fork[1])) <= reach)
        fork = next(near, (y, x))
        forks[fork] = forks.get(fork, 2) + int(arms[y, x]) - 2
    merged = np.zeros(skeleton.shape, int)
    for fork, count in forks.items():
        merged[fork] = count
    return isolated, merged > 3, merged == 3, ends


def dey_features(ink, boxes):
    skeleton, axis = kernels.zhang_suen(ink), kernels.medial_axis(ink)
    isolated, crossings, branches, ends = dey_nodes(skeleton, ratio(ink.sum(), skeleton.sum()))
    points = isolated, kernels.facet_corners(skeleton, threshold=0.9), crossings, branches, ends
    table = []
    for top, left, bottom, right in boxes:
        box, height, width = np.s_[top:bottom, left:right], bottom - top, right - left
        area = ink[box].sum()
        row = [ratio(area, skeleton[box].sum()), axis[box].sum() / area, width / height]
        row.append(axis[box].max())
        for i, j in product(range(3), range(4)):
            cell = np.ix_(np.arange(height) * 3 // height == i, np.arange(width) * 4 // width == j)
            row += [mask[box][cell].sum() for mask in points]
            row.append(ratio(skeleton[box][cell].sum(), skeleton[box][cell].size))
        table.append(row)
    return np.reshape(table, (-1, 76))


def letter_height(boxes):
    """The median height of the components, each weighing its width, up to three heights."""
    heights, widths = (boxes[:, 2:] - boxes[:, :2]).T
    weights = np.bincount(heights, np.minimum(widths, 3 * heights - 2)).cumsum()
    return np.searchsorted(weights, weights[-1] / 2)


def romero_words(ink):
    """The mask of each word."""
    if not ink.any():
        return []
    boxes = kernels.components(ink).boxes
    is_letter = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) >= np.float32(0.4 * letter_height(boxes))
    middles = np.zeros_like(ink)
    for top, left, bottom, right in boxes[is_letter]:
        quarter = (bottom - top) // 4
        middles[top + quarter : bottom - quarter, left:right] = True
    gap = max(1, 2 * kernels.loop_size(ink)[0])
    joined, count = kernels.label(kernels.closing(middles, (1, gap)))
    word_of = np.append(0, is_letter * joined[(boxes[:, 0] + boxes[:, 2]) // 2, boxes[:, 1]])
    words = word_of[kernels.label(ink)[0]]
    return [words == word for word in range(1, count + 1)]
