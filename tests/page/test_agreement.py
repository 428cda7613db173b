"""Gestures in any order, with reloads and lost sessions between them. All on show must keep agreeing."""

import os

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.stage import Page, leaves, scene_at

FILES = {
    "shops.csv": b"town,ads,staff,sales\nA,1,5,3\nA,2,3,5\nB,4,8,1\nA,3,,7\nB,6,1,2\nB,7,2,9\nA,9,4,4\n",
    "lab.txt": b"Run 7\n\ndose;effect;sd\n0,5;1,25;0,1\n1,5;2,5;0,2\n2,5;2,75;0,1\n4;6;0,4\n5;5,5;0,3\n",
}
EXAMPLES = ["Prices", "Two goods", "Palmer penguins", "Landscape: Saddle"]
PICKS = {"pick.x", "pick.y", "pick.filter", "pick.kept", "pick.group", "pick.sigma"}
DRAWER = {"type": "drawer", "open": True}
"""Sent after other gestures, so that their reply has the sidebar too."""
anything = st.integers(0, 999)


class Visit(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.page = Page("", DRAWER)
        self.screens, self.undone = [], []
        """What Undo and Redo must bring back, latest last."""
        self.made = 0
        self.entered = None
        """The table of the visitor's own that was last on show."""

    @property
    def show(self):
        return self.page.show

    @property
    def controls(self):
        """The first for each field."""
        return {
            item["field"]: item for item in leaves(self.show["sidebar"])[::-1] if item["type"] == "control"
        }

    @property
    def points(self):
        return self.page.session.scene.points

    def screen(self):
        """Undo leaves the view and the tab where they are, so this holds what both views show."""
        session = self.page.session
        scene = session.scene.viewed(mode="descent", panel="none", editing=False)
        return scene, session.place, [c.values.tobytes() for c in scene.points.sheet.columns]

    def do(self, *gestures):
        for gesture in gestures:
            before, latest = self.screen(), self.page.session.past[-1:]
            self.page.send(gesture, DRAWER)
            if any(a is not b for a, b in zip(self.page.session.past[-1:], latest or [None], strict=False)):
                self.screens, self.undone = [*self.screens, before], []
            else:
                assert self.screen() == before, "a change that Undo cannot take back"
        if self.points.uploaded:
            self.entered = self.points.sheet

    @rule(name=st.sampled_from(sorted(FILES)), pasted=st.booleans())
    def bring_a_table(self, name, pasted):
        paste = {"type": "paste", "text": FILES[name].decode()}
        self.do(paste if pasted else {"type": "file", "name": name, "data": FILES[name]})
        assert len(self.points) == FILES[name].count(b"\n") - (3 if name == "lab.txt" else 1)

    @precondition(lambda self: PICKS & self.controls.keys())
    @rule(which=anything, option=anything)
    def pick(self, which, option):
        fields = sorted(PICKS & self.controls.keys())
        control = self.controls[fields[which % len(fields)]]
        value = control["choices"][option % len(control["choices"])][0]
        self.do(
            {"type": "set", "values": {control["field"]: [value] if control["kind"] == "several" else value}}
        )

    @precondition(lambda self: self.page.session.scene.uses_points)
    @rule(row=anything, column=st.integers(0, 1), value=st.integers(1, 99), how=st.integers(0, 3))
    def edit_a_point(self, row, column, value, how):
        self.page.set("view.editing", True)
        row %= len(self.points) + 1
        edits = [
            {"type": "cells", "row": row, "column": column, "text": str(value)},
            {"type": "cells", "row": row, "column": column, "text": ""},
            {"type": "point", "row": row, "at": [value / 7] * (self.points.inputs + 1)},
            {"type": "remove", "row": row},
        ]
        self.do(edits[how])

    @precondition(lambda self: self.page.session.scene.uses_points and not self.points.classes)
    @rule(
        edits=st.lists(
            st.tuples(st.sampled_from(["remove", "cells", "point", "add"]), st.integers(0, 3)), max_size=6
        ),
        delivery=st.sampled_from(["together", "one by one", "repeated", "offline"]),
    )
    def edit_without_waiting(self, edits, delivery):
        """Every gesture is made on the same, ever staler, picture. Two alike are a double click."""
        drawn, pick = self.page.set("view.editing", True)["drawn"], self.points.pick
        ys = dict(enumerate(self.points.values(pick.y).tolist()))
        seen = [(row, {"id": int(at)}) for row, at in zip(drawn["rows"].tolist(), drawn["ids"], strict=True)]
        gestures = []
        for kind, which in edits:
            if kind == "add" or not seen:
                self.made += 1
                seen.insert(0, (-self.made, {"id": self.made, "adds": True}))
                kind, which, ys[-self.made] = "point", 0, None
            (row, address), y = seen[which % len(seen)], 100.0 + len(gestures)
            if kind == "remove":
                ys.pop(row, None)
                gestures.append({"type": kind, "id": address["id"]})
            elif row in ys or row >= 0:
                ys |= {row: y} if row in ys else {}
                values = {
                    "cells": {"column": len(pick.x), "text": str(y)},
                    "point": {"at": [y] * (len(pick.x) + 1)},
                }
                gestures.append({"type": kind, "columns": drawn["columns"]} | address | values[kind])
        if delivery == "offline":
            self.page.reconnect(*gestures)
        elif delivery == "one by one":
            for gesture in gestures:
                self.page.send(gesture)
        else:
            for _ in range(2 if delivery == "repeated" else 1):
                self.page.send(*gestures)
                self.page.number -= len(gestures)
            self.page.number += len(gestures)
        assert self.points.values(pick.y) == pytest.approx(list(ys.values()), nan_ok=True)
        self.screens, self.undone = [], []
        self.page.send(DRAWER)
        self.do()

    @rule(kind=st.sampled_from(["swap", "my table", "leave", "empty", "generate"]))
    def press(self, kind):
        self.do({"type": kind})

    @rule(name=st.sampled_from(EXAMPLES))
    def open_an_example(self, name):
        self.do({"type": "set", "values": {"example": name}})

    @rule(beat=st.integers(0, 2))
    def open_a_lesson(self, beat):
        self.do({"type": "lesson", "name": "scaling"}, {"type": "beat", "beat": beat})

    @precondition(lambda self: self.page.session.scene.uses_points)
    @rule(mode=st.sampled_from(["fit", "descent"]), panel=st.sampled_from(["none", "points"]))
    def change_the_view(self, mode, panel):
        self.do({"type": "set", "values": {"view.mode": mode, "view.panel": panel}})

    @precondition(lambda self: self.screens)
    @rule()
    def undo(self):
        self.travel("undo", self.screens, self.undone)

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.travel("redo", self.undone, self.screens)

    def travel(self, way, source, behind):
        behind.append(self.screen())
        self.page.send({"type": way}, DRAWER)
        assert self.screen() == source.pop()
        self.entered = self.points.sheet if self.points.uploaded else None

    @rule(reload=st.booleans())
    def lose_the_session(self, reload):
        before = self.screen(), self.page.address, self.controls
        (self.page.reload if reload else self.page.reconnect)(DRAWER)
        assert (self.screen(), self.page.address, self.controls) == before
        self.screens, self.undone = self.screens[-10:], []

    @rule(steps=st.integers(1, 40))
    def edit_while_offline(self, steps):
        before = self.screen()
        self.page.reconnect({"type": "set", "values": {"steps": before[0].steps + steps}}, DRAWER)
        assert self.page.session.scene.steps == before[0].steps + steps and self.points == before[0].points
        self.screens, self.undone = [*self.screens[-10:], before], []

    @invariant()
    def the_controls_name_the_columns_of_the_fit(self):
        for field, names in (("pick.x", self.points.names[:-1]), ("pick.y", self.points.names[-1:])):
            if control := self.controls.get(field):
                chosen = [dict(control["choices"])[key] for key in np.atleast_1d(control["value"]).tolist()]
                assert [name.replace("Row number", "row") for name in chosen] == list(names)

    @invariant()
    def the_address_opens_the_same_data_and_holds_nothing_private(self):
        scene = scene_at(self.page.address)
        if scene is not None:
            assert scene.points.fingerprint == self.points.fingerprint
            assert bool(scene.points.awaited) == self.points.uploaded
        assert not any(name in self.page.address for name in ("town", "sales", "dose", "effect"))

    @invariant()
    def the_fit_is_that_of_the_rows_on_show(self):
        scene, sheet, pick = self.page.session.scene, self.points.sheet, self.points.pick
        if "fault" in self.show or not scene.uses_points or self.points.classes:
            return
        cells = np.column_stack([*(column.values for column in sheet.columns), np.arange(len(sheet)) + 1])
        if pick.kept:
            cells = cells[np.isin(cells[:, pick.filter], pick.kept)]
        cells = cells[~np.isnan(cells[:, list(pick.columns)]).any(axis=1)]
        assert self.show["points"] == len(cells)
        if scene.loss.key != "squared":
            return
        fit = self.page.session.experiment().problem.solve()
        weights = 1 if pick.sigma is None else 1 / cells[:, [pick.sigma]]
        if pick.rule:  # Its y is the fitted line's, which must come back under the weights that it gives.
            y = np.abs(cells[:, pick.y])
            line = np.maximum(
                np.abs(fit.predict(cells[:, list(pick.x)])), y[y > 0].min() / 1000
            )  # No weight is infinite.
            sizes = np.abs(cells[:, pick.x[0]]) if "x" in pick.rule else line
            power = {"constant": 0, "sqrt": 0.5, "1/x": 0.5, "1/y": 0.5}.get(pick.rule, 1)
            weights = sizes[:, None] ** -power
        design = np.column_stack([np.ones(len(cells)), cells[:, list(pick.x)]])
        best = design @ np.linalg.lstsq(design * weights, cells[:, [pick.y]] * weights)[0][:, 0]
        if pick.x_sigma is not None and pick.sigma is None and len(pick.x) == 1:
            # With bars in x alone, it is the weighted line of x on y.
            x, y, bars = cells[:, [*pick.x, pick.y, pick.x_sigma]].T
            slope, intercept = np.polyfit(y, x, 1, w=1 / bars)
            best = (x - intercept) / slope
        assert fit.predict(cells[:, list(pick.x)]) == pytest.approx(best, rel=1e-7, abs=1e-7)

    @invariant()
    def the_table_has_the_rows_of_the_fit(self):
        for block in self.show["details"]["blocks"]:
            if block["type"] == "points":
                assert block["total"] == len(self.points)
                names = [column["name"] for column in block["columns"] if column["role"] in ("x", "y")]
                assert names == list(self.points.names)

    @invariant()
    def the_visitors_table_is_within_reach(self):
        if self.entered is not None and len(self.entered):
            assert self.page.session.now.my_table.points.sheet == self.entered


@pytest.mark.parametrize("kind", ["percent", "sqrt"])
def test_a_rule_in_y_agrees_where_the_line_passes_through_a_y_of_0(kind):
    visit = Visit()
    visit.do({"type": "set", "values": {"view.mode": "fit", "pick.sigma": kind}})
    assert visit.points.pick.rule == kind and visit.points.table[0, 1] == 0
    visit.the_fit_is_that_of_the_rows_on_show()


TestVisit = Visit.TestCase
TestVisit.settings = settings(
    max_examples=int(os.environ.get("FITSCAPE_WALKS", 4)) * 8,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # Shrinking a failure takes minutes.
    suppress_health_check=list(HealthCheck),
)
