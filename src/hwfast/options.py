"""Checks of options. Each gives the value back, or raises an error that names the option."""

import math
from numbers import Integral, Real


def check_count(name: str, value: object, *, least: int = 1, most: int = 2**30) -> int:
    """A whole number in a range."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)


def check_rate(name: str, value: object) -> float:
    """A number from 0 to 1."""
    if not 0 <= (number := _number(name, value)) <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}")
    return number


def check_positive(name: str, value: object) -> float:
    """A finite number above zero."""
    if not 0 < (number := _number(name, value)) < math.inf:
        raise ValueError(f"{name} must be above 0, not {value}")
    return number


def check_finite(name: str, value: object) -> float:
    if not math.isfinite(number := _number(name, value)):
        raise ValueError(f"{name} must be a finite number, not {value}")
    return number


def _number(name: str, value: object) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)
