"""Where the points come from, and which of a table's columns and rows they are."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.error_rules import RULES, SIZED
from core.samples import Sample
from ui.scene.classes import classes_of
from ui.scene.data_sets import CREDITS
from ui.scene.examples import IDEAS, example_shown
from ui.scene.pick import FAMILY, ROW_NUMBER, SOURCE, STACKED, is_carried
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import MOST_KEPT_BYTES, Column
from ui.show.controls import button, choice, control, holder, setting, text
from ui.show.figures.chart import Spec
from ui.text.writing import counted, row_numbers

_FILTER_VALUES = 50


def data_controls(scene: Scene, table_elsewhere: bool, in_lesson: bool) -> list[Spec]:
    points, example = scene.points, example_shown(scene)
    about = [f"{example}. {IDEAS[example]}"] if example else []
    about += [CREDITS[points.preset]] if points.preset in CREDITS and scene.uses_points else []
    items = [text("\n".join(about), "muted")] if about else []
    if table_elsewhere:
        items.append(button("Go back to my table", {"type": "my table"}))
    if scene.uses_points and isinstance(points.preset, Sample):
        sample = [control(scene, f"sample.{name}") for name in Sample.settings()]
        made_here = not in_lesson and example is None
        items.append(holder("fold", "Generated points", sample) | {"open": made_here})
    sheet = points.sheet
    # Two plain columns leave nothing to choose until the fit itself is the subject.
    if (
        scene.uses_points
        and len(sheet)
        and (points.uploaded or len(sheet.columns) > 2 or scene.view.mode == "fit")
    ):
        items += _table(scene)
    return items


def _table(scene: Scene) -> list[Spec]:
    """The columns in use and what the file left open are in sight. All else is in one fold."""
    points, reading, roles = scene.points, scene.points.sheet.reading, _roles(scene)
    front = [
        *axis_columns(points),
        *(each for role in roles if role[0]["value"] is not None for each in role),
    ]
    folded = [role[0] for role in roles if role[0]["value"] is None]
    (front if points.pick.x_range else folded).append(_range(points))
    folded += [*_rearranging(points), *_computing(points)]
    for asked in reading.questions if reading and reading.data else ():
        front.append(choice(f"answer.{asked.key}", asked.prompt, asked.chosen, {o: o for o in asked.options}))
    used, *notes = _rows_used(points)
    front += [text(used, "muted")] if reading or points.pick.kept else []
    notes += reading.notes if reading else ()
    read = [text("\n".join(notes), "muted")] if notes else []
    if reading and reading.data and reading.source.lines and (scene.view.panel != "points"):
        help = "See the file's own lines, point out the names and the data, or turn the table."
        read.append(button("Choose the lines", {"type": "file lines", "open": True}, help))
    how = _folded(f"How it was read{f' ({len(notes)})' if notes else ''}", read) if reading else []
    if scene.view.mode == "fit" or points.uploaded:
        return [*front, *_folded("More columns and rows", folded), *how]
    return _folded("Columns and rows", [*front, *folded])


def axis_columns(points: Points) -> list[Spec]:
    if points.inputs > 1:
        return [_several_inputs(points), _y_column(points)]
    names = _inputs(points, with_y=_can_swap(points))
    return [choice("pick.x", "x column", points.pick.x[0], names, inline=True), _y_column(points)]


def _inputs(points: Points, with_y: bool = False) -> dict[int, str]:
    names = _names(points, lambda column: not column.labels) | {ROW_NUMBER: "Row number"}
    return {at: name for at, name in names.items() if with_y or at != points.pick.y}


def _several_inputs(points: Points) -> Spec:
    help = "Two or more make a plane."
    return choice("pick.x", "x columns", list(points.pick.x), _inputs(points), help, kind="several")


def _can_swap(points: Points) -> bool:
    return points.inputs == 1 and points.pick.x != (ROW_NUMBER,) and not points.classes


def is_guessed(points: Points) -> bool:
    """Whether the table left x and y in doubt. The stage then says so, and offers to swap them."""
    reading = points.sheet.reading
    return bool(reading and reading.guessed == (*points.pick.x, points.pick.y))


def _rearranging(points: Points) -> list[Spec]:
    items = [_several_inputs(points)] if points.inputs == 1 and len(_inputs(points)) > 2 else []
    items += _several_ys(points)
    items += (
        [button("Swap x and y", {"type": "swap"})] if _can_swap(points) and not is_guessed(points) else []
    )
    return [*items, button("Rename the columns", {"type": "file lines", "open": False}, "In the Points tab.")]


def _names(points: Points, suits: Callable[[Column], object]) -> dict[int, str]:
    names = {at: column.name for at, column in points.choices.items() if suits(column) and not is_carried(at)}
    if STACKED in names:
        own = [points.column(at).name for at in points.pick.stacked]
        names[STACKED] = ", ".join(own) if len(own) <= 3 else f"{len(own)} columns"
    return names


def _several_ys(points: Points) -> list[Spec]:
    pick, numeric = points.pick, _names(points, lambda column: not (column.labels or column.date))
    names = {at: name for at, name in numeric.items() if at >= 0 and at not in pick.x}
    now = list(pick.stacked) if pick.width > 1 else [at for at in names if at == pick.y]
    help = "Numbered columns, such as A1, A2 and A3, are replicates. Other names make groups."
    return [choice("pick.stacked", "y columns", now, names, help, kind="several")] if len(names) > 1 else []


def _range(points: Points) -> Spec:
    help = "Only these points are fitted. “1 to 3, 7 to 9” and “> 5” work too."
    example = "2020 to 2024-06" if points.column(points.pick.ranged).date else "1 to 9"
    return _box("pick.x_range", "Range of x", points.pick.x_range, f"All, or such as {example}", help)


def _computing(points: Points) -> list[Spec]:
    help = "A formula in the columns' names, such as (signal - blank)/max(signal), or “T = time/10”."
    removals = [
        button(f"Remove {each.name}", setting("pick.uncomputed", index), each.typed)
        for index, each in enumerate(points.pick.computed)
    ]
    return [_box("pick.computed", "New column", "", "Such as y^2 or 1/x", help), *removals]


def _box(field: str, label: str, value: str, blank: str, help: str) -> Spec:
    return choice(field, label, value, {}, help, kind="text", blank=blank)


def _y_column(points: Points) -> Spec:
    """Choosing the only input swaps the two. A text needs two values, which a filter on it may leave."""
    pick = points.pick
    names = _names(points, lambda column: len(column.labels) in (0, 2))
    names = {at: name for at, name in names.items() if at not in (SOURCE, FAMILY)}
    names.setdefault(pick.y, points.column(pick.y).name)
    if pick.filter is not None and len(pick.kept) == 2:
        names[pick.filter] = points.column(pick.filter).name
    if points.inputs > 1 or points.classes:
        names = {at: name for at, name in names.items() if at not in pick.x}
    return choice("pick.y", "y column", pick.y, names, inline=True)


def _roles(scene: Scene) -> list[list[Spec]]:
    """Totals, error bars, groups and the filter, if a column suits. Each comes with its own settings."""
    points, pick = scene.points, scene.points.pick

    def optional(name: str, label: str, nothing: str, suits: Callable[[Column], object]) -> list[Spec]:
        now, names = getattr(pick, name), _names(points, suits)
        if name == "filter":
            names = {at: text for at, text in names.items() if at >= 0}
        else:
            taken = (*pick.x, pick.y, STACKED, *(pick.stacked if pick.width > 1 else ()))
            names = {at: text for at, text in names.items() if at not in taken and not points.classes}
        if name == "x_sigma":
            names = {at: text for at, text in names.items() if at not in (pick.sigma, pick.group)}
        own = {"sigma": pick.y - 1, "x_sigma": pick.x[0] - 1}.get(name, 0)
        if own in points.choices and is_carried(own):
            names[own] = points.column(own).name
        names |= {} if now is None else {now: points.column(now).name}
        options: dict[Any, str] = {None: nothing} | names
        if name == "sigma" and (pick.rule or scene.takes_a_rule):
            now, options = pick.rule or now, options | {kind: form.name for kind, form in RULES.items()}
        return [choice(f"pick.{name}", label, now, options, inline=True)] if len(options) > 1 else []

    def numeric(column: Column) -> bool:
        return not (column.labels or column.date)

    roles = []
    if scene.loss.link or pick.totals is not None:
        roles.append(optional("totals", "Totals", "None", numeric))
    has_y_bars, absolute = pick.sigma is not None or bool(pick.rule), control(scene, "absolute")
    if (has_y_bars or not scene.loss.link or classes_of(scene)) and (
        bars := optional("sigma", "Error bars", "None", numeric)
    ):
        if pick.rule in SIZED:
            label = "Percent of y" if pick.rule == "percent" else "Size of the bars"
            bars.append(_box("pick.rule_size", label, pick.rule_size, "", "One standard deviation."))
        roles.append(bars if points.rule and not points.rule.form.factor else [*bars, absolute])
    if (pick.x_sigma is not None or scene.takes_x_errors) and (
        bars := optional("x_sigma", "x error bars", "None", numeric)
    ):
        roles.append(bars if has_y_bars else [*bars, absolute])
    if colours := optional("group", "Colour by", "Nothing", lambda column: column.can_group):
        roles.append([*colours, control(scene, "grouping", kind="segments")])
    by = optional("filter", "Filter by", "Nothing", lambda column: 1 != len(column.labels) <= _FILTER_VALUES)
    if pick.filter is not None and not points.column(pick.filter).labels:
        example = "2015, or 2015-03 to 2015-06" if points.column(pick.filter).date else "2015, 1 to 9, or > 5"
        by.append(_box("pick.keep", "Keep", pick.keep, f"Such as {example}", ""))
    elif pick.filter is not None:
        labels = dict(enumerate(points.column(pick.filter).labels))
        by.append(choice("pick.kept", "Keep", list(pick.kept), labels, kind="several", blank="All"))
    return [role for role in (*roles, by) if role]


def _folded(label: str, items: list[Spec]) -> list[Spec]:
    return [holder("fold", label, items)] if items else []


def _rows_used(points: Points) -> list[str]:
    pick, sheet = points.pick, points.sheet
    source = f" of {sheet.reading.name}" if sheet.reading else ""
    used = f"{counted(len(points.usable), 'value')} from" if pick.width > 1 else f"{len(points.usable):,} of"
    notes = [f"Used {used} {counted(len(sheet), 'row')}{source}."]
    notes += sheet.reading.left_out if sheet.reading else ()
    if pick.filter is not None and (filtered := len(sheet) - points.kept_count):
        notes.append(
            f"The filter on “{points.column(pick.filter).name}” left out {counted(filtered, 'row')}."
        )
    for at in dict.fromkeys(pick.columns if len(points.blank_rows) else ()):
        if len(gaps := points.rows[np.isnan(points.values(at))]):
            notes.append(f"Left out {row_numbers(gaps)}, where “{points.column(at).name}” is missing.")
    if points.column(pick.y).date:
        notes.append(f"The dates in “{points.names[-1]}” count as days since 1970-01-01.")
    if sheet.reading and sheet.reading.edited:
        notes.append("You have edited this table.")
    if 8 * len(points) * len(pick.columns) > MOST_KEPT_BYTES:
        notes.append("This is too much for the browser to keep: after a reload, upload the file again.")
    return notes
