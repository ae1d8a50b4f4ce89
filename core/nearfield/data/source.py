"""Where a table came from, and how it was read."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from nearfield.messages import Message


@dataclass(frozen=True)
class Source:
    """The defaults describe a table that was made here, such as a painted one."""

    path: Path | None = None  # None also in a reopened scene, which keeps only name and size
    name: str = ""  # the file's name
    size: int = 0  # the file's length in bytes
    format: str | None = None  # a key of FORMATS
    encoding: str | None = None  # None where the format is not text
    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str = "."
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header: bool = True
    skipped_lines: int = 0  # above the header, or above the first row where there is none
    overrides: tuple[tuple[str, object], ...] = ()  # the keywords that it was read with
    assumptions: tuple[Message, ...] = ()

    def noting(self, *assumptions: Message) -> Self:
        return replace(self, assumptions=(*self.assumptions, *assumptions))

    def is_at(self, path: Path) -> bool:
        """Whether `path` is this source's file, by any spelling or link."""
        try:
            target = path.resolve()
            if self.path is not None:
                return target.samefile(self.path)
            return (target.name, target.stat().st_size) == (self.name, self.size)
        except OSError:
            return False
