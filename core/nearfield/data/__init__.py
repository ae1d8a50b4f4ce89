"""Tables and their columns: reading them, and generating samples.

Take polars from here, as `pl`. It then loads at its first use, and not before the window appears.
"""

from typing import TYPE_CHECKING

__all__ = ["pl"]


class _LatePolars:
    def __getattr__(self, name: str) -> object:
        import polars

        return getattr(polars, name)


if TYPE_CHECKING:
    import polars as pl
else:
    pl = _LatePolars()
