"""The editable table of points."""

from ui.scene.points import Points
from ui.show.figures.chart import Spec
from ui.text.numbers import cell_text

_PAGE_CELLS = 200


def points_table(points: Points, page: int) -> Spec:
    size = max(_PAGE_CELLS // len(points.names), 10)
    pages = len(points) // size + 1  # The last page always has room for a new row.
    page = min(max(page, 0), pages - 1)
    dates = (*points.dates, False)
    rows = [
        list(map(cell_text, row, dates)) for row in points.table[page * size : (page + 1) * size].tolist()
    ]
    return {
        "type": "points",
        "names": points.names,
        "rows": rows,
        "first": page * size,
        "total": len(points),
        "page": page,
        "pages": pages,
    }
