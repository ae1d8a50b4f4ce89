"""Which cells a format with types may hold as numbers, without changing what was typed."""

from nearfield.data.cells import NumberCells
from nearfield.data.table import Column

# Written the shortest way, and with no more digits than a spreadsheet keeps.
_CANONICAL = r"^(0|-?[1-9][0-9]{0,14}|-?(0|[1-9][0-9]{0,6})\.[0-9]{0,7}[1-9])$"


def is_amount(column: Column) -> bool:
    """A feature's numbers are amounts. Another column's are only if none is like 00501."""
    if column.numbers is None:
        return False
    if column.role == "feature" or isinstance(column.cells, NumberCells):
        return True
    return column.cells.texts(0, len(column)).str.contains(_CANONICAL).all()
