"""Guessing what separates the cells of a text file, from its top lines."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from nearfield.data.reading.header import usual_width
from nearfield.data.reading.numerals import is_missing, marks_of
from nearfield.messages import Message

SPACES = " "

# Where two split the lines equally well, the earlier wins: it is the rarer within a cell.
SEPARATORS = {
    "\t": Message("Tab"),
    ";": Message("Semicolon"),
    ",": Message("Comma"),
    "|": Message("Vertical bar"),
    SPACES: Message("Spaces"),
}
_SPACES_HANDICAP = 0.8  # any sentence splits at spaces
_ANOTHER = re.compile(r"[\t;,|]")
_LONE_NUMBER = re.compile(r"[+-]?[0-9]+(,[0-9]+)?")
_JUDGED = 20  # rows, and cells of each


@dataclass(frozen=True)
class Split:
    rows: list[list[str]]
    starts: list[int]  # the lines above each row, and last the lines in all


def is_separator(text: str) -> bool:
    return len(text) == 1 and text.isascii() and not text.isalnum() and text not in '"\r\n\0'


def split_lines(lines: Sequence[str], separator: str) -> Split:
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    # With another separator only a space before a quote is padding, and not the cell's own.
    elif any(f'{separator} "' in line for line in lines):
        lines = [line.replace(f'{separator} "', f'{separator}"') for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator == SPACES)
    split = Split([], [0])
    with suppress(csv.Error):  # an enormous cell ends the sample early
        for row in reader:
            split.rows.append(row)
            split.starts.append(reader.line_num)
    return split


def guess_separator(lines: Sequence[str]) -> str:
    """Return the separator that gives even rows of clean cells. One column gets an unused one."""
    filled = [line.strip() for line in lines if line.strip()]
    present = [one for one in SEPARATORS if any(one in line for line in lines)]
    if not _is_one_column_of_numbers(filled):
        scores = {one: _score(split_lines(lines, one).rows, one) for one in present}
        if any(scores.values()):
            return max(scores, key=scores.__getitem__)
    return next((one for one in ",;\t" if one not in present), ",")


def _is_one_column_of_numbers(lines: Sequence[str]) -> bool:
    """Whether commas are decimal marks, as they must be under a header that has none."""
    if not all(_LONE_NUMBER.fullmatch(line) or is_missing(line) for line in lines[1:]):
        return False
    if _LONE_NUMBER.fullmatch(lines[0]):
        return any("," not in line for line in lines[:-1])
    return len(lines) > 1 and not _ANOTHER.search(lines[0])


def _score(rows: Sequence[Sequence[str]], separator: str) -> float:
    rows = [row for row in rows if any(map(str.strip, row))]
    width = usual_width(rows)
    if width < 2:
        return 0.0
    even = [row for row in rows if len(row) == width]
    split = [len(row) > 1 for row in rows]
    from_header = split[split.index(True) :]
    if 2 * sum(from_header) < len(from_header) or sum(split) < min(2, len(rows)):
        return 0.0
    cells = [cell for row in even[-_JUDGED:] for cell in row[:_JUDGED]]
    words = [cell for cell in cells if not marks_of(cell)]
    numeric = 1 - len(words) / len(cells)
    unsplit = sum(bool(_ANOTHER.search(word)) for word in words) / len(cells)
    score = (len(even) + sum(split)) / len(rows) * (1 + numeric - unsplit / 2)
    if separator != SPACES:
        return score
    return score * _SPACES_HANDICAP if numeric >= 0.2 else 0.0
