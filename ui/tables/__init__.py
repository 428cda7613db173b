"""Turn a file or pasted text into a table, and choose the columns to fit first."""

from ui.tables.reader import Table, Unreadable, read_table

__all__ = ["Table", "Unreadable", "read_table"]
