"""The edits that work on a table: several y columns, computed columns, filters, ranges, and bars by rule."""

import re
from dataclasses import replace

import numpy as np

from core import ErrorRule, InputError
from core.error_rules import SIZED
from core.formula.columns import column_tokens, computed, left_formula, sides
from core.formula.names import input_spellings, plain_names
from core.formula.parser import CONSTANTS, FormulaError, respelled, unknown_function
from ui.scene.edits import with_formula, with_pick
from ui.scene.pick import (
    FAMILY,
    ROW_NUMBER,
    STACKED,
    Computed,
    computed_index,
    computed_place,
    sources,
    variable,
)
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import MAX_GROUPS, MAX_NAME
from ui.text.cells import read_cell, read_spans
from ui.text.column_names import families
from ui.text.writing import cell_text, excerpt, listed

_BAR_OF = r"(?:± ?|[dΔδσu]_?|(?:err|sd|sigma)_){0}|{0}[ _.]?(?i:err(?:or)?|sd|sem?|std|unc|uncertainty|sigma)"


def with_y_columns(scene: Scene, places: tuple[int, ...]) -> Scene:
    """Columns of one name are replicates, and those of different names are groups."""
    points, pick, places = scene.points, scene.points.pick, tuple(sorted(set(places)))
    if not places or not all(0 <= at < len(points.sheet.columns) and at not in pick.x for at in places):
        raise InputError("Choose at least one of the table's columns as y, other than x.")
    if len(places) == 1:
        return with_pick(scene, y=places[0])
    sets = len(set(families([points.column(at).name for at in places])))
    group = FAMILY if 1 < sets <= MAX_GROUPS else None if pick.group == FAMILY else pick.group
    if sets > MAX_GROUPS:
        raise InputError(f"Those columns make {sets} groups; the limit is {MAX_GROUPS}.")
    y = pick.y if STACKED in sources([pick.y], pick.computed) else STACKED
    return with_pick(scene, stacked=places, y=y, group=group, totals=pick.totals)


def with_keep(scene: Scene, text: str) -> Scene:
    """Sets the numbers or dates that the filter keeps, as they were typed."""
    at = scene.points.pick.filter
    if at is None or scene.points.column(at).labels:
        raise InputError("Choose a column of numbers or dates to filter by first.")
    if text.strip() and not len(scene.points.picked(keep=text.strip(), kept=())):
        raise InputError(f"No row has {scene.points.column(at).name} {excerpt(text.strip())}.")
    return with_pick(scene, keep=text.strip(), kept=())


def with_range(scene: Scene, text: str) -> Scene:
    points, text = scene.points, text.strip()
    if not text:
        return with_pick(scene, x_range="", range_of=None)
    is_date = points.dates[0]
    # Two values, as in "1, 9" or "[1 9]", are a range's ends.
    if not is_date and (ends := re.fullmatch(r"[(\[]?([-−+.\deE]+)(?:[,;] ?| )([-−+.\deE]+)[)\]]?", text)):
        text = f"{ends[1]} to {ends[2]}"
    read_spans(text, is_date)
    new = with_pick(scene, x_range=text, range_of=points.pick.x[0])
    if not len(new.points.inside):
        raise InputError(f"No point has {points.names[0]} in the range {excerpt(text)}.")
    return new


def with_computed(scene: Scene, text: str) -> Scene:
    """From a formula, or from "name = formula". It takes the place of the x or y that it is made from."""
    name, formula = sides(text)
    if not text.strip():
        return scene
    points, place = _computing(scene.points, name or formula, formula, scene.points.pick.y)
    scene, pick = replace(scene, points=points), points.pick
    reads = {*sources([place], pick.computed)}
    of_x, of_y = ({*sources(places, pick.computed)} for places in (pick.x, [pick.y]))
    if len(pick.x) == 1 and reads & of_x and not (pick.y in reads or reads & (of_y - of_x)):
        return with_pick(scene, x=(place,))
    return with_pick(scene, y=place)


def without_computed(scene: Scene, index: int) -> Scene:
    """Where it was picked, the column that it was made from comes back."""
    pick, place = scene.points.pick, computed_place(index)
    if not 0 <= index < len(pick.computed):
        return scene
    own = pick.computed[index]
    if users := [each.name for each in pick.computed if {place, place - 1} & set(each.reads)]:
        raise InputError(f"Remove {listed(users)} first, for which {own.name} is needed.")
    spare = [
        at for at in (*own.reads, *range(len(scene.points.sheet.columns))) if at not in (*pick.x, pick.y)
    ]
    if pick.y == place:
        scene = with_pick(scene, y=spare[0])
    elif place in pick.x:
        scene = with_pick(scene, x=tuple(at for at in pick.x if at != place) or (spare[0],))
    pick = scene.points.pick
    roles = {role: None for role in pick.ROLES if getattr(pick, role) in (place, place - 1)}
    pick = with_pick(scene, **roles).points.pick

    def moved(at: int) -> int:
        return at + 2 if at < place - 1 else at

    pick = replace(pick, computed=pick.computed[:index] + pick.computed[index + 1 :]).moved(moved)
    pins = tuple(pin.moved(moved) for pin in scene.pins if place not in (*pin.x, pin.group))
    return replace(scene, points=Points(scene.points.sheet, pick), pins=pins)


def left_side_of(scene: Scene, text: str) -> str:
    """The left side of a model's formula if it computes something, as ln(y) does. Otherwise empty."""
    points = scene.points
    try:
        inputs = {*input_spellings(points.names[:-1]), *plain_names(points.inputs)}
        return left_formula(text, inputs, {"y", *points.spellings})
    except InputError:  # The fit says what is wrong with it.
        return ""


