"""Turn a file or pasted text into a table, and choose the columns to fit first."""

from ui.tables.reader import read_table
from ui.tables.table import Table, Unreadable

__all__ = ["Table", "Unreadable", "read_table"]
