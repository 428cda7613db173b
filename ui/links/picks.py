"""The pick of a sheet's columns and rows as query parameters, and a scene cut down to what it picks."""

import json
from dataclasses import fields, replace
from typing import Any

import numpy as np

from core import InputError
from core.numerics.arrays import Flags, Indices
from ui.links.spelling import Query, read_numbers, spell_numbers
from ui.scene.data_sets import built_in
from ui.scene.pick import ROW_NUMBER, STACKED, Computed, Pick, computed_index, computed_place, sources
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import Column, Sheet
from ui.scene.unknowns import naming_column, unknown_rows

PICK_NAMES = {f"pick.{each.name}" for each in fields(Pick)}


def _usual_pick(sheet: Sheet) -> Pick:
    return built_in(sheet.preset).pick if isinstance(sheet.preset, str) else Pick.plain(len(sheet.columns))


def spell_pick(points: Points, usual: Pick | None = None) -> dict[str, str]:
    """What differs from the usual pick."""
    pick = points.awaited.pick if points.awaited else points.pick
    usual = usual or _usual_pick(points.sheet)
    values = {each.name: getattr(pick, each.name) for each in fields(Pick)}
    return {f"pick.{name}": _spell(value) for name, value in values.items() if value != getattr(usual, name)}


def _spell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, tuple) and value and isinstance(value[0], Computed):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return spell_numbers(np.atleast_1d(value))


def _read_computed(text: str) -> tuple[Computed, ...]:
    try:
        return tuple(
            Computed(str(name), str(formula), tuple((int(at), int(bar)) for at, bar in bars), str(typed))
            for name, formula, bars, typed in json.loads(text or "[]")
        )
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise InputError("pick.computed is damaged or cut off.") from None


def read_places(name: str, text: str) -> tuple[int, ...]:
    numbers = read_numbers(name, text)
    if not all(abs(number) < 1e9 and number.is_integer() for number in numbers):
        raise InputError(f"{name} must hold only whole numbers.")
    return tuple(map(int, numbers))


def read_pick(query: Query, usual: Pick) -> Pick:
    found = {each.name: getattr(usual, each.name) for each in fields(Pick)}
    for name, value in found.items():
        if (key := f"pick.{name}") not in query:
            continue
        if name == "computed" or isinstance(value, str):
            found[name] = query[key] if isinstance(value, str) else _read_computed(query[key])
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
    pick = replace(pick, filter=None, kept=(), keep="", stacked=pick.stacked if pick.width > 1 else ())
    needed = sources([*pick.columns, *pick.places, *of_pins], pick.computed)
    if any(STACKED in sources([at], pick.computed) for at in needed):
        pick = replace(pick, stacked=points.pick.stacked)
    # Row numbers become a column, since the rows that a filter hid are gone.
    used = list(dict.fromkeys([*(at for at in needed if at >= ROW_NUMBER), *pick.stacked]))
    indices = sorted({index for at in needed if (index := computed_index(at)) is not None})
    sheet_rows, first = np.unique(points.sheet_rows, return_index=True)
    columns = [_picked_rows(points, at, first) for at in used]
    if (naming := naming_column(points, unknown := unknown_rows(scene))) is not None and naming not in used:
        columns.append(_picked_rows(points, naming, first, np.isin(first, unknown)))
    sheet = Sheet(tuple(columns), uploaded=points.uploaded)

    def place(at: int) -> int:
        if (index := computed_index(at)) is not None:
            return at - computed_place(index) + computed_place(indices.index(index))
        return used.index(at) if at in used else at

    def rows(left_out: tuple[int, ...]) -> tuple[int, ...]:
        if not left_out:
            return ()
        own, source = np.divmod(np.intersect1d(points.rows, left_out).astype(np.intp), pick.width)
        return tuple((np.searchsorted(sheet_rows, own) * pick.width + source).tolist())

    computed = tuple(pick.computed[index] for index in indices)
    moved = replace(pick, computed=computed, left_out=rows(pick.left_out)).moved(place)
    pins = tuple(replace(pin.moved(place), left_out=rows(pin.left_out)) for pin in scene.pins)
    return replace(scene, points=Points(sheet, moved), pins=pins)


def _picked_rows(points: Points, at: int, first: Indices, wanted: Flags | None = None) -> Column:
    """`first` has one point from each of the sheet's rows that are in use. Any not `wanted` are blank."""
    column, values = points.column(at), points.values(at)
    values = values if len(first) == len(values) else values[first]
    values = values if wanted is None else np.where(wanted, values, np.nan)
    if not column.labels:
        return column if values is column.values else replace(column, values=values)
    present = tuple(column.labels[int(code)] for code in np.unique(values[~np.isnan(values)]))
    labels = points.classes if at == points.pick.y else present
    codes = [column.labels.index(label) for label in labels]
    return Column(
        column.name, np.where(np.isnan(values), np.nan, np.searchsorted(codes, values)), labels=labels
    )
