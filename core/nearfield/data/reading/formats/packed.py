"""One table inside a .zip, .gz, .bz2 or .xz file."""

import bz2
import gzip
import io
import lzma
import re
import tempfile
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath
from typing import IO, Any, BinaryIO

from nearfield.data.reading.formats.archives import check_unpacked_size, unpacked_limit
from nearfield.data.reading.grid import damaged, refusing
from nearfield.data.source import Source
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

ENDINGS = (".zip", ".gz", ".bz2", ".xz")
ZIP = b"PK\x03\x04"

_STREAMS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\x00": lzma.open,
}
_OWN_FORMAT = ("[Content_Types].xml", "mimetype", "xl/", "scene.json")  # the parts of a document
_ABOUT = re.compile(r"(readme|metadata|codebook)([-_. ].*)?|licen[cs]e|index")
_LONGEST_MARK = max(map(len, _STREAMS))
_CHUNK = 2**22


def is_packed(file: BinaryIO, start: bytes) -> bool:
    """Workbooks and NumPy archives are zip files too, but they are formats of their own."""
    if not start.startswith(ZIP):
        return start.startswith(tuple(_STREAMS))
    try:
        names = zipfile.ZipFile(file).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return False
    return not any(name.startswith(_OWN_FORMAT) or name.endswith(".npy") for name in names)


@contextmanager
def unpacked(
    file: BinaryIO, start: bytes, source: Source, endings: Collection[str], chosen: str | int | None
) -> Iterator[tuple[BinaryIO, str, tuple[str, ...]]]:
    """Yield a temporary copy of the table, its name, and the names of all that could be read.

    `endings` are those of tables. Unless a member is `chosen`, the largest is taken.
    """
    file.seek(0)
    names: tuple[str, ...] = ()
    with tempfile.TemporaryFile() as copy, ExitStack() as stack:
        with refusing(damaged(source)):
            if start.startswith(ZIP):
                archive = stack.enter_context(zipfile.ZipFile(file))
                names = _tables(archive, source, endings)
                member = archive.getinfo(str(chosen) if chosen in names else names[0])
                if member.flag_bits & 1:
                    raise InputError("{name} has a password. Unpack it first.", name=source.name)
                check_unpacked_size(member.file_size, unpacked_limit(source.size))
                stream, name = archive.open(member), member.filename
            else:
                opener = next(one for mark, one in _STREAMS.items() if start.startswith(mark))
                stream, name = opener(file), PurePosixPath(source.name).stem
        _copy(stack.enter_context(stream), copy, source)
        copy.seek(0)
        if is_packed(copy, copy.read(_LONGEST_MARK)):
            raise InputError("{name} holds another packed file. Unpack it first.", name=source.name)
        copy.seek(0, io.SEEK_END)
        yield copy, name, names


def _tables(archive: zipfile.ZipFile, source: Source, endings: Collection[str]) -> tuple[str, ...]:
    """Pass over folders and hidden files. Whatever only describes a table comes last."""
    paths = {one: PurePosixPath(one.filename.lower()) for one in archive.infolist()}
    files = [one for one, path in paths.items() if one.file_size and path.name[:1] != "."]
    if not (tables := [one for one in files if paths[one].suffix in endings] or files):
        raise InputError("{name} is empty. Choose a table that has data.", name=source.name)
    tables.sort(key=lambda one: (bool(_ABOUT.fullmatch(paths[one].stem)), -one.file_size))
    return tuple(one.filename for one in tables)


def _copy(stream: IO[bytes], copy: BinaryIO, source: Source) -> None:
    while True:
        checkpoint()
        with refusing(damaged(source)):
            if not (chunk := stream.read(_CHUNK)):
                return
        check_unpacked_size(copy.tell() + len(chunk), unpacked_limit(source.size))
        copy.write(chunk)
