"""What the reader hands back."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from core import InputError
from ui.scene.sheet import Column, Question
from ui.text.source import Source


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, NDArray[Any]]
    """Floats with NaN for a missing value, `datetime64` with NaT, or text with ""."""
    usable: dict[str, Column]
    """As a sheet holds them: numbers, dates, and text with few enough labels to filter by."""
    notes: tuple[str, ...]
    """Sentences on all that was skipped or assumed."""
    left_out: tuple[str, ...]
    """Sentences on the numbers in the file that are not in the table."""
    questions: tuple[Question, ...]
    source: Source
    # The first choice of columns, as in `Roles`.
    x: tuple[str, ...]
    y: tuple[str, ...]
    sigma: str | None
    group: str | None
    doubtful: bool


class Unreadable(InputError):
    """A refusal, with what the user needs to point the reader to the table."""

    def __init__(self, message: str, source: Source, questions: tuple[Question, ...]) -> None:
        super().__init__(message)
        self.source, self.questions = source, questions
