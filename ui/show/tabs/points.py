"""The editable table of points, and the lines of the file that they came from."""

import math

from ui.scene.points import ROW_NUMBER, Points
from ui.scene.sheet import Column, Reading
from ui.show.controls import choice
from ui.show.figures.chart import Spec
from ui.text.numbers import cell_text
from ui.text.source import FIRST, HEADER, LAST, TURN, TURNED, UPRIGHT

_PAGE_CELLS = 200


def points_table(points: Points, page: int) -> Spec:
    pick = points.pick
    size = max(_PAGE_CELLS // len(pick.columns), 10)
    pages = len(points) // size + 1  # The last page always has room for a new row.
    page = min(max(page, 0), pages - 1)
    rows = points.rows[page * size : (page + 1) * size]
    roles = ["x"] * points.inputs + ["y"]
    roles += [
        role
        for role, at in (("error bar", pick.sigma), ("group", pick.group), ("total", pick.totals))
        if at is not None
    ]
    columns = [points.column(at) for at in pick.columns]
    cells = [[_text(column, value) for value in column.values[rows].tolist()] for column in columns]
    return {
        "type": "points",
        "columns": [
            {"name": column.name, "role": role, "place": at, "fixed": at == ROW_NUMBER}
            for column, role, at in zip(columns, roles, pick.columns, strict=True)
        ],
        "rows": list(map(list, zip(*cells, strict=True))),
        "sheetRows": rows.tolist(),
        "ids": points.sheet.ids.at(rows).tolist(),
        "picked": pick.columns,
        "sheetLength": len(points.sheet),
        "leftOut": list(pick.left_out),
        "real": points.real,
        "first": page * size,
        "total": len(points),
        "page": page,
        "pages": pages,
    }


def _text(column: Column, value: float) -> str:
    return (
        column.labels[int(value)]
        if column.labels and not math.isnan(value)
        else cell_text(value, column.date)
    )


def file_lines(reading: Reading, refused: bool) -> Spec:
    source, answers = reading.source, dict(reading.answers)
    turned = answers.get(TURN) == TURNED
    questions = [
        choice(asked.key, asked.prompt, asked.chosen, {option: option for option in asked.options})
        for asked in reading.questions
        if asked.key != TURN
    ]
    return {
        "name": reading.name,
        "refused": refused,
        "lines": list(map(list, source.lines)),
        "count": source.count,
        "marks": {HEADER: source.header, FIRST: source.first, LAST: source.last},
        "chosen": any(answers.get(key) for key in (HEADER, FIRST, LAST)),
        "turned": turned,
        "turn": {TURN: UPRIGHT if turned else TURNED},
        "questions": questions,
        "notes": reading.notes,
    }
