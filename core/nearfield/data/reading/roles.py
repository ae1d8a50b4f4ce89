"""Goes as soon as analysis/ imports from data.roles."""

from nearfield.data.roles import guess_amount

__all__ = ["guess_amount"]
