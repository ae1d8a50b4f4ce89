"""Goes as soon as analysis/ imports from data.headings."""

from nearfield.data.headings import plain_name, says

__all__ = ["plain_name", "says_id"]


def says_id(name: str) -> bool:
    return says(name, "id")
