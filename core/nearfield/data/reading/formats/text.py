"""From the bytes of a text file to columns of cells.

The text is decoded, and cut into blocks of rows in the strict form that polars splits.
"""

from __future__ import annotations

import codecs
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO, Any, AnyStr, BinaryIO, TextIO

import numpy as np

from nearfield.arrays import Mask
from nearfield.data import pl
from nearfield.data.cells import TextCells
from nearfield.data.reading.grid import SPLIT_SHARE
from nearfield.data.table import Source
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint

SPACES = " "  # the separator that stands for any run of spaces and tabs
LONGEST_LINE = 2**24
_LONGEST_QUOTED = 2**20
_TAB, _LF, _CR, _SPACE, _QUOTE = b'\t\n\r "'

_EVIDENCE = 2**16  # bytes of words that are enough for the detector
_CHUNK = 2**20
# Not the bar, which can be the second byte of a Chinese or Japanese character.
_BETWEEN_WORDS = re.compile(rb'[\t\n\r ,;"]')
# The detector takes m³ for the Polish mł, which is no word. It knows m².
_CUBED = re.compile(rb"(?<![\x80-\xff])m\xb3(?![@-\xff])")


@contextmanager
def as_text(file: BinaryIO, source: Source, chosen: str | None) -> Iterator[tuple[TextIO, Source]]:
    """Yield the file's text, and its source with the encoding filled in.

    Line ends are left as they are. A byte that does not decode becomes a lone surrogate, which
    `as_utf8` refuses by its line.
    """
    try:
        encoding = codecs.lookup(chosen or _detect(file, source)).name
        file.seek(0)
        text = io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
    except (LookupError, TypeError) as error:
        raise InputError("Unknown encoding {name!r}. Try 'utf-8'.", name=chosen) from error
    source = replace(source, encoding=encoding)
    if not chosen and not encoding.startswith("utf"):
        source = source.noting(Message("The encoding {name} is a guess", name=encoding))
    with text:
        try:
            yield text, source
        except UnicodeError as error:
            raise InputError(
                "{name} is not {encoding} text. Choose its encoding, or save it as UTF-8.",
                name=source.name,
                encoding=encoding,
            ) from error


def _detect(file: BinaryIO, source: Source) -> str:
    import chardet

    encoding = chardet.detect(
        _telling_words(file),
        encoding_era=chardet.EncodingEra.MODERN_WEB,  # leaves out those long out of use
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(
            "{name} is not a table that Nearfield can read. Save it as CSV or as a workbook.",
            name=source.name,
        )
    return "utf-8" if encoding == "ascii" else encoding  # ASCII text is UTF-8 too


def _telling_words(file: BinaryIO) -> bytes:
    """Return each word that is not plain ASCII, once. Among a table's digits they would be lost."""
    words: dict[bytes, None] = {}
    while sum(map(len, words)) < _EVIDENCE and (start := file.read(_CHUNK)):
        checkpoint()
        if _tells(end := file.readline(_CHUNK)) or _tells(start):
            chunk = start + end
            lines = b" ".join(line for line in chunk.split(b"\n") if _tells(line))
            words |= dict.fromkeys(filter(_tells, _BETWEEN_WORDS.split(lines)))
            if file.tell() > 16 * _CHUNK:
                break
    text = b"\t".join(words)  # with spaces, Chinese looks Korean and Italian looks Russian
    text = _CUBED.sub(b"m\xb2", text)
    # Left open, the end of m² could be half of a Chinese character.
    return text if text[-1:].isascii() else text + b"\t"


def _tells(text: bytes) -> bool:
    is_iso_2022 = b"\x1b" in text and b"\x1b$" in text  # one byte is found far sooner than two
    return not text.isascii() or b"\0" in text or is_iso_2022  # NUL tells of UTF-16


def as_utf8(text: str, first_line: int) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            "Line {line} is not text in this encoding. "
            "Choose another encoding, or save the file as UTF-8.",
            line=first_line + _count_lines(text[: error.start]),
        ) from error


def _count_lines(text: str) -> int:
    """Count line ends of any kind."""
    return text.count("\n") + text.count("\r") - text.count("\r\n")


