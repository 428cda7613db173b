"""A file or pasted text, read into the points of a scene."""

from collections.abc import Mapping
from importlib.util import find_spec

import numpy as np

from core import InputError
from ui.scene.points import ROW_NUMBER, Pick, Points
from ui.scene.sheet import MAX_NAME, Column, Question, Reading, Sheet
from ui.session.session import Session
from ui.text.plain_table import read_plain

PASTED = "pasted text"


def read_points(session: Session, name: str, data: bytes, answers: Mapping[str, str]) -> Points:
    if not find_spec("pandas"):
        return _plain_points(name, data)
    # pandas is slow to load, and a first visit does not need it.
    from ui.tables import as_floats, read_table, suggest_columns

    table = read_table(data, name, answers, session.report("Reading the table"))
    columns = {}
    for title in map(str, table.frame):
        if title in table.numeric:
            date = table.frame[title].dtype.kind == "M"
            columns[title] = Column(title[:MAX_NAME], as_floats(table, title), date)
        elif labels := table.groups.get(title):
            codes = table.frame[title].map({label: at for at, label in enumerate(labels)})
            texts = tuple(label[:MAX_NAME] for label in labels)
            columns[title] = Column(
                title[:MAX_NAME], codes.to_numpy(np.float64, na_value=np.nan), labels=texts
            )
    questions = tuple(Question(**vars(question)) for question in table.questions)
    reading = Reading(name, data, tuple(answers.items()), table.notes, questions)
    x, y = map(list(columns).index, suggest_columns(table))
    return Points(Sheet(tuple(columns.values()), uploaded=True, reading=reading), Pick((x,), y))


def _plain_points(name: str, data: bytes) -> Points:
    elsewhere = (
        "This copy of Fitscape runs in your browser, and reads only a paste of plain numbers, scene files and "
        "lesson files. Open the table in the full app, and bring it here as a scene file or a link."
    )
    if name != PASTED:
        raise InputError(elsewhere)
    try:
        names, values, notes = read_plain(data.decode())
    except InputError as error:
        raise InputError(f"{error} {elsewhere}") from None
    if len(names) < 2:
        raise InputError("That is one column, and a fit needs an x and a y.")
    columns = tuple(Column(title[:MAX_NAME], column) for title, column in zip(names, values, strict=True))
    return Points(Sheet(columns, uploaded=True, reading=Reading(name, data, notes=notes)), Pick())


def picked_as_before(new: Points, old: Points) -> Points:
    """`new` with the columns and the filter of `old`, if it still has them all."""
    names, pick = new.sheet.names, old.pick

    def place(at: int) -> int:
        return at if at == ROW_NUMBER else names.index(old.column(at).name)

    try:
        sigma, group, by = (None if at is None else place(at) for at in (pick.sigma, pick.group, pick.filter))
        kept: tuple[int, ...] = ()
        if by is not None and pick.filter is not None:
            kept = tuple(new.column(by).labels.index(old.column(pick.filter).labels[at]) for at in pick.kept)
        return Points(new.sheet, Pick(tuple(map(place, pick.x)), place(pick.y), sigma, group, by, kept))
    except (ValueError, IndexError):
        return new
