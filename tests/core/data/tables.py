"""A table's contents in a form that can be compared."""

import io

from nearfield.scene.table_storage import pack_table, unpack_table


def cells(table):
    return [[column.text_at(row) for column in table.columns] for row in range(len(table))]


def notes(table):
    return "\n".join(map(str, table.source.assumptions))


def reopened(table):
    description, parts = pack_table(table)
    return unpack_table(description, io.BytesIO(b"".join(parts)))
