"""Reading plain decimals, such as -12.5, straight from the bytes of delimited text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Rows
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.vectors import unsigned

_LF, _CR, _QUOTE, _MINUS, _ZERO, _NINE = b'\n\r"-09'
_MOST_DIGITS = 18  # which fit an int64
# All are exact. Dividing by a negative one spares a branch on the sign, which cannot be foreseen.
_TENS = np.array([[sign * float(10**n) for sign in (1, -1)] for n in range(23)])


@borrowing
@kernel
def read_rows(text: NDArray[np.uint8], separator: int, mark: int, out: Floats, ends: Rows) -> bool:
    """Fill `out[column, row]` and the rows' `ends`, and return whether all have that many cells.

    A cell that is not a plain decimal, or is not there, is NaN. Every row of `text` ends in LF, and
    its quotes all enclose whole cells.
    """
    out[:], is_even = np.nan, True
    at = row = column = 0
    while at < len(text) and row < out.shape[1]:
        is_quoted = text[unsigned(at)] == _QUOTE
        number, at = _read_number(text, at + is_quoted, mark)
        if is_quoted and text[at] == _QUOTE:
            at, is_quoted = at + 1, False
        if text[unsigned(at)] == _CR and text[at + 1] == _LF:
            at += 1
        while at < len(text) - 1 and (is_quoted or text[unsigned(at)] not in (separator, _LF)):
            is_quoted ^= text[unsigned(at)] == _QUOTE
            number, at = np.nan, at + 1
        if column < len(out):
            out[unsigned(column), unsigned(row)] = number
        at, column = at + 1, column + 1
        if text[unsigned(at - 1)] == _LF:
            ends[row], is_even = at, is_even and column == len(out)
            row, column = row + 1, 0
    return is_even


@inline
def _read_number(text: Any, at: int, mark: int) -> tuple[float, int]:
    is_negative = text[unsigned(at)] == _MINUS
    start = at + is_negative
    whole, at = _read_digits(text, start, 0)
    digits, places = at - start, 0
    if text[unsigned(at)] == mark:
        whole, end = _read_digits(text, at + 1, whole)
        places, at = end - at - 1, end
    if not 0 < digits + places <= _MOST_DIGITS:
        while text[start] == _ZERO or (text[start] == mark and start < at):
            start += 1  # zeros in front take no room
        if not 0 < at - start <= _MOST_DIGITS or places >= len(_TENS):
            return np.nan, at
    return _quotient(whole, _TENS[unsigned(places), unsigned(is_negative)]), at


@inline
def _read_digits(text: Any, at: int, whole: int) -> tuple[int, int]:
    while _ZERO <= text[unsigned(at)] <= _NINE:
        whole, at = 10 * whole + text[unsigned(at)] - _ZERO, at + 1
    return whole, at


@inline
def _quotient(whole: int, power: float) -> float:
    """Return the float nearest to whole / power, or NaN where that is too close to call."""
    rounded = float(whole)
    quotient = rounded / power
    if whole <= 2**53:  # then only the division rounded
        return quotient
    # Dekker's product gives quotient × power exactly, and so what the division left over.
    (a, b), (c, d), product = _halves(quotient), _halves(power), quotient * power
    error = a * c - product + a * d + b * c + b * d
    rest = (rounded - product - error + (whole - int(rounded))) / power
    nearest = quotient + rest * (1 + 1e-9)
    return nearest if nearest == quotient + rest * (1 - 1e-9) else np.nan


@inline
def _halves(number: float) -> tuple[float, float]:
    """Split a float into two of 26 bits, whose products are exact."""
    scaled = number * (2**27 + 1)
    high = scaled - (scaled - number)
    return high, number - high
