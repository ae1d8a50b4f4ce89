"""Opening a file as text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO, TextIO

from nearfield.data.table import Source
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint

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
            line=first_line + count_lines(text[: error.start]),
        ) from error


def count_lines(text: str) -> int:
    """Count line ends of any kind."""
    return text.count("\n") + text.count("\r") - text.count("\r\n")
