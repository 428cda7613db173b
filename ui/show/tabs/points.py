"""The editable table of points, and the lines of the file that they came from."""

import numpy as np

from ui.scene.pick import is_typed
from ui.scene.points import Points
from ui.scene.sheet import Reading
from ui.scene.source import FIRST, HEADER, LAST, TURN, TURNED, UPRIGHT
from ui.show.controls import choice
from ui.show.figures.chart import Spec

_PAGE_CELLS = 200


def points_table(points: Points, page: int) -> Spec:
    pick = points.pick
    size = max(_PAGE_CELLS // len(pick.listed), 10)
    pages = len(points) // size + 1  # The last page always has room for a new row.
    page = min(max(page, 0), pages - 1)
    shown = np.arange(page * size, min((page + 1) * size, len(points)))
    more = {"error bar": pick.sigma, "x error bar": pick.x_sigma, "group": pick.group, "total": pick.totals}
    roles = ["x"] * points.inputs + ["y"] + [role for role, at in more.items() if at is not None]
    roles += [""] * (len(pick.listed) - len(roles))
    columns = [points.column(at) for at in pick.listed]
    cells = [map(points.column(at).text, points.values(at)[shown].tolist()) for at in pick.listed]
    return {
        "type": "points",
        "columns": [
            {"name": column.name, "role": role, "place": at, "fixed": not is_typed(at)}
            for column, role, at in zip(columns, roles, pick.listed, strict=True)
        ],
        "rows": list(map(list, zip(*cells, strict=True))),
        "sheetRows": points.rows[shown].tolist(),
        "ids": points.ids(shown).tolist(),
        "picked": pick.listed,
        "sheetLength": len(points.sheet) * pick.width,
        "leftOut": list(pick.left_out),
        "real": points.real,
        "first": page * size,
        "total": len(points),
        "page": page,
        "pages": pages,
    }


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
