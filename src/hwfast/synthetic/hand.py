"""One writer's habits, and the path that the pen takes through a word."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hwfast.synthetic.letters import LETTERS, Points


@dataclass(frozen=True)
class Hand:
    """Lengths are in x-heights unless they say otherwise."""

    letters: dict[str, list[Points]]
    x_height: float  # pixels at 300 dpi
    slant: float
    roundness: float  # 0 draws straight lines between a letter's points
    joining: float  # the chance that the pen stays down between two letters
    letter_gap: float
    word_gap: float
    line_pitch: float
    unsteadiness: float
    nib: tuple[float, float]  # height and width of the pen's mark, pixels at 300 dpi
    ink_level: float


@lru_cache(maxsize=256)
def hand_of(writer: int) -> Hand:
    random = np.random.default_rng([0, writer])
    width, ascent, descent = random.uniform([0.8, 0.6, 0.6], [1.45, 1.25, 1.25])
    lift, bow = random.uniform([-0.25, -0.2], [0.3, 0.2])

    def personal(stroke: Points) -> Points:
        x, y = stroke.T
        y = np.interp(y, [-2, 0, 1, 3], [-2 * descent, 0, 1, 1 + 2 * ascent])
        return np.column_stack([width * x + bow * np.sin(2.5 * y), y + lift * (x - 0.4)])

    letters = {
        letter: [_warp(personal(s), 0.07, random) for s in forms[random.integers(len(forms))]]
        for letter, forms in LETTERS.items()
    }
    pen, flatness = random.uniform([3.8, 0.85], [5.6, 1.2])
    return Hand(
        letters=letters,
        x_height=random.uniform(24, 34),
        slant=random.uniform(-0.3, 0.65),
        roundness=random.uniform(0.55, 1.3),
        joining=float(np.clip(random.uniform(-0.2, 1.3), 0.03, 0.97)),
        letter_gap=random.uniform(0.2, 0.42),
        word_gap=random.uniform(1.7, 2.4),
        line_pitch=1 + ascent + descent + random.uniform(1.1, 1.8),
        unsteadiness=random.uniform(0.03, 0.055),
        nib=(pen * flatness, pen / flatness),
        ink_level=random.uniform(20, 80),
    )


def trace_word(hand: Hand, word: str, random: np.random.Generator) -> list[Points]:
    """The word's strokes as closely spaced (x, y) points, starting near the origin."""
    bodies: list[list[Points]] = []
    marks: list[Points] = []
    left = 0.0
    for letter in word:
        size = random.normal(1, 0.06, 2)
        offset = np.array([left, random.normal(0, 0.04)])
        body, *others = (stroke * size + offset for stroke in hand.letters[letter])
        if bodies and random.random() < hand.joining:
            bodies[-1].append(body)
        else:
            bodies.append([body])
        marks += others
        left = max(s[:, 0].max() for s in (body, *others)) + hand.letter_gap

    lean = np.array([[1, random.normal(0, 0.015)], [random.normal(hand.slant, 0.04), 1]])
    strokes = [np.concatenate(joined) for joined in bodies] + marks
    return [_spline(_warp(s, hand.unsteadiness, random), hand.roundness) @ lean for s in strokes]


def _warp(points: Points, amount: float, random: np.random.Generator) -> Points:
    """Bends the sheet under the points, so that near points move together and turns stay sharp."""
    waves = np.sin(points @ random.normal(0, 3, (2, 4)) + random.uniform(0, 2 * np.pi, 4))
    return points + waves @ random.normal(0, amount * 0.7, (4, 2))


_T = np.linspace(0, 1, 8, endpoint=False)[:, None]
_HERMITE = _T ** np.arange(4) @ [[1, 0, 0, 0], [0, 0, 1, 0], [-3, 3, -2, -1], [2, -2, 1, 1]]


def _spline(points: Points, roundness: float) -> Points:
    """A cardinal spline through the points."""
    padded = np.concatenate([points[:1], points, points[-1:]])
    tangents = (padded[2:] - padded[:-2]) * roundness / 2
    pieces = np.stack([points[:-1], points[1:], tangents[:-1], tangents[1:]], axis=1)
    return np.concatenate([(_HERMITE @ pieces).reshape(-1, 2), points[-1:]])
