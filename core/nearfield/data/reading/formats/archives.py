"""Packed files: taking a table out of one, and measuring a workbook before a library loads it."""

import bz2
import gzip
import lzma
import posixpath
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO, Any, BinaryIO, TypeAlias
from xml.etree import ElementTree
from xml.parsers import expat

from nearfield.data.limits import MOST_CELLS, check_size
from nearfield.data.reading.grid import damaged, refusing, start_of
from nearfield.data.table import Source
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # its first and last row and column

MOST_UNPACKED = 2 * 10**9  # bytes: room for the largest table as float64

ZIP = b"PK\x03\x04"

_STREAMS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\x00": lzma.open,
}
_OWN_FORMAT = ("[Content_Types].xml", "mimetype", "xl/", "scene.json")  # the parts of a document
_ABOUT = re.compile(r"(readme|metadata|codebook)([-_. ].*)?|licen[cs]e|index")

# A sheet's XML packs about 10 to 1, and 100 to 1 where its cells repeat.
_MOST_RATIO = 150
# The workbook library holds every cell, empty or not, of the rectangle around the filled ones.
_SMALL_RECTANGLE = 4_000_000
_MOST_EMPTY_PER_FILLED = 50

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)([0-9]+)["'][^>]*(?<!/)>""")
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s[^>]*?\bhidden=["'](?:1|true)["'][^>]*>""")
_PLACE = re.compile(rb"""\s(?:r|min|max)=["']([0-9]+)""")
_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_CHUNK = 2**18


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def check_unpacked_size(size: int, limit: int = MOST_UNPACKED) -> None:
    if size > limit:
        raise InputError(
            "The file unpacks to more than {limit:,} MB, which is the limit for its size. "
            "Save the table as CSV.",
            limit=limit // 10**6,
        )


def unpacked_limit(packed: int) -> int:
    return min(MOST_UNPACKED // 2, max(10**8, _MOST_RATIO * packed))


@dataclass
class SheetLayout:
    """What the workbook library does not report. Rows and columns count from 0."""

    merges: list[Merge] | None = None  # only of OpenDocument
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)


def check_workbook(archive: zipfile.ZipFile, source: Source) -> dict[str, SheetLayout]:
    """Refuse a workbook that would take far more memory than its cells need.

    Return each sheet's layout, by its name.
    """
    check_unpacked_size(unpacked_size(archive), unpacked_limit(source.size))
    # Every part is read, which also proves that it is no longer than it claims.
    parts = {name: _check_excel(_chunks(archive.open(name), source)) for name in archive.namelist()}
    if "content.xml" in parts:
        return _check_open_document(_chunks(archive.open("content.xml"), source))
    if not {_BOOK, _LINKS} <= parts.keys():
        return {}
    links = ElementTree.fromstring(archive.read(_LINKS))
    paths = {one.get("Id"): posixpath.join("/xl", one.get("Target", ""))[1:] for one in links}
    return {
        sheet.attrib["name"]: parts.get(paths.get(link, ""), SheetLayout())
        for sheet in ElementTree.fromstring(archive.read(_BOOK)).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _chunks(stream: IO[bytes], source: Source) -> Iterator[bytes]:
    while True:
        checkpoint()
        with refusing(damaged(source)):
            if not (chunk := stream.read(_CHUNK)):
                return
        yield chunk


def _check_rectangle(rows: int, columns: int, filled: int) -> None:
    if rows * columns > max(_SMALL_RECTANGLE, _MOST_EMPTY_PER_FILLED * filled):
        raise InputError(
            "A sheet reaches row {rows:,} and column {columns:,}, but is nearly empty. "
            "That is past the limit for empty cells. Delete the cells that lie far from the table.",
            rows=rows,
            columns=columns,
        )
    if rows * columns > MOST_CELLS:
        check_size(rows, columns)


def _check_excel(chunks: Iterator[bytes]) -> SheetLayout:
    layout = SheetLayout()
    rows = columns = filled = 0
    rest = b""
    for chunk in chunks:
        whole, _, rest = (rest[-_CHUNK:] + chunk).rpartition(b">")
        if cells := _FILLED_CELL.findall(whole + b">"):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            filled += len(cells)
        for tag in _HIDDEN.finditer(whole + b">") if b"hidden=" in whole else ():
            if ends := [*map(int, _PLACE.findall(tag[0]))]:
                hidden = layout.hidden_rows if tag[1] == b"row" else layout.hidden_columns
                hidden.append(range(min(ends) - 1, max(ends)))
    _check_rectangle(rows, columns, filled)
    return layout


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _check_open_document(chunks: Iterator[bytes]) -> dict[str, SheetLayout]:
    """Here one tag can stand for any number of equal rows or cells."""
    row = column = repeat = rows = columns = filled = 0
    layouts: dict[str, SheetLayout] = {}
    merges: list[Merge] = []
    own = SheetLayout()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, repeat, rows, columns, filled, own, merges
        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        span = int(attributes.get("table:number-columns-repeated", 1))
        if tag == "table:table":
            _check_rectangle(rows, columns, filled)
            row = column = rows = columns = filled = 0
            own = layouts[attributes.get("table:name", "")] = SheetLayout(merges := [])
        elif tag == "table:table-column":
            own.hidden_columns += [range(column, column + span)] * is_hidden
            column += span
        elif tag == "table:table-row":
            repeat = int(attributes.get("table:number-rows-repeated", 1))
            own.hidden_rows += [range(row, row + repeat)] * is_hidden
            row, column = row + repeat, 0
        elif tag.endswith("table-cell"):
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merges.append(((row - 1, column), (row + height - 2, column)))
            column += span
            if "office:value-type" in attributes:
                rows, columns, filled = row, max(columns, column), filled + repeat * span
                check_size(rows, span)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in chunks:
        parser.Parse(chunk)
    _check_rectangle(rows, columns, filled)
    check_size(rows, columns)
    return layouts


def is_packed(file: BinaryIO) -> bool:
    """Workbooks and NumPy archives are zip files too, but they are formats of their own."""
    if not start_of(file).startswith(ZIP):
        return start_of(file).startswith(tuple(_STREAMS))
    try:
        names = zipfile.ZipFile(file).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return False
    return not any(name.startswith(_OWN_FORMAT) or name.endswith(".npy") for name in names)


def members(file: BinaryIO, source: Source, endings: Collection[str]) -> list[str]:
    """Name what a packed file holds with these endings: the largest first, and a codebook last."""
    if not start_of(file).startswith(ZIP):
        return [PurePosixPath(source.name).stem]
    paths = {one: PurePosixPath(one.filename.lower()) for one in zipfile.ZipFile(file).infolist()}
    files = [one for one, path in paths.items() if one.file_size and path.name[:1] != "."]
    if not (tables := [one for one in files if paths[one].suffix in endings] or files):
        raise InputError("{name} is empty. Choose a table that has data.", name=source.name)
    tables.sort(key=lambda one: (bool(_ABOUT.fullmatch(paths[one].stem)), -one.file_size))
    return [one.filename for one in tables]


def unpack(file: BinaryIO, source: Source, member: str, copy: BinaryIO) -> int:
    """Copy a member out, and return its size."""
    size, limit = 0, unpacked_limit(source.size)
    with refusing(damaged(source)):
        if (start := start_of(file)).startswith(ZIP):
            entry = (archive := zipfile.ZipFile(file)).getinfo(member)
            if entry.flag_bits & 1:
                raise InputError("{name} has a password. Unpack it first.", name=source.name)
            check_unpacked_size(entry.file_size, limit)
            stream = archive.open(entry)
        else:
            stream = next(one for mark, one in _STREAMS.items() if start.startswith(mark))(file)
    for chunk in _chunks(stream, source):
        check_unpacked_size(size := size + len(chunk), limit)
        copy.write(chunk)
    if is_packed(copy):
        raise InputError("{name} holds another packed file. Unpack it first.", name=source.name)
    return size
