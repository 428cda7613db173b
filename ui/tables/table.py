"""What the reader hands back."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import InputError
from ui.scene.sheet import MAX_NAME, Column, Question
from ui.text.source import Source


@dataclass(frozen=True, eq=False)
class Table:
    # Numbers are floats with NaN for missing, dates are datetimes, and the rest is text.
    frame: pd.DataFrame
    # Sentences on all that was skipped or assumed.
    notes: tuple[str, ...]
    questions: tuple[Question, ...]
    # The columns that can be x or y, dates included.
    numeric: tuple[str, ...]
    # The distinct values of each text column that has few enough to filter by.
    groups: Mapping[str, tuple[str, ...]]
    source: Source

    def column(self, name: str) -> Column:
        """One of `numeric` or `groups`, as a sheet holds it."""
        cells, labels = self.frame[name], self.groups.get(name, ())
        values = (cells.map({label: at for at, label in enumerate(labels)}) if labels else cells).to_numpy()
        if is_date := values.dtype.kind == "M":
            values = (values - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
        return Column(name[:MAX_NAME], values, is_date, tuple(label[:MAX_NAME] for label in labels))


class Unreadable(InputError):
    """A refusal, with what the user needs to point the reader to the table."""

    def __init__(self, message: str, source: Source, questions: tuple[Question, ...]) -> None:
        super().__init__(message)
        self.source, self.questions = source, questions
