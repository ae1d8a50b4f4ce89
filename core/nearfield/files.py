"""Writing a file so that a failure at any moment leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nearfield.messages import InputError

TEMPORARY_PREFIX = ".nearfield-"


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
            reason=error.strerror or str(error),
        ) from error
