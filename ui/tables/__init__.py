"""Turn a file or pasted text into a table, and a table into the arrays that a fit needs."""

from ui.tables.limits import MAX_BYTES, MAX_ROWS
from ui.tables.reader import read_table
from ui.tables.selection import Selection, as_floats, select_rows
from ui.tables.suggestion import suggest_columns
from ui.tables.table import Question, Table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Question",
    "Selection",
    "Table",
    "as_floats",
    "read_table",
    "select_rows",
    "suggest_columns",
]
