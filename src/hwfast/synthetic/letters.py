"""The copybook that every synthetic hand departs from."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

# The forms of each letter, as x,y points that the pen passes, in tenths of the x-height from the
# baseline up. "/" lifts the pen. A point given twice is a sharp turn. Joins use the first stroke.
_BOWL = "7,8 4,10 1,7 0,3 3,0 6,3 7,9 7,9"
_FORMS = {
    "a": [f"{_BOWL} 7,3 9,0", "1,8 4,10 7,8 7,3 8,0 / 7,6 2,5 0,2 3,0 7,3"],
    "b": ["0,20 0,10 0,0 0,0 1,6 4,9 7,6 6,1 1,0", "0,6 4,15 3,20 0,16 0,4 3,0 6,4 6,9 6,9 9,8"],
    "c": ["6,8 4,10 1,8 0,3 3,0 7,2", "5,10 2,9 0,4 2,0 8,1"],
    "d": [f"{_BOWL} 7,20 7,20 7,4 9,0", "5,9 1,7 0,2 3,0 7,3 7,10 4,17 0,19"],
    "e": ["0,4 4,5 6,8 4,10 1,8 0,3 3,0 7,2", "6,9 3,10 1,8 4,5 4,5 0,3 2,0 7,1"],
    "f": ["7,18 5,20 2,17 2,8 2,0 / 0,9 6,10", "0,6 5,16 4,20 2,15 1,0 2,-9 4,-6 2,2 2,2 7,4"],
    "g": [f"{_BOWL} 7,-3 4,-10 1,-8 4,-3 10,2", f"{_BOWL} 7,-4 5,-9 0,-8"],
    "h": ["0,20 0,10 0,0 0,0 2,7 5,10 7,7 7,2 9,0", "0,6 4,15 3,20 1,15 0,0 0,0 3,8 6,9 7,3 9,0"],
    "i": ["1,10 1,3 3,0 / 1,15 2,16 2,15", "1,10 1,5 1,0 / 1,15 3,17"],
    "k": ["0,20 0,10 0,0 / 6,11 1,5 1,5 7,0", "0,20 0,0 0,0 2,8 6,9 5,6 1,5 1,5 5,2 8,0"],
    "l": ["1,20 1,10 1,3 3,0", "0,4 4,13 4,19 2,19 1,10 2,2 5,0"],
    "m": [
        "0,10 0,0 0,0 2,8 5,9 6,0 6,0 8,8 11,9 12,2 14,0",
        "0,10 0,0 0,0 5,10 5,10 6,1 6,1 11,10 11,10 12,0",
    ],
    "n": ["0,10 0,0 0,0 2,7 5,10 7,7 7,2 9,0", "0,10 0,0 0,0 6,10 6,10 7,2 9,0"],
    "o": ["4,10 1,8 0,3 3,0 7,3 7,8 3,10", "4,10 0,6 1,1 5,1 7,6 5,10 3,8 6,7 9,8"],
    "p": ["0,10 0,0 0,-10 0,-10 0,4 4,10 7,7 6,2 1,0", "0,11 0,0 0,-10 / 0,7 4,10 7,6 4,1 0,2"],
    "r": ["0,10 0,0 0,0 1,7 4,10 7,9", "0,4 2,11 2,11 3,9 6,9 6,9 6,3 8,0"],
    "s": ["6,9 3,10 0,8 3,5 6,2 3,0 0,1", "0,3 4,11 4,11 6,4 5,0 1,1"],
    "t": ["2,17 2,8 2,2 4,0 6,1 / -1,10 6,11", "2,18 2,8 2,0 / -2,12 8,14"],
    "u": ["0,10 0,3 3,0 6,4 7,10 7,10 7,3 9,0", "0,10 0,4 2,0 6,1 7,5 7,10"],
    "v": ["0,10 3,0 3,0 7,10", "0,10 1,3 3,0 6,5 6,10 6,10 9,9"],
    "w": ["0,10 2,0 2,0 5,8 5,8 8,0 8,0 11,10", "0,10 0,3 2,0 5,3 5,8 5,8 6,2 9,0 11,5 10,10"],
    "y": ["0,10 0,3 3,0 6,4 7,10 7,10 7,-3 4,-10 1,-8 4,-3 10,2", "0,10 4,1 / 8,10 4,0 0,-10"],
}


def _strokes(form: str) -> list[Points]:
    return [
        np.array([point.split(",") for point in stroke.split()], dtype=np.float64) / 10
        for stroke in form.split("/")
    ]


LETTERS = {letter: [_strokes(form) for form in forms] for letter, forms in _FORMS.items()}

_WORDS = (
    "the and that with have this from they will would there their what about which when make like "
    "time know take people into year good some could them other than then look only come over "
    "think also back after work first well even want because these give most letter morning river "
    "garden window harbour winter summer evening market bridge paper friend house road light "
    "weather village station kindly remember brought before between always yesterday perhaps "
    "through little against answer family travel money should never under while hope dear news"
)
VOCABULARY = _WORDS.split()
