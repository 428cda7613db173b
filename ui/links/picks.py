"""The pick of a sheet's columns and rows as query parameters, and a scene cut down to what it picks."""

from dataclasses import fields, replace

import numpy as np

from core import InputError
from ui.links.spelling import Query, read_numbers, spell_numbers
from ui.scene.data_sets import built_in
from ui.scene.points import Pick, Points
from ui.scene.scene import Scene
from ui.scene.sheet import Column, Sheet

PICK_NAMES = {f"pick.{each.name}" for each in fields(Pick)}


def _usual_pick(sheet: Sheet) -> Pick:
    return built_in(sheet.preset).pick if isinstance(sheet.preset, str) else Pick.plain(len(sheet.columns))


def spell_pick(points: Points, usual: Pick | None = None) -> dict[str, str]:
    """What differs from the usual pick."""
    pick = points.awaited.pick if points.awaited else points.pick
    return {
        f"pick.{name}": "" if value is None else spell_numbers(np.atleast_1d(value))
        for name, value in vars(pick).items()
        if value != getattr(usual or _usual_pick(points.sheet), name)
    }


def read_places(name: str, text: str) -> tuple[int, ...]:
    numbers = read_numbers(name, text)
    if not all(abs(number) < 1e9 and number.is_integer() for number in numbers):
        raise InputError(f"{name} must hold only whole numbers.")
    return tuple(map(int, numbers))


def read_pick(query: Query, usual: Pick) -> Pick:
    found = dict(vars(usual))
    for name, value in vars(usual).items():
        if (key := f"pick.{name}") not in query:
            continue
        places = read_places(key, query[key])
        if isinstance(value, tuple):
            found[name] = places
        elif len(places) > 1 or (name == "y" and not places):
            raise InputError(f"{key} must be the place of one column.")
        else:
            found[name] = places[0] if places else None
    return Pick(**found)


def read_points(query: Query, sheet: Sheet) -> Points:
    return Points(sheet, read_pick(query, _usual_pick(sheet)))


def only_what_is_used(scene: Scene) -> Scene:
    """The same scene on a sheet with no other columns, rows or labels, which are nobody else's business."""
    points, pick = scene.points, scene.points.pick
    if points.preset is not None:
        return scene
    of_pins = [at for pin in scene.pins for at in (*pin.x, pin.group) if at is not None]
    used = list(dict.fromkeys([*pick.columns, *of_pins]))
    sheet = Sheet(tuple(_picked_rows(points, at) for at in used), uploaded=points.uploaded)

    def places(columns: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(used.index, columns))

    def rows(left_out: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(np.flatnonzero(np.isin(points.rows, left_out)).tolist()) if left_out else ()

    def place(at: int | None) -> int | None:
        return None if at is None else used.index(at)

    sigma, group = place(pick.sigma), place(pick.group)
    moved = Pick(
        places(pick.x),
        used.index(pick.y),
        sigma,
        group,
        left_out=rows(pick.left_out),
        totals=place(pick.totals),
    )
    pins = tuple(
        replace(pin, x=places(pin.x), left_out=rows(pin.left_out), group=place(pin.group))
        for pin in scene.pins
    )
    return replace(scene, points=Points(sheet, moved), pins=pins)


def _picked_rows(points: Points, at: int) -> Column:
    column, values = points.column(at), points.values(at)
    if not column.labels:
        return column if values is column.values else replace(column, values=values)
    present = tuple(column.labels[int(code)] for code in np.unique(values[~np.isnan(values)]))
    labels = points.classes if at == points.pick.y else present
    codes = [column.labels.index(label) for label in labels]
    return Column(
        column.name, np.where(np.isnan(values), np.nan, np.searchsorted(codes, values)), labels=labels
    )
