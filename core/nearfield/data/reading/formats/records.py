"""JSON records, and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from nearfield.data import pl
from nearfield.data.cells import TextCells
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.text import as_text
from nearfield.data.reading.grid import SPLIT_SHARE, CellGrid, Choices, damaged, refusing
from nearfield.data.table import Source
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint

LARGEST_JSON = 500 * 10**6  # bytes; it is held whole, as Python's objects

_VALUE = re.compile(r"[^\s,\ufeff]")
_NO_RECORDS = Message(
    "This JSON is not a list of records, each with a value for every column. Save it as CSV."
)


def read_json(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    if source.size > LARGEST_JSON:
        raise InputError(
            "JSON is read up to {limit:,} MB. Save the table as CSV or Parquet.",
            limit=LARGEST_JSON // 10**6,
        )
    with as_text(file, source, choices.encoding) as (text, source), refusing(damaged(source)):
        try:
            columns = _columns(_records(text.read()))
        except json.JSONDecodeError as error:
            raise InputError(
                "Line {line} is not valid JSON. Correct it.", line=error.lineno
            ) from error
        cells = [TextCells(pl.Series(one, dtype=pl.String)) for one in columns.values()]
    return CellGrid(cells, list(columns), source, decimal=".")


def _records(text: str) -> Iterator[object]:
    """Yield the items of one list, or the values that follow each other, a record at a time."""
    decode, at = json.JSONDecoder().raw_decode, _skip(text, 0)
    is_list = text.startswith("[", at)
    at = first = _skip(text, at + is_list)
    while not text.startswith("]", at) if is_list else at < len(text):
        checkpoint(SPLIT_SHARE * at / len(text))
        value, end = decode(text, at)
        is_whole_file = not is_list and at == first and _skip(text, end) == len(text)
        yield from _unwrapped(value) if is_whole_file else [value]
        at = _skip(text, end)
    if is_list and _skip(text, at + 1) < len(text):
        raise InputError(_NO_RECORDS)


def _skip(text: str, at: int) -> int:
    return found.start() if (found := _VALUE.search(text, at)) else len(text)


def _unwrapped(value: Any) -> list[Any]:
    """A web service puts the records under a key, such as "data"."""
    lists = list(_record_lists(value))
    lists = [one for one in lists if len(one) > 1] or lists
    if len(lists) == 1:
        return lists[0]
    if isinstance(value, dict) and any(isinstance(one, list | dict) for one in value.values()):
        raise InputError(_NO_RECORDS)
    return [value]


def _record_lists(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, dict):
        for part in value.values():
            yield from _record_lists(part)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield value


def _columns(records: Iterator[object]) -> dict[str, list[str | None]]:
    """A key that a record lacks is a blank cell."""
    columns: dict[str, list[str | None]] = {}
    count = 0
    for count, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(_NO_RECORDS)
        for name, text in dict(_flattened(record, "")).items():
            column = columns.setdefault(_whole(name), [])
            check_size(count, len(columns))
            column += [None] * (count - 1 - len(column)) + [text and _whole(text)]
    return {name: one + [None] * (count - len(one)) for name, one in columns.items()}


def _whole(text: str) -> str:
    """JSON can spell half of a character, as where a service has cut a text short."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str | None]]:
    """A record within a record gives columns such as size.width."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is None or isinstance(value, str):
            yield prefix + key, value or None
        else:
            is_number = type(value) in (int, float)
            yield prefix + key, repr(value) if is_number else json.dumps(value, ensure_ascii=False)
