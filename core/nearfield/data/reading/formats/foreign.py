"""Naming the kinds of file that people try to open and that are not read."""

import re

from nearfield.messages import InputError, Message

# A label, and then pairs of index:value that are not times of day.
_LIBSVM = rb"(#[^\n]*\n)*[-+0-9.,e]+( qid:\d+)?( +(?!\d\d?:[0-5]\d\s)\d+:[-+0-9.e]+){2}"
_KINDS = {
    rb"%PDF-": Message("a PDF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.*\0|RIFF....WEBP": Message("a picture"),
    rb"SQLite format 3\0": Message("an SQLite database"),
    rb"\x89HDF|MATLAB [57]\.\d MAT": Message("an HDF5 or MATLAB file"),
    rb"ARROW1\0|FEA1\0": Message("an Arrow or Feather file"),
    rb"RD[XA][23]\n|X\n\0\0\0": Message("an R data file"),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": Message("a SAS file"),
    rb"\x80[\x02-\x05][\x95c(\]}]": Message("a Python pickle"),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": Message(
        "a tar, 7z, RAR or zstd archive"
    ),
    rb"PK\x03\x04.*(word|ppt)/|\{\\rtf": Message("a document"),
    _LIBSVM: Message("in the sparse format of LIBSVM"),
}


def check_not_foreign(name: str, start: bytes) -> None:
    for pattern, kind in _KINDS.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(
                "{name} is {kind}, which cannot be read as a table. Save the table as CSV.",
                name=name,
                kind=kind,
            )
