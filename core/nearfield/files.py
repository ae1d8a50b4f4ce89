"""Writing a file so that a failure at any moment leaves the old one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nearfield.messages import InputError, Message

TEMPORARY_PREFIX = ".nearfield-"

_REASONS: dict[int | None, Message] = {
    errno.EACCES: Message("Permission denied"),
    errno.EISDIR: Message("It is a folder"),
    errno.ENAMETOOLONG: Message("The name is too long"),
    errno.ENOENT: Message("No such file or folder"),
    errno.ENOSPC: Message("No space left on the disk"),
    errno.EROFS: Message("The disk is read-only"),
}


def reason_for(error: OSError) -> Message | str:
    """Word the common failures ourselves, since the system's words cannot be translated."""
    return _REASONS.get(error.errno) or error.strerror or str(error)


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(
        "{name} could not be read: {reason}. Check the file, or choose another.",
        name=path.name,
        reason=reason_for(error),
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` if the block succeeds."""
    target = path.resolve()
    temporary = target.with_name(f"{TEMPORARY_PREFIX}{secrets.token_hex(6)}{path.suffix}")
    try:
        if target.exists():
            target.open("r+b").close()  # a rename alone would replace a read-only file
        temporary.touch()
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            "{name} could not be written: {reason}. Nothing was changed. Choose another place.",
            name=path.name,
            reason=reason_for(error),
        ) from error