@dataclass(frozen=True)
class Block:
    """UTF-8 rows that each end in LF, whose quotes all enclose whole cells."""

    data: bytes
    separator: str
    first_line: int
    rows: int

    def unquoted(self, character: str) -> Mask:
        """Mark where a character stands outside quotes."""
        found: Mask = np.frombuffer(self.data, np.uint8) == ord(character)
        return found & _outside_quotes(self.data) if _QUOTE in self.data else found

    @property
    def blank_tail(self) -> int:
        """How many empty lines end the block."""
        if not self.data[-2:].isspace():  # spares copying the block
            return 0
        return self.data.count(b"\n", len(self.data.rstrip())) - 1


def read_line(text: IO[AnyStr]) -> AnyStr:
    line = text.readline(LONGEST_LINE)
    if len(line) == LONGEST_LINE:
        raise InputError(
            "A line is longer than {limit:,} characters, which is the limit. Use fewer columns.",
            limit=LONGEST_LINE,
        )
    return line


def blocks(text: IO[Any], separator: str, first_line: int, size: int) -> Iterator[Block]:
    """Yield the rest of `text`, or of its UTF-8 bytes, in blocks of about `size` characters."""
    while data := _whole_rows(text, size):
        checkpoint()
        data += b"" if data.endswith(b"\n") else b"\n"
        if not data.isascii():
            as_utf8(data.decode(errors="surrogateescape"), first_line)
        if _QUOTE in data and not _is_well_quoted(data, separator):
            data = _requoted(data.decode(), separator, first_line).encode()
        if _CR in data:
            data = _with_plain_line_ends(data)
        if separator == SPACES:
            data = _with_single_tabs(data)
        ends = np.frombuffer(data, np.uint8) == _LF
        rows = lines = int(np.count_nonzero(ends))
        if _QUOTE in data:
            rows = int(np.count_nonzero(ends & _outside_quotes(data)))
        yield Block(data, "\t" if separator == SPACES else separator, first_line, rows)
        first_line += lines


def _whole_rows(text: IO[Any], size: int) -> bytes:
    """Read to the end of a line, and on past line breaks within a quoted cell."""
    parts = [_as_bytes(text.read(size)), _as_bytes(read_line(text))]
    quotes, extra = sum(part.count(_QUOTE) for part in parts if _QUOTE in part), 0
    while quotes % 2 and extra < _LONGEST_QUOTED and (line := _as_bytes(read_line(text))):
        parts.append(line)
        quotes, extra = quotes + line.count(_QUOTE), extra + len(line)
    return b"".join(parts)


def _as_bytes(part: str | bytes) -> bytes:
    return part if isinstance(part, bytes) else part.encode(errors="surrogatepass")


def _outside_quotes(data: bytes) -> Mask:
    quotes = np.flatnonzero(np.frombuffer(data, np.uint8) == _QUOTE)
    lengths = np.diff(quotes, prepend=0, append=len(data))
    return np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)


def _is_well_quoted(data: bytes, separator: str) -> bool:
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    is_edge = np.zeros(256, bool)
    is_edge[[_QUOTE, _LF, _CR, ord(separator), _TAB if separator == SPACES else _LF]] = True
    # The data end in LF, so that is also what a quote at the very start finds before it.
    beside = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
    return len(quotes) % 2 == 0 and bool(is_edge[beside].all())


def _requoted(text: str, separator: str, first_line: int) -> str:
    """Drop spaces around quoted cells, and keep any other quote, as in 5" disk, as text."""
    edge = re.escape(separator + "\t" if separator == SPACES else separator) + r"\r\n"
    padding = "" if separator == SPACES else " *+"
    quoted = rf'{padding}("(?:[^"]++|"")*+"){padding}(?=[{edge}])'
    cells = re.compile(rf'(?<![^{edge}])(?:{quoted}|[^{edge}"]*+"[^{edge}]*+)')

    def mend(cell: re.Match[str]) -> str:
        # Tab-separated files often use no quoting at all, so there a cell may start with one.
        if not cell[1] and separator != "\t" and cell[0].rfind('"') == 0:
            raise InputError(
                "Line {line} opens a quote that does not close at the end of a cell. "
                "Close it or remove it.",
                line=first_line + _count_lines(text[: cell.start()]),
            )
        return cell[1] or '"' + cell[0].replace('"', '""') + '"'

    return cells.sub(mend, text)


def _with_plain_line_ends(data: bytes) -> bytes:
    """Turn CR into LF where it ends a row by itself. polars takes CRLF as it is."""
    if data.count(b"\r") == data.count(b"\r\n"):
        return data
    # CR CR LF is one line end that was translated twice.
    return re.sub(rb'("[^"]*")|\r\r\n|\r\n?', lambda match: match[1] or b"\n", data)


