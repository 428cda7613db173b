"""How much the reader takes, and its refusals past that."""

from core import InputError
from ui.scene.points import MAX_POINTS

MAX_BYTES = 100 * 2**20
MAX_ROWS = MAX_POINTS
MAX_COLUMNS = 1_000
# Short rows are padded, so a small file can stand for a huge rectangle.
MAX_CELLS = 50_000_000
MAX_UNPACKED_BYTES = 400 * 2**20
MAX_SHEET_CELLS = 12_000_000
# Room for titles, comments and footers, before it is known which rows are data.
SPARE_ROWS = 1_000


def check_shape(rows: int, columns: int, spare_rows: int = SPARE_ROWS, cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if rows > MAX_ROWS + spare_rows:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if rows * columns > cells:
        raise InputError(
            f"The table spans {rows:,} rows by {columns:,} columns, and the limit is {cells:,} cells."
        )
