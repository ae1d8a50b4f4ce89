"""ARFF, the format of Weka and OpenML."""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO, TextIO

from nearfield.data.cells import DeclaredType, Kind, TextCells
from nearfield.data.column import Role
from nearfield.data.headings import says_only
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.text import as_text, check_decoded, read_line
from nearfield.data.reading.grid import CellGrid, Choices, columns_of, damaged
from nearfield.data.table import Source
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("numeric", "real", "integer"), "number"),
    **dict.fromkeys(("string", "relational"), "text"),  # a relation's rows are one quoted cell
    "date": "date",
}
# Commas and white space both separate. A quote that never closes is a token by itself.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]|[^\s,{}%]+""", re.ASCII)
_SPECIAL = re.compile(r"""[{}'"%?]|[^\0-\x7f]""")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_NO_ROW = re.compile(r"^[ \t\r]*(?:%.*)?\n", re.MULTILINE)


class _Lines:
    """The tokens of each line that has any. `number` is the line that was read last."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self.number = 0

    def __iter__(self) -> Iterator[list[str]]:
        while line := read_line(self._text).removeprefix("\ufeff"):
            self.number += 1
            check_decoded(line, self.number)
            if _SPECIAL.search(line):
                tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
            else:
                tokens = line.replace(",", " ").split()
            if tokens:
                yield tokens


def read_arff(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    with as_text(file, source, choices.encoding) as (text, source):
        count = _count_rows(text)
        text.seek(0)
        lines = _Lines(text)
        try:
            if not (attributes := list(_attributes(lines))):
                raise InputError(damaged(source))
            names, types = zip(*attributes, strict=True)
            *columns, weights = columns_of(_rows(lines, types), len(types) + 1, count)
        except InputError:
            raise
        except (ValueError, LookupError) as error:
            raise InputError(
                "Line {line} is not valid ARFF, or does not fit the attributes. Correct it.",
                line=lines.number,
            ) from error
    # By Weka's convention a last, nominal attribute is the class, unless a name says otherwise.
    has_class = types[-1].levels and not any(says_only(name, "target") for name in names[:-1])
    roles: dict[int, Role] = {len(names) - 1: "label"} if has_class else {}
    if weights.null_count() < len(weights):
        roles[len(names)] = "weight"
        names, columns = (*names, "weight"), [*columns, weights.fill_null("1")]
    return CellGrid([*map(TextCells, columns)], names, source, roles, dict(enumerate(types)), ".")


def _attributes(lines: _Lines) -> Iterator[tuple[str, DeclaredType]]:
    """Read the header, passing over the attributes within a relational one."""
    depth = 0
    for keyword, *rest in lines:
        if (keyword := keyword.lower()) == "@data":
            return
        if keyword == "@attribute":
            if not depth:
                yield _unquoted(rest[0]), _type(rest[1:])
            depth += rest[1].lower() == "relational"
        elif keyword == "@end":
            depth -= 1
        elif keyword != "@relation":
            raise ValueError(keyword)


def _type(tokens: list[str]) -> DeclaredType:
    if tokens[0] == "{":
        return DeclaredType("category", tuple(map(_unquoted, tokens[1 : tokens.index("}")])))
    return DeclaredType(_KINDS[tokens[0].lower()])


def _rows(lines: _Lines, types: Sequence[DeclaredType]) -> Iterator[list[str | None]]:
    """Yield each row's cells, and last its weight if it has one."""
    # A sparse row leaves out each cell that is 0, or the first level.
    omitted = ["0" if one.kind == "number" else next(iter(one.levels), None) for one in types]
    levels = [(at, {None, *one.levels}) for at, one in enumerate(types) if one.levels]
    for tokens in lines:
        weight = None
        if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
            tokens, weight = tokens[:-3], tokens[-2]
        if tokens[0] == "{" and tokens[-1] == "}":
            row = omitted.copy()
            for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
                row[int(index)] = _value(token)
        else:
            row = list(map(_value, tokens))
        if len(row) != len(types) or any(row[at] not in known for at, known in levels):
            raise ValueError("the row does not fit")
        yield [*row, weight]


def _value(token: str) -> str | None:
    return None if token == "?" else _unquoted(token)


def _unquoted(token: str) -> str:
    if token[0] not in "'\"{}":
        return token
    if len(token) == 1:
        raise ValueError("a quote or brace is out of place")
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), token[1:-1])


def _count_rows(text: TextIO) -> int:
    """Check the size before anything is held: a short sparse file can stand for a vast table."""
    width = rows = 0
    while (line := read_line(text)) and not line.lstrip().lower().startswith("@data"):
        width += line.lstrip().lower().startswith("@attribute")
        check_size(0, width)
    while block := text.read(2**18) + read_line(text):
        checkpoint()
        rows += block.count("\n") - len(_NO_ROW.findall(block)) + (not block.endswith("\n"))
        check_size(rows, width)
    return rows
