"""How large a table may be."""

from nearfield.messages import InputError

MOST_ROWS = 10_000_000
MOST_COLUMNS = 4_096
MOST_CELLS = 200_000_000


def check_size(rows: int, columns: int) -> None:
    """Refuse a table of this size if it is past a limit, and name the limit."""
    if rows > MOST_ROWS:
        raise InputError(
            "The table has more than {limit:,} rows, which is the limit. Use a sample of them.",
            limit=MOST_ROWS,
        )
    if columns > MOST_COLUMNS:
        raise InputError(
            "The table has more than {limit:,} columns, which is the limit. Use fewer columns.",
            limit=MOST_COLUMNS,
        )
    if rows * columns > MOST_CELLS:
        raise InputError(
            "The table has more than {limit:,} cells, which is the limit. "
            "Use fewer rows or columns.",
            limit=MOST_CELLS,
        )
