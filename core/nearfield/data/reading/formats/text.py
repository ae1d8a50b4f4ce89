"""From the bytes of a text file to columns of cells.

The text is decoded, and cut into blocks of rows in the strict form that polars splits.
"""

from __future__ import annotations

import codecs
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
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
# Outside quotes. CR CR LF is one line end that was translated twice.
_LINE_END = re.compile(rb'("[^"]*")|\r\r\n|\r\n?')

_CHUNK = 2**16
_SAMPLE = 2**18  # bytes that the detector's words are taken from
# Not the bar, which can be the second byte of a Chinese or Japanese character.
_BETWEEN_WORDS = re.compile(rb'[\t\n\r ,;"]')
# The detector takes m³ for the Polish mł, which is no word. It knows m².
_CUBED = re.compile(rb"(?<![\x80-\xff])m\xb3(?![@-\xff])")


@contextmanager
def as_text(file: BinaryIO, source: Source, chosen: str | None) -> Iterator[tuple[TextIO, Source]]:
    """Yield the file's text, and its source with the encoding filled in.

    Line ends are left as they are. A byte that does not decode becomes a lone surrogate, which
    `check_decoded` refuses by its line.
    """
    from chardet import EncodingEra, detect

    guess = partial(detect, encoding_era=EncodingEra.MODERN_WEB, compat_names=False)
    if not (name := chosen or guess(_non_ascii_words(file))["encoding"]):
        raise InputError(
            "{name} is not a table that Nearfield can read. Save it as CSV or as a workbook.",
            name=source.name,
        )
    try:
        file.seek(0)
        text = io.TextIOWrapper(file, codecs.lookup(name).name, "surrogateescape", newline="")
    except (LookupError, TypeError) as error:
        raise InputError("Unknown encoding {name!r}. Try 'utf-8'.", name=chosen) from error
    source = replace(source, encoding=text.encoding)
    if not chosen and not name.startswith("utf"):
        source = source.noting(Message("The encoding {name} is a guess", name=text.encoding))
    with text:
        try:
            yield text, source
        except UnicodeError as error:
            raise InputError(
                "{name} is not {encoding} text. Choose its encoding, or save it as UTF-8.",
                name=source.name,
                encoding=source.encoding,
            ) from error


def _non_ascii_words(file: BinaryIO) -> bytes:
    """Sample a file for the detector. Among a table's digits, it takes Größe for Chinese."""

    def is_encoded(text: bytes) -> bool:
        is_iso_2022 = b"\x1b" in text and b"\x1b$" in text  # one byte is found far sooner
        return not text.isascii() or b"\0" in text or is_iso_2022  # zeros are UTF-16's

    sample = b""
    while len(sample) < _SAMPLE and (chunk := file.read(_CHUNK) + file.readline(_CHUNK)):
        checkpoint()
        sample += chunk if is_encoded(chunk) else b""
    words = dict.fromkeys(filter(is_encoded, _BETWEEN_WORDS.split(sample)))
    sample = _CUBED.sub(b"m\xb2", b"\t".join(words))  # with spaces, Chinese looks Korean
    # Left open, the end of m² could be half of a Chinese character.
    return sample if sample[-1:].isascii() else sample + b"\t"


def check_decoded(text: str, first_line: int) -> None:
    try:
        text.encode()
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
            check_decoded(data.decode(errors="surrogateescape"), first_line)
        if _QUOTE in data and not _is_well_quoted(data, separator):
            data = _requoted(data.decode(), separator, first_line).encode()
        if _CR in data and data.count(b"\r") > data.count(b"\r\n"):  # polars takes only CRLF
            data = _LINE_END.sub(lambda match: match[1] or b"\n", data)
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
    parts = [text.read(size), read_line(text)]
    quote = '"' if isinstance(parts[0], str) else b'"'
    quotes, extra = sum(part.count(quote) for part in parts if quote in part), 0
    while quotes % 2 and extra < _LONGEST_QUOTED and (line := read_line(text)):
        parts.append(line)
        quotes, extra = quotes + line.count(quote), extra + len(line)
    return "".join(parts).encode(errors="surrogatepass") if quote == '"' else b"".join(parts)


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


