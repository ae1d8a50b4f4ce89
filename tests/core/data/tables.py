"""A table's contents in a form that can be compared."""


def cells(table):
    return [[column.text_at(row) for column in table.columns] for row in range(len(table))]


def notes(table):
    return "\n".join(map(str, table.source.assumptions))
