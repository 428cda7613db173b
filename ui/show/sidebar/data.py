"""Where the points come from, and which of a table's columns and rows they are."""

import numpy as np

from core.samples import Sample
from ui.scene.data_sets import CREDITS
from ui.scene.examples import EXAMPLES, example_shown
from ui.scene.points import ROW_NUMBER, Points
from ui.scene.scene import Scene
from ui.scene.sheet import MOST_KEPT_BYTES
from ui.show.controls import button, choice, control, holder, text
from ui.show.figures.chart import Spec
from ui.text.counts import counted, row_numbers

_FILTER_VALUES = 50


def data_controls(scene: Scene, table_elsewhere: bool) -> list[Spec]:
    points, examples = scene.points, {name: name for name in EXAMPLES}
    items = [
        choice("example", "Example", example_shown(scene), examples, blank="Choose an example", bare=True)
    ]
    if credit := CREDITS.get(points.recipe):
        items.append(text(credit, "muted"))
    paste = {"type": "paste", "label": "Cells copied from a spreadsheet, or any table as text"}
    items += [
        {"type": "upload", "field": "file", "label": "Upload a table or a scene file"},
        holder("row", "", [holder("menu", "Paste", [paste]), holder("menu", "New", _new_points())]),
    ]
    if table_elsewhere:
        items.append(button("Go back to my table", {"type": "my table"}))
    if scene.uses_points and isinstance(points.recipe, Sample):
        sample = [control(scene, f"sample.{name}") for name in Sample.settings()]
        items.append(holder("fold", "Generated points", sample) | {"open": example_shown(scene) is None})
    sheet = points.sheet
    # Two plain columns leave nothing to choose until the fit itself is the subject.
    if (
        scene.uses_points
        and len(sheet)
        and (points.uploaded or len(sheet.columns) > 2 or scene.view.mode == "fit")
    ):
        items += [*_columns(scene), *_reading(points)]
    return items


def _new_points() -> list[Spec]:
    return [
        button("Empty chart", {"type": "empty"}, "No points and fresh settings, to click or type your own."),
        button("Generate points", {"type": "generate"}, "Random points around a curve of your choice."),
    ]


def _columns(scene: Scene) -> list[Spec]:
    points, pick = scene.points, scene.points.pick
    columns = dict(enumerate(points.sheet.columns))
    numeric = {at: column.name for at, column in columns.items() if not column.labels}
    texts = {at: column.name for at, column in columns.items() if 1 < len(column.labels) <= _FILTER_VALUES}
    classes = {
        at: name
        for at, name in texts.items()
        if len(columns[at].labels) == 2 or at == pick.y or (at == pick.filter and len(pick.kept) == 2)
    }
    inputs = {at: name for at, name in numeric.items() if at != pick.y} | {ROW_NUMBER: "Row number"}
    several = choice(
        "pick.x", "x columns", list(pick.x), inputs, "Choose more than one for a plane.", kind="several"
    )
    outputs = {at: name for at, name in (numeric | classes).items() if at not in pick.x}
    items = [
        several if points.inputs > 1 else choice("pick.x", "x column", pick.x[0], inputs),
        choice("pick.y", "y column", pick.y, outputs),
    ]
    if points.inputs == 1 and pick.x != (ROW_NUMBER,) and not points.classes:
        items.append(button("Swap x and y", {"type": "swap"}))

    def optional(name: str, label: str, nothing: str, names: dict[int, str], help: str) -> list[Spec]:
        now = getattr(pick, name)
        names = names | ({} if now is None else {now: columns[now].name})
        return [choice(f"pick.{name}", label, now, {None: nothing} | names, help)] if names else []

    spare = {at: column for at, column in columns.items() if at not in (*pick.x, pick.y)}
    errors = {at: column.name for at, column in spare.items() if not (column.labels or column.date)}
    groups = {at: column.name for at, column in spare.items() if column.can_group}
    if points.classes:
        errors = groups = {}
    bars = optional("sigma", "Error bars", "None", errors, "A column with the uncertainty of each y.")
    bars += [] if pick.sigma is None else [control(scene, "absolute")]
    colours = optional("group", "Colour by", "Nothing", groups, "A column of text, or of few values.")
    colours += [] if pick.group is None else [control(scene, "grouping", kind="segments")]
    rows = optional(
        "filter", "Filter rows by", "Use every row", texts, "Fit only some values of a text column."
    )
    if pick.filter is not None:
        labels = dict(enumerate(columns[pick.filter].labels))
        rows.append(choice("pick.kept", "Keep", list(pick.kept), labels, kind="several", blank="All"))
    more = [several] if points.inputs == 1 and len(inputs) > 2 else []
    if scene.view.mode == "fit" or points.uploaded:
        return [*items, *bars, *colours, *rows, *_folded("Several inputs", more)]
    return _folded("Columns and rows", [*items, *more, *bars, *colours, *rows])


def _folded(label: str, items: list[Spec]) -> list[Spec]:
    return [holder("fold", label, items)] if items else []


def _reading(points: Points) -> list[Spec]:
    reading = points.sheet.reading
    items = [text("\n".join(_rows_used(points)), "muted")] if reading or points.pick.kept else []
    if reading is None:
        return items
    for asked in reading.questions if reading.data else ():
        items.append(choice(f"answer.{asked.key}", asked.prompt, asked.chosen, {o: o for o in asked.options}))
    if reading.data and reading.source.lines:
        help = "See the file's own lines, point out the names and the data, or turn the table."
        items.append(button("Choose the lines", {"type": "file lines", "open": True}, help))
    notes = [text("\n".join(reading.notes), "muted")] if reading.notes else []
    return [*items, *_folded(f"How it was read ({len(reading.notes)})", notes)]


def _rows_used(points: Points) -> list[str]:
    pick, sheet = points.pick, points.sheet
    source = f" of {sheet.reading.name}" if sheet.reading else ""
    notes = [f"Used {len(points.usable):,} of {counted(len(sheet), 'row')}{source}."]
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
