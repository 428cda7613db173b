"""Where the points come from, and which of a table's columns and rows they are."""

from collections.abc import Callable

import numpy as np

from core.samples import Sample
from ui.scene.classes import classes_of
from ui.scene.data_sets import CREDITS
from ui.scene.examples import IDEAS, example_shown
from ui.scene.points import ROW_NUMBER, Points
from ui.scene.scene import Scene
from ui.scene.sheet import MOST_KEPT_BYTES, Column
from ui.show.controls import button, choice, control, holder, text
from ui.show.figures.chart import Spec
from ui.text.counts import counted, row_numbers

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
        items += [*_columns(scene), *_reading(points)]
    return items


def _columns(scene: Scene) -> list[Spec]:
    points = scene.points
    inputs = _names(points, lambda column: not column.labels) | {ROW_NUMBER: "Row number"}
    others = {at: name for at, name in inputs.items() if at != points.pick.y}
    several = choice(
        "pick.x", "x columns", list(points.pick.x), others, "Two or more make a plane.", kind="several"
    )
    front = [several, _y_column(points)]
    if points.inputs == 1:
        can_swap = points.pick.x != (ROW_NUMBER,) and not points.classes
        front[0] = choice("pick.x", "x column", points.pick.x[0], inputs if can_swap else others, inline=True)
        front += [button("Swap x and y", {"type": "swap"}) | {"small": True}] if can_swap else []
    front += _spare_columns(scene)
    more = [several] if points.inputs == 1 and len(others) > 2 else []
    if scene.view.mode == "fit" or points.uploaded:
        return [*front, *_folded("Several inputs", more)]
    return _folded("Columns and rows", [*front, *more])


def _names(points: Points, suits: Callable[[Column], object]) -> dict[int, str]:
    return {at: column.name for at, column in enumerate(points.sheet.columns) if suits(column)}


def _y_column(points: Points) -> Spec:
    """Choosing the only input swaps the two. A text needs two values, which a filter on it may leave."""
    pick = points.pick
    names = _names(points, lambda column: len(column.labels) in (0, 2))
    names[pick.y] = points.column(pick.y).name
    if pick.filter is not None and len(pick.kept) == 2:
        names[pick.filter] = points.column(pick.filter).name
    if points.inputs > 1 or points.classes:
        names = {at: name for at, name in names.items() if at not in pick.x}
    return choice("pick.y", "y column", pick.y, names, inline=True)


def _spare_columns(scene: Scene) -> list[Spec]:
    """Totals, error bars, groups and the filter, where the table has a column for them."""
    points, pick = scene.points, scene.points.pick

    def optional(name: str, label: str, nothing: str, suits: Callable[[Column], object]) -> list[Spec]:
        now, names = getattr(pick, name), _names(points, suits)
        if name != "filter":
            names = {
                at: text for at, text in names.items() if at not in (*pick.x, pick.y) and not points.classes
            }
        names |= {} if now is None else {now: points.column(now).name}
        return [choice(f"pick.{name}", label, now, {None: nothing} | names, inline=True)] if names else []

    def numeric(column: Column) -> bool:
        return not (column.labels or column.date)

    items = (
        optional("totals", "Totals", "None", numeric) if scene.loss.link or pick.totals is not None else []
    )
    if pick.sigma is not None or not scene.loss.link or classes_of(scene):
        items += optional("sigma", "Error bars", "None", numeric)
    items += [] if pick.sigma is None else [control(scene, "absolute")]
    items += optional("group", "Colour by", "Nothing", lambda column: column.can_group)
    items += [] if pick.group is None else [control(scene, "grouping", kind="segments")]
    items += optional(
        "filter", "Filter by", "Nothing", lambda column: 1 < len(column.labels) <= _FILTER_VALUES
    )
    if pick.filter is not None:
        labels = dict(enumerate(points.column(pick.filter).labels))
        items.append(choice("pick.kept", "Keep", list(pick.kept), labels, kind="several", blank="All"))
    return items


def _folded(label: str, items: list[Spec]) -> list[Spec]:
    return [holder("fold", label, items)] if items else []


def _reading(points: Points) -> list[Spec]:
    reading = points.sheet.reading
    items = [text("\n".join(_rows_used(points)), "muted")] if reading or points.pick.kept else []
    if reading is None:
        return items
    for asked in reading.questions if reading.data else ():
        items.append(choice(f"answer.{asked.key}", asked.prompt, asked.chosen, {o: o for o in asked.options}))
    folded = [text("\n".join(reading.notes), "muted")] if reading.notes else []
    if reading.data and reading.source.lines:
        help = "See the file's own lines, point out the names and the data, or turn the table."
        folded.append(button("Choose the lines", {"type": "file lines", "open": True}, help))
    count = f" ({len(reading.notes)})" if reading.notes else ""
    return [*items, *_folded(f"How it was read{count}", folded)]


def _rows_used(points: Points) -> list[str]:
    pick, sheet = points.pick, points.sheet
    source = f" of {sheet.reading.name}" if sheet.reading else ""
    notes = [f"Used {len(points.usable):,} of {counted(len(sheet), 'row')}{source}."]
    notes += sheet.reading.left_out if sheet.reading else ()
    if pick.filter is not None and (filtered := len(sheet) - len(points)):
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
