"""How much the reader takes, and its refusals past that."""

from dataclasses import dataclass

from core import InputError
from ui.scene.sheet import MAX_POINTS

MAX_BYTES = 100 * 2**20
MAX_ROWS = MAX_POINTS
MAX_COLUMNS = 1_000


@dataclass(frozen=True)
class Limits:
    """For a file of `size` bytes, on a host that takes `most_bytes`."""

    size: int
    most_bytes: int

    def scaled(self, usual: int) -> int:
        """A limit of the usual host, on one that takes less."""
        return max(usual // 100, min(usual, usual * self.most_bytes // 10**8))

    def check_rows(self, rows: int, lines_each: int = 1) -> None:
        if rows > lines_each * self.scaled(MAX_ROWS):
            raise InputError(f"The table has more than {self.scaled(MAX_ROWS):,} rows, which is the limit.")

    def check_cells(self, rows: int, columns: int) -> None:
        # Short rows are padded, so a small file can stand for a huge rectangle.
        cells = self.scaled(10_000_000) + self.size // 4
        if rows * columns > cells:
            raise InputError(
                f"The table spans {rows:,} rows by {columns:,} columns, "
                f"and the limit for a file of this size is {cells:,} cells."
            )
