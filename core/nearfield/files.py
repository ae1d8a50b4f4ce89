"""Opening a file, and writing one so that a failure at any moment leaves the old one whole."""

import errno
import functools
import hashlib
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from nearfield.messages import InputError, Message

Stamp: TypeAlias = tuple[int, int, int]

_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.3, 0.5)
TEMPORARY_PREFIX = ".nearfield-"

_BAD_NAME = Message("The system does not allow that name")
_REASONS: dict[int | None, Message] = {
    errno.EACCES: Message("Permission denied"),
    errno.EISDIR: Message("It is a folder"),
    errno.EDQUOT: Message("No space left on the disk"),
    errno.EILSEQ: _BAD_NAME,
    errno.EINVAL: _BAD_NAME,
    errno.ELOOP: Message("It is a link that leads back to itself"),
    errno.ENAMETOOLONG: Message("The name is too long"),
    errno.ENOENT: Message("No such file or folder"),
    errno.ENOSPC: Message("No space left on the disk"),
    errno.EROFS: Message("The disk is read-only"),
}


def reason_for(error: OSError) -> Message | str:
    """Word the common failures ourselves, since the system's words cannot be translated."""
    return _REASONS.get(error.errno) or error.strerror or str(error)


def unreadable(path: Path, error: OSError) -> InputError:
    if _is_held(path, error, os.R_OK):
        return _held(path)
    return InputError(
        "{name} could not be read: {reason}. Check the file, or choose another.",
        name=path.name,
        reason=reason_for(error),
    )


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Open a file to read. Whatever the system refuses, then or later, is refused in our words."""
    try:
        if not stat.S_ISREG(real_path(path).stat().st_mode):
            raise InputError("{name} is not a file. Choose a file.", name=path.name)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise unreadable(path, error) from error


def _is_held(path: Path, error: OSError, access: int) -> bool:
    """Windows denies access to a file that is in use, though its permissions allow it."""
    is_denied = error.errno == errno.EACCES and os.access(path, access) and path.is_file()
    return is_denied or error.errno in (errno.EBUSY, errno.ETXTBSY)


def _held(path: Path) -> InputError:
    return InputError(
        "{name} is open in another program. Close it there, and try again.", name=path.name
    )


def real_path(path: Path) -> Path:
    """Follow links. A looping link, or a name that no file can have, raises `OSError`."""
    try:
        with suppress(FileNotFoundError):
            path.stat()
        return path.resolve()
    except ValueError as error:
        raise OSError(errno.EINVAL, str(error)) from error


def stamp_of(path: Path) -> Stamp | None:
    """Return what changes whenever a file is written, or None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@functools.lru_cache(maxsize=8)
def digest_of(path: Path, stamp: Stamp) -> str:
    """Return a checksum of a file, or "" if it cannot be read. It is kept under its `stamp`."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


@contextmanager
def replacing(path: Path, last_check: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` if the block succeeds.

    `last_check` can still call it off by raising, as a job that was cancelled does.
    """
    can_write_there = False
    try:
        target = real_path(path)
        temporary = target.parent / f"{TEMPORARY_PREFIX}{secrets.token_hex(6)}{path.suffix}"
        temporary.touch()
        can_write_there = True
        try:
            if target.exists():
                target.open("r+b").close()  # a rename alone would replace a read-only file
                _copy_access(target, temporary)
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            last_check()
            _rename(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        if can_write_there and _is_held(path, error, os.W_OK):
            raise _held(path) from error
        raise InputError(
            "{name} could not be written: {reason}. Nothing was changed. "
            "Choose another name or place.",
            name=path.name,
            reason=reason_for(error),
        ) from error


def _copy_access(old: Path, new: Path) -> None:
    """Keep the group and the permissions, where they can be set. Many network shares refuse."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
    with suppress(OSError):
        shutil.copymode(old, new)


def _rename(temporary: Path, target: Path) -> None:
    """On Windows, a virus scanner holds a new file for a moment."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(seconds)
    temporary.replace(target)
