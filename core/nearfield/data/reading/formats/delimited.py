"""CSV, TSV and space-separated text: finding its separator, and where its table starts."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any, BinaryIO, TextIO

from nearfield.data.limits import MOST_CELLS, MOST_ROWS, check_size
from nearfield.data.reading.formats.text import (
    SPACES,
    Block,
    Splitter,
    as_text,
    blocks,
    check_decoded,
    read_line,
)
from nearfield.data.reading.grid import NO_ROWS, CellGrid, Choices, damaged, refusing
from nearfield.data.reading.header import COMMENT, TOP_ROWS, find_layout, usual_width
from nearfield.data.reading.margins import trimmed_grid
from nearfield.data.reading.numerals import is_missing, marks_of
from nearfield.data.table import Source
from nearfield.messages import InputError, Message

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

_BLOCK = 2**22  # characters; a wide table's blocks are longer, as each column of each has a cost
_TOP_CHARACTERS = 2**17
_QUICK_TO_COUNT = 2**24
_MOST_TOP_LINES = 10_000  # with comments and blank lines
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)  # a first line meant for Excel
_MARKUP = re.compile(r'\s*(<\?xml|<!doctype|<html|<table|\[?\s*\{\s*")', re.IGNORECASE)


@dataclass(frozen=True)
class Split:
    rows: list[list[str]]
    starts: list[int]  # the lines above each row, and last the lines in all


def read_delimited(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    with as_text(file, source, choices.encoding) as (text, source):
        return split_text(text, source, choices)


def split_text(text: TextIO, source: Source, choices: Choices) -> CellGrid:
    """Split seekable text whose line ends are untranslated."""
    lines = _top_lines(text, choices.skip_lines or 0)
    if _MARKUP.match("".join(lines[:3])):
        raise InputError("This is JSON, XML or a web page, not a table. Save it as CSV.")
    hint = _HINT.fullmatch(lines[0]) if lines else None
    if hint and is_separator(hint[1]):
        choices, lines[0] = replace(choices, separator=choices.separator or hint[1]), "\n"
    separator, split = _split_top(lines, choices)
    layout = find_layout(split.rows, choices)
    check_size(0, layout.width)
    above = split.starts[layout.body]
    source = replace(source, separator=separator, skipped_lines=split.starts[layout.top])
    length = source.size or text.seek(0, io.SEEK_END)

    def body() -> Iterator[Block]:
        rows, size = 0, max(_BLOCK, 2048 * layout.width)
        for block in blocks(_below(text, above), separator, above + 1, size):
            check_size((rows := rows + block.rows) - block.blank_tail, layout.width)
            yield block

    # Count the rows before holding any, if they may be too many. A refusal then takes no memory.
    shortest = 2 if length < _QUICK_TO_COUNT else min(map(len, lines[-8:])) * 0.75
    if length / shortest > min(MOST_ROWS, MOST_CELLS / layout.width):
        deque(body(), maxlen=0)
    with refusing(damaged(source)):
        columns = (splitter := Splitter(layout.width)).columns(body(), length)
    if doubled := splitter.doubled:
        note = Message(
            "Rows whose doubled tabs are read as one: {n}, first on line {line}",
            n=len(doubled),
            line=doubled[0],
        )
        source = source.noting(note)
    return trimmed_grid(columns, layout, source, splitter.short)


def split_again(grid: CellGrid, choices: Choices) -> CellGrid:
    """Split a lone column of whole rows, which is how a spreadsheet saves a CSV that it misread."""
    if len(grid.columns) > 1 or choices.separator:
        return grid
    texts = grid.columns[0].texts()
    top = [*(grid.headings or ()), *texts[:50].drop_nulls()]
    if 2 * sum(bool(marks_of(line)) for line in top) >= len(top):
        return grid
    separator = guess_separator(top)
    rows = split_lines(top, separator).rows
    widths = {len(row) for row in rows}
    has_numbers = any(map(marks_of, rows[-1])) if rows else False
    if separator == SPACES or len(widths) > 1 or max(widths, default=0) < (2 if has_numbers else 3):
        return grid
    lines = "\n".join([*(grid.headings or ()), *texts.fill_null("")])
    source = grid.source.noting(Message("Each row was in one cell, and is split into columns"))
    inner = replace(choices, separator=separator, skip_lines=None)
    split = split_text(io.StringIO(lines, newline=""), source, inner)
    return replace(split, source=replace(split.source, skipped_lines=source.skipped_lines))


def _top_lines(text: TextIO, skipped: int) -> list[str]:
    """Return enough lines to judge the file by. Those to be skipped are blank."""
    lines = ["\n" for _ in zip(range(skipped), iter(lambda: read_line(text), ""), strict=False)]
    judged = length = 0
    while judged < 8 or (judged < TOP_ROWS and length < _TOP_CHARACTERS):
        is_enough = len(lines) > skipped + _MOST_TOP_LINES or length > 32 * _TOP_CHARACTERS
        if is_enough or not (line := read_line(text).removeprefix("\ufeff")):
            break
        check_decoded(line, len(lines) + 1)
        lines.append(line)
        length += len(line)
        judged += bool(line.strip()) and (judged > 0 or not COMMENT.match(line))
    return lines


def _below(text: TextIO, lines: int) -> IO[Any]:
    """Return what follows some lines: as bytes, if they are UTF-8 and their lines end in LF."""
    is_direct = text.encoding == "utf-8" and text.newlines in ("\n", "\r\n")
    stream: IO[Any] = text.buffer if is_direct else text
    mark = codecs.BOM_UTF8 if is_direct else "\ufeff"
    stream.seek(0)
    if stream.read(len(mark)) != mark:
        stream.seek(0)
    for _ in range(lines):
        read_line(stream)
    return stream


def _split_top(lines: list[str], choices: Choices) -> tuple[str, Split]:
    """Choose the separator, and split the top lines with their leading comments blanked."""
    if not any(line.strip().strip(",;| \t") for line in lines):
        raise InputError(NO_ROWS)
    if choices.separator and not is_separator(choices.separator):
        raise InputError("{text!r} cannot separate cells. Try a comma.", text=choices.separator)
    is_guessed = choices.skip_lines is None
    others = (at for at, line in enumerate(lines) if line.strip() and not COMMENT.match(line))
    start = next(others, 0) if is_guessed else 0
    separator = choices.separator or guess_separator(lines[start:])
    split = split_lines(["\n"] * start + lines[start:], separator)
    if not (width := usual_width(split.rows)):
        raise InputError(NO_ROWS)
    check_size(0, width - 1)  # a separator may end each line
    if start and lines[start - 1].strip():
        if choices.header or not find_layout(split.rows, choices).headings:
            _restore_rows(lines[:start], split, separator, width)
    elif separator == SPACES and is_guessed:
        _blank_titles(split, width)
    return separator, split


def _restore_rows(comments: list[str], split: Split, separator: str, width: int) -> None:
    """Put back "comments" that are rows: "# x y" as NumPy heads a file, or "#ff0000,1,2"."""
    for at, line in reversed(list(enumerate(comments))):
        rows = split_lines(
            [line.removeprefix("#") if separator == SPACES else line], separator
        ).rows
        is_data_put_aside = bool(rows) and all(marks_of(cell.lstrip("#")) for cell in rows[0])
        if not rows or len(rows[0]) != width or is_data_put_aside:
            break
        split.rows[at] = rows[0]


def _blank_titles(split: Split, width: int) -> None:
    """A title splits at its spaces too, but seldom into as many cells as the table has."""
    for row in split.rows[:-1]:
        if len(row) in (width, max(2, width - 1)):
            break
        row.clear()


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