def with_equation(scene: Scene, text: str) -> Scene:
    """A left side such as ln(y) becomes a computed column, and that becomes y."""
    text, points = Scene.settings()["model"].check(text), scene.points
    measured = _measured_y(points)
    if left := left_side_of(scene, text):
        points, place = _computing(points, left, left, measured, is_left_side=True)
        return with_formula(with_pick(replace(scene, points=points), y=place), sides(text)[1])
    if measured != points.pick.y and text.partition("=")[0].strip() in input_spellings(
        [points.column(measured).name]
    ):
        scene = with_pick(scene, y=measured)  # "T = …" after "T^2 = …"
    return with_formula(scene, text)


def _measured_y(points: Points) -> int:
    """The one column that y is computed from, besides the inputs. Or else y itself."""
    pick = points.pick
    if (index := computed_index(pick.y)) is None or (own := pick.computed[index]).typed:
        return pick.y
    reads = [at for at in own.reads if at not in pick.x]
    return reads[0] if len(reads) == 1 else pick.y


def _computing(
    points: Points, name: str, text: str, y: int, is_left_side: bool = False
) -> tuple[Points, int]:
    """With a column for the formula `text`, and its place. The name y stands for the column `y`."""
    pick = points.pick
    spelled = points.spellings
    roles = dict(zip(plain_names(points.inputs), pick.x, strict=True)) | {"y": y, "row": ROW_NUMBER}
    known = roles | spelled | ({"y": y} if spelled.get("y") == STACKED else {})
    folded = {word.lower(): at for word, at in reversed(known.items())}
    found = [t for t in column_tokens(text) if t.text in known or t.text.lower() not in CONSTANTS]
    unknown = {token.text for token in found if token.text not in known and token.text.lower() not in folded}
    if is_left_side and len(unknown) == 1 == len({token.text for token in found}):
        known[unknown.pop()] = y  # As in "v = …", it may go by any name.
    formula, shown = text, text
    for token in reversed(found):
        if text[token.position + len(token.text) :].lstrip().startswith("(") and token.text in unknown:
            raise FormulaError(unknown_function(token.text), text, token.position)
        if token.text in unknown:
            fault = f"No column of numbers is called “{token.text}” (use {listed([*spelled] or [*roles], 8)})"
            raise FormulaError(
                fault + ". Parameters belong on the right" * is_left_side, text, token.position
            )
        at = known[token.text] if token.text in known else folded[token.text.lower()]
        formula = respelled(formula, [token], variable(at))
        if token.text not in spelled:
            shown = respelled(shown, [token], points.spelling(at) or token.text)
    if not found:
        raise InputError("A computed column needs at least one of the table's columns in its formula.")
    computed(text, {token.text: np.ones(1) for token in found}, {}, 1)  # Shows a fault in the typed text.
    new = Computed((shown if name == text else name)[:MAX_NAME], formula, typed="" if name == text else shown)
    new = new._replace(bars=tuple((at, bar) for at in new.reads if (bar := _bars_of(points, at)) is not None))
    names = [each.name for each in pick.computed]
    if new.name in points.sheet.names:
        raise InputError(f"The table already has a column called {new.name}. Write “name = formula”.")
    index = names.index(new.name) if new.name in names else len(names)
    if any(at <= computed_place(index) for at in new.reads):
        raise InputError(f"{new.name} cannot be computed from itself or a later column. Give it a new name.")
    changes = {
        role: None
        for role in ("sigma", "x_sigma")
        if getattr(pick, role) == computed_place(index) - 1 and not new.bars
    }
    points = points.picked(computed=(*pick.computed[:index], new, *pick.computed[index + 1 :]), **changes)
    if len(points) and np.isnan(points.values(computed_place(index))).all():
        raise InputError(f"{shown} has no value in any row.")
    return points, computed_place(index)


def _bars_of(points: Points, at: int) -> int | None:
    """The column of its error bars: the one that is picked for it, or one that is named so."""
    if (bar := points.pick.bars.get(at)) is not None or at in (points.pick.y, ROW_NUMBER):
        return bar
    words = "|".join(map(re.escape, [points.column(at).name, *input_spellings([points.column(at).name])]))
    pattern = re.compile(f"(?:{_BAR_OF.format(f'(?:{words})')})(?: ?[(\\[].*)?")
    columns = enumerate(points.sheet.columns)
    return next((bar for bar, each in columns if pattern.fullmatch(each.name) and not each.labels), None)


def with_rule(scene: Scene, kind: str) -> Scene:
    """Bars whose size is known, from the rule or once it is typed, are taken as absolute."""
    form = ErrorRule(kind).form
    y = scene.points.table[scene.points.usable, -1]
    # Until a size is typed, one that can be seen on the chart.
    size = 5.0 if kind == "percent" else float(f"{y.std() / 10 if len(y) else 0:.1g}") or 1.0
    chosen = with_pick(scene, sigma=None, rule=kind, rule_size=cell_text(size) if kind in SIZED else "")
    # A size that was only guessed must not decide the standard errors.
    return replace(chosen, absolute=form.factor is not None and kind not in SIZED)


def with_rule_size(scene: Scene, typed: str) -> Scene:
    if scene.points.pick.rule not in SIZED:
        raise InputError("Only a constant or a percentage has a size.")
    size = read_cell(typed.strip().removeprefix("±").removesuffix("%"))
    rule = ErrorRule(scene.points.pick.rule, size)
    return replace(with_pick(scene, rule_size=cell_text(rule.size)), absolute=True)