class Splitter:
    """Splits blocks into columns, and keeps track of the rows that have another width."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.short: dict[int, int] = {}  # the line of each row that lacks cells
        self.doubled: list[int] = []  # the lines of rows with doubled tabs
        self._frames = [_frame(b"", ",", width)]

    def columns(self, body: Iterable[Block], length: int) -> list[TextCells]:
        """Return the columns of blocks that have about `length` bytes in all."""
        done = 0
        for block in body:
            checkpoint(SPLIT_SHARE * min(1, (done := done + len(block.data)) / length))
            self._frames.append(self._split(block))
        return [*map(TextCells, pl.concat(self._frames, rechunk=False))]

    def _split(self, block: Block) -> pl.DataFrame:
        """polars refuses a long row, and pads a short one without a word."""
        with suppress(pl.exceptions.PolarsError):
            frame = _frame(block.data, block.separator, self.width)
            is_full, gaps = not frame.to_series(-1).has_nulls(), block.rows * (self.width - 1)
            if is_full or np.count_nonzero(block.unquoted(block.separator)) == gaps:
                return frame
        return self._split_uneven(block)

    def _split_uneven(self, block: Block) -> pl.DataFrame:
        """Pad short rows, and cut long ones where nothing is lost."""
        separators, ends = block.unquoted(block.separator), np.flatnonzero(block.unquoted("\n"))
        starts = np.append(0, ends[:-1] + 1)
        widths = 1 + np.diff(np.searchsorted(np.flatnonzero(separators), ends), prepend=0)
        line_ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == _LF)
        lines = block.first_line + np.searchsorted(line_ends, starts)
        pieces, at = [], 0
        for row in np.flatnonzero(widths > self.width).tolist():
            start, end = int(starts[row]), int(ends[row])
            cuts = [start - 1, *(start + np.flatnonzero(separators[start:end])).tolist(), end]
            cells = [block.data[left + 1 : right] for left, right in itertools.pairwise(cuts)]
            pieces += [block.data[at:start], self._cut(cells, block.separator, int(lines[row]))]
            at = end
        frame = _frame(b"".join([*pieces, block.data[at:]]), block.separator, self.width)
        has_text = (frame.to_series().str.strip_chars().fill_null("") != "").to_numpy()
        short = np.flatnonzero((widths < self.width) & (has_text | (widths > 1)))
        rows = sum(map(len, self._frames)) + short
        self.short |= zip(rows.tolist(), lines[short].tolist(), strict=True)
        return frame

    def _cut(self, cells: list[bytes], separator: str, line: int) -> bytes:
        """Drop a long row's empty cells: those at its end, or those of tabs that line it up."""
        if not any(cell.strip(b' "\r') for cell in cells[self.width :]):
            return separator.encode().join(cells[: self.width])
        filled = [cell for cell in cells if cell.strip()]
        if separator != "\t" or len(filled) != self.width:
            raise InputError(
                "Line {line} has {count} cells, but the table's width is {width}. "
                "Put quotes around any cell that holds the separator, or choose another separator.",
                line=line,
                count=len(cells),
                width=self.width,
            )
        self.doubled.append(line)
        return b"\t".join(filled)


def _frame(data: bytes, separator: str, width: int) -> pl.DataFrame:
    # Under a header of ours, the first cells cannot be taken for the mark of a compressed file.
    schema = {f"c{index}": pl.String for index in range(width)}
    header, quote = separator.join(schema).encode() + b"\n", '"' if _QUOTE in data else None
    return pl.read_csv(header + data, separator=separator, schema=schema, quote_char=quote)
