"""Tables of results. The browser wraps the columns that do not fit, so none is ever cut off."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ui.show.figures.chart import Spec
from ui.show.results import Quantity, Result
from ui.text.writing import ALL_DIGITS, number, p_value, to_error

_MOST_GROUPS_ACROSS = 4


class Written(NamedTuple):
    """A quantity as text. What is not valid for it is empty."""

    name: str
    value: str
    error: str = ""
    interval: str = ""
    t: str = ""
    p: str = ""


def written(each: Quantity, all_digits: bool) -> Written:
    def shown(value: float) -> str:
        return number(value, ALL_DIGITS) if all_digits and not math.isnan(each.value) else each.rounded(value)

    cells = Written(f"{each.name} (fixed)" if each.fixed else each.name, shown(each.value))
    if not math.isnan(each.error):
        cells = cells._replace(error=shown(each.error), interval=each.interval(all_digits))
    if math.isnan(each.t):
        return cells
    if all_digits:
        return cells._replace(t=shown(each.t), p=shown(each.p))
    return cells._replace(t=to_error(each.t, max(abs(each.t) / 100, 0.1)), p=p_value(each.p))


def column_names(fits: list[Result]) -> dict[str, str]:
    """By the fields of Written. A column that is valid for none of the fits is left out."""
    every, names = [each for fit in fits for each in fit.coefficients], {"value": "Value"}
    if any(not math.isnan(each.error) for each in every):
        interval = "Approx. interval" if any(fit.approximate for fit in fits) else "95% interval"
        names |= {"error": "Std. error", "interval": interval}
    if any(not math.isnan(each.t) for each in every):
        names |= {"t": fits[0].statistic, "p": "p"}
    return names


def figure_rows(fits: list[Result], all_digits: bool) -> list[list[str]]:
    """Each figure's name, its value in each fit, and its meaning."""
    by_key = [{figure.key: figure for figure in fit.figures} for fit in fits]
    valid = {key: figure for each in by_key for key, figure in each.items() if not figure.why_not}
    rows = [
        [
            figure.name,
            *(each[key].text(all_digits) if key in each else "–" for each in by_key),
            figure.meaning,
        ]
        for key, figure in valid.items()
    ]
    return [*rows, ["Points", *(f"{fit.rows:,}" for fit in fits), "Those that were fitted."]]


def heading(name: str, detail: str = "", mark: str = "", control: Spec | None = None) -> Spec:
    """Of a row or a column. `mark` names a group's swatch, and `control` stands beside the name."""
    return {"name": name, "detail": detail, "mark": mark, "control": control}


def grid(title: str, columns: list[Spec], rows: list[Spec], cells: Sequence[Sequence[str]]) -> Spec:
    """A cell's lines after the first are lesser ones."""
    return {"type": "grid", "title": title, "columns": columns, "rows": rows, "cells": list(map(list, cells))}


def by_group(title: str, groups: list[Spec], rows: list[Spec], cells: Sequence[Sequence[str]]) -> Spec:
    """`cells` has a column for each group. Many groups read better one below the other."""
    if len(groups) <= _MOST_GROUPS_ACROSS:
        return grid(title, groups, rows, cells)
    return grid(title, rows, groups, list(zip(*cells, strict=True)))


def side_by_side(
    title: str,
    groups: list[Spec],
    quantities: Sequence[Sequence[Written]],
    cell: Callable[[Written], str],
    headings: Mapping[str, Spec],
) -> Spec:
    """Each group's quantities, matched by name. One that `headings` lacks is headed by its name alone."""
    by_name = [{each.name: each for each in own} for own in quantities]
    names = dict.fromkeys(name for own in by_name for name in own)
    cells = [[cell(own[name]).strip() if name in own else "–" for own in by_name] for name in names]
    return by_group(title, groups, [headings.get(name) or heading(name) for name in names], cells)