def _with_single_tabs(data: bytes) -> bytes:
    """Put one tab for each run of spaces between cells, and nothing for those around a row."""
    codes = np.frombuffer(data, np.uint8)
    gap = (codes == _SPACE) | (codes == _TAB) | (codes == _CR)
    if _QUOTE in data:
        gap &= _outside_quotes(data)
    keep = ~gap | np.roll(~gap & (codes != _LF), 1)
    codes, gap = codes[keep], gap[keep]
    codes[gap] = _TAB
    return bytes(codes[~(gap & np.roll(codes == _LF, -1))].data)


@dataclass
class Uneven:
    """The rows that did not have the table's width."""

    short: dict[int, int] = field(default_factory=dict)  # the line of each row that lacks cells
    doubled: list[int] = field(default_factory=list)  # the lines of rows with doubled tabs


def split_blocks(body: Iterable[Block], width: int, length: int) -> tuple[list[TextCells], Uneven]:
    """Return the columns of blocks that have about `length` bytes in all."""
    frames, uneven, done = [_frame(b"", ",", width)], Uneven(), 0
    for block in body:
        checkpoint(SPLIT_SHARE * min(1, (done := done + len(block.data)) / length))
        if (frame := _split_even(block, width)) is None:
            frame = _split_uneven(block, width, sum(map(len, frames)), uneven)
        frames.append(frame)
    return [*map(TextCells, pl.concat(frames, rechunk=False))], uneven


def _split_even(block: Block, width: int) -> pl.DataFrame | None:
    """Return None unless all rows fit. polars refuses a long row, and pads a short one."""
    try:
        frame = _frame(block.data, block.separator, width)
    except pl.exceptions.PolarsError:
        return None
    if not frame.to_series(-1).has_nulls():
        return frame
    separators = np.count_nonzero(block.unquoted(block.separator))
    return frame if separators == block.rows * (width - 1) else None


def _split_uneven(block: Block, width: int, first_row: int, uneven: Uneven) -> pl.DataFrame:
    """Pad short rows, and cut long ones where nothing is lost. Both are noted in `uneven`."""
    separators, ends = block.unquoted(block.separator), np.flatnonzero(block.unquoted("\n"))
    starts = np.append(0, ends[:-1] + 1)
    widths = 1 + np.diff(np.searchsorted(np.flatnonzero(separators), ends), prepend=0)
    line_ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == _LF)
    lines = block.first_line + np.searchsorted(line_ends, starts)
    pieces, at = [], 0
    for row in np.flatnonzero(widths > width).tolist():
        start, end = int(starts[row]), int(ends[row])
        cuts = [start - 1, *(start + np.flatnonzero(separators[start:end])).tolist(), end]
        cells = [block.data[left + 1 : right] for left, right in itertools.pairwise(cuts)]
        if any(cell.strip(b' "\r') for cell in cells[width:]):
            cells = _without_doubled_tabs(cells, block.separator, width, int(lines[row]))
            uneven.doubled.append(int(lines[row]))
        pieces += [block.data[at:start], block.separator.encode().join(cells[:width])]
        at = end
    frame = _frame(b"".join([*pieces, block.data[at:]]), block.separator, width)
    has_text = (frame.to_series().str.strip_chars().fill_null("") != "").to_numpy()
    short = np.flatnonzero((widths < width) & (has_text | (widths > 1)))
    uneven.short |= zip((first_row + short).tolist(), lines[short].tolist(), strict=True)
    return frame


def _without_doubled_tabs(cells: list[bytes], separator: str, width: int, line: int) -> list[bytes]:
    """Tabs typed to line columns up leave empty cells, without which the row fits exactly."""
    filled = [cell for cell in cells if cell.strip()]
    if separator != "\t" or len(filled) != width:
        raise InputError(
            "Line {line} has {count} cells, but the table's width is {width}. "
            "Put quotes around any cell that holds the separator, or choose another separator.",
            line=line,
            count=len(cells),
            width=width,
        )
    return filled


def _frame(data: bytes, separator: str, width: int) -> pl.DataFrame:
    # Under a header of ours, the first cells cannot be taken for the mark of a compressed file.
    schema = {f"c{index}": pl.String for index in range(width)}
    header, quote = separator.join(schema).encode() + b"\n", '"' if _QUOTE in data else None
    return pl.read_csv(header + data, separator=separator, schema=schema, quote_char=quote)
