from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwfast._core.pieces import bands_differ
from hwfast.decisions.hands import Pieces, best_split, part_hands
from tests.reference import pieces as twin


def planted(hands, sizes=5, apart=0.6, seed=0):
    """Pieces of lines by these hands, each of which adds its own vector to the noise."""
    random = np.random.default_rng(seed)
    lines = np.repeat(np.arange(len(hands)), sizes).astype(np.int32)
    own = apart * random.normal(size=(4, 400))[np.array(hands)[lines]]
    return Pieces(lines, np.float32(np.corrcoef(own + random.normal(size=own.shape))))


def parted(pieces, lines, evidence=0):
    hands = part_hands(pieces, lines, lambda *parts: evidence)
    return sorted(np.flatnonzero(hand).tolist() for hand in hands)


@given(st.permutations([0] * 4 + [1] * 3 + [2] * 2), st.integers(0, 99))
def test_hands_are_found_in_any_order_of_their_lines(hands, seed):
    pieces = planted(hands, seed=seed)
    assert bands_differ(*pieces)
    assert parted(pieces, 9) == sorted(
        np.flatnonzero(np.equal(hands, n)).tolist() for n in range(3)
    )


@given(st.lists(st.integers(0, 7), min_size=1, max_size=12), st.integers(0, 99))
def test_one_hand_stays_whole_however_its_lines_are_filled(sizes, seed):
    sizes = [*sizes, 2]
    assert parted(planted([0] * len(sizes), sizes, seed=seed), len(sizes)) == [[*range(len(sizes))]]


def test_the_distance_is_that_between_different_pieces_in_units_of_the_noise():
    pieces = planted([0, 0, 1, 0, 1, 0], [3, 4, 5, 2, 3, 4])
    split = best_split(pieces, np.ones(6, bool))
    is_first, means = split.parts[0][pieces.lines], {}
    for i, j in combinations(range(len(is_first)), 2):
        kinds = [
            int(is_first[i]) + int(is_first[j]),
            *["line"] * int(pieces.lines[i] == pieces.lines[j]),
        ]
        for kind in kinds:
            means.setdefault(kind, []).append(pieces.correlations[i, j])
    neither, across, both, line = (np.mean(means[kind]) for kind in (0, 1, 2, "line"))
    distance = (neither + both - 2 * across) / (1 - line)
    assert np.exp(split.terms.distance) - 0.03 == pytest.approx(distance, rel=1e-4)


def test_a_heading_is_no_hand_and_a_short_line_goes_with_the_one_above():
    assert parted(planted([1] + [0] * 9, apart=2), 10) == [[*range(10)]]
    assert parted(planted([0, 0, 0, 1, 1, 1], [0, 6, 6, 6, 6, 0]), 6) == [[0, 1, 2], [3, 4, 5]]


def test_the_evidence_decides_a_close_case():
    close = planted([0] * 6 + [1] * 3, apart=0.2)
    assert [len(parted(close, 9, evidence)) for evidence in (-3, 3)] == [2, 1]


def test_hands_side_by_side_are_suspect_and_one_hand_is_not():
    columns = planted([0, 1] * 20, sizes=3)
    assert bands_differ(columns.lines // 2, columns.correlations)
    assert not bands_differ(*planted([0] * 20))


def test_the_screen_agrees_with_its_twin_on_both_sides_of_its_limits():
    answers = []
    for seed, apart in enumerate(np.linspace(0, 0.3, 60)):
        lines, correlations = planted(
            [0, 1, 0, 1, 1, 1, 0, 0], [3, 4, 1, 5, 6, 2, 4, 4], apart, seed
        )
        for bands in lines, lines // 2:
            answers.append(bands_differ(bands, correlations))
            assert answers[-1] == twin.bands_differ(bands, correlations)
    assert 20 < sum(answers) < 100
