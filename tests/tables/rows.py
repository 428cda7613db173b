"""A table that was read, in the forms that tests compare."""

from ui.tables import read_table


def read(text, **answers):
    return read_table(text.encode(), "pasted text", answers)


def rows_of(table, *names):
    columns = [table.columns[name].tolist() for name in names or table.columns]
    return [list(row) for row in zip(*columns, strict=True)]


def numeric(table):
    return tuple(name for name, column in table.usable.items() if not column.labels)


def labels(table):
    return {name: column.labels for name, column in table.usable.items() if column.labels}


def first_choice(table):
    return (*(table.x or [None]), *table.y)
