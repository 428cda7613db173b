"""One change through `reply` for every view, tab, loss, kind of model and export, in processor time.

`python -m benchmarks.features` prints every measurement as it is made, and then a summary. See --help.
"""

import argparse
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import mean, median
from typing import Any, NamedTuple

import numpy as np

from benchmarks.feature_scenes import LIVE_WEIGHTS, Case, cases
from benchmarks.results import Result, within
from core import InputError
from core.samples import Sample
from tests.stage import decode
from ui.exports.catalogue import EXPORTS
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import MOST_DRAWN, sampled
from ui.scene.scene import Scene
from ui.scene.sheet import MAX_POINTS
from ui.session.reply import reply, sidebar_of
from ui.session.session import Session
from ui.show.stage import stage_show
from ui.show.tabs import details
from ui.show.wire import encode

_ROWS = (30, 3000, MAX_POINTS)
_MOVES = 3
_MOST_TIMES = 10
_MOST_SECONDS = 5

Gesture = dict[str, Any]
Drag = Callable[[int], Gesture]
"""The gesture for each move of the pointer."""


class Timing(NamedTuple):
    seconds: float
    rows: int
    group: str
    name: str
    change: str
    is_drag: bool = False
    live: bool = True
    """False for a drag that kept the last picture, to follow on release."""
    weights: int = 0


class _Page:
    """A visitor on a server, which describes the sidebar afresh after all but a drag."""

    def __init__(self) -> None:
        self.session, self.replies = Session(), 0
        self._shown: set[int] = set()

    def send(self, *gestures: Gesture) -> float:
        session, self.replies = self.session, self.replies + 1
        received = max((piece.serial for piece in session.outbox.unconfirmed), default=0)
        numbered = [gesture | {"number": self.replies} for gesture in gestures]
        message = {"sender": "page", "seen": self.replies - 1, "received": received, "gestures": numbered}
        began = time.process_time()
        reply(session, message)
        if not session.dragging:
            sidebar_of(session)
        return time.process_time() - began

    def open(self, scene: Scene) -> float:
        self.session.open(scene)
        self.session.past.clear()
        self.session.outbox.kept.add(scene.points.sheet.digest)  # As after the first reply with these rows.
        return self.send({"type": "release"})

    def shows_something_new(self) -> bool:
        """Most switches do nothing in most scenes, whose drags then need not be timed again."""
        experiment, count = self.session.experiment(), len(self._shown)
        show = stage_show(experiment)
        self._shown.add(hash(encode(show | {"details": details(experiment, "fault" not in show, 0)})))
        return len(self._shown) > count

    def whole_show(self) -> dict[str, Any]:
        self.replies += 1
        return dict(decode(reply(self.session, {"sender": "page", "seen": 0})))

    def drag(self, drag: Drag, moves: int = _MOVES) -> tuple[float, bool]:
        """The median time of a move, and whether every move was refitted."""
        held = {"drag": f"drag {self.replies}", "dragging": True, "whole": True}
        timed = [(self.send(drag(move) | held), not self.session.behind) for move in range(1, moves + 1)]
        return median(seconds for seconds, _ in timed), all(live for _, live in timed)

    def download(self, kind: str) -> float:
        seconds = self.send({"type": "download", "kind": kind})
        while self.session.outbox.waiting:
            seconds += self.send()
        return seconds


def _slide(field: str, slider: dict[str, Any]) -> Drag:
    value, low, high = slider["value"], slider["low"], slider["high"]

    def moved(move: int) -> Gesture:
        if slider.get("whole"):
            to = np.clip(value - move if value - low >= _MOVES else value + move, low, high)
        else:
            to = np.clip((value or (low * high) ** 0.5) * 0.97**move, low, high)
        return {"type": "set", "values": {field: float(to)}}

    return moved


def _point_drag(scene: Scene) -> Drag:
    x, y = scene.points.table[1, :2].tolist()
    return lambda move: {"type": "point", "row": 1, "at": [x + move / 50, y + move / 7]}


def _drags(scene: Scene, show: dict[str, Any]) -> dict[str, Drag]:
    """All that the show lets one drag, but for the points."""
    sliders = [*show.get("sliders", []), *show.get("fitSliders", [])]
    drags = {each["field"]: _slide(each["field"], each) for each in sliders}
    if show.get("stepSize"):
        drags["step size"] = _slide("runner.step_size", show["stepSize"])
    if show["runners"]:
        drags["start"] = lambda move: {"type": "start", "at": [0.5 + move / 50, 0.6]}
    if show["details"]["open"] == "hand":
        drags["weight"] = lambda move: {"type": "hand", "weight": 0, "text": str(1 + move / 50)}
    return drags


def _has_points_to_drag(scene: Scene) -> bool:
    return scene.uses_points and scene.points.inputs == 1 and len(scene.points) <= MOST_DRAWN


def _weights(page: _Page) -> int:
    """Of all the fits on show."""
    experiment = page.session.experiment()
    try:
        apart = experiment.grouping == "separate" and experiment.mode == "fit"
        return experiment.problem.size * (len(experiment.by_group) if apart else 1)
    except InputError:
        return 0


def _time_changes(page: _Page, case: Case, rows: int, only: str = "") -> Iterator[Timing]:
    """Of the opening and every drag, or `only` of one drag."""
    scene, about = case.scene, (rows, case.group, case.name)
    seconds = page.open(scene)
    if not only:
        yield Timing(seconds + (page.send({"type": "rank"}) if scene.view.suggest else 0), *about, "opening")
    if not page.shows_something_new():
        return
    drags = {} if only else _drags(scene, page.whole_show())
    if rows == MAX_POINTS:
        drags = {name: drags[name] for name in drags.keys() & {"step size"} if case.group != "view"}
    elif _has_points_to_drag(scene):
        drags["point"] = _point_drag(scene)
    for name, drag in drags.items():
        page.session.open(scene)
        page.session.behind = None
        seconds, live = page.drag(drag, 1 if rows == MAX_POINTS else _MOVES)
        yield Timing(seconds, *about, name, True, live, 0 if rows == MAX_POINTS else _weights(page))
    if drags and rows != MAX_POINTS and not only:
        yield Timing(page.send({"type": "release"}), *about, "release")


def _time_exports(page: _Page, case: Case, rows: int) -> Iterator[Timing]:
    page.open(case.scene)
    experiment = page.session.experiment()
    yield Timing(page.send({"type": "exports", "open": True}), rows, "export", case.name, "the dialog")
    page.send({"type": "exports", "open": False})
    for key, export in EXPORTS.items():
        if export.parts and export.applies(experiment):
            yield Timing(page.download(key), rows, "export", case.name, key)


def timings(rows: int, seed: int = 0, words: tuple[str, ...] = ()) -> Iterator[Timing]:
    """Of the cases whose group or name has all the `words`."""

    def chosen(count: int, group: str = "") -> Iterator[Case]:
        every = cases(count, seed, crossed=count != MAX_POINTS)
        return (c for c in every if all(word in f"{group or c.group}: {c.name}" for word in words))

    page = _Page()
    for case in chosen(rows):
        yield from _time_changes(page, case, rows)
    for case in chosen(rows, "export"):
        if case.group == "loss" and (rows != MAX_POINTS or case.name.startswith("basis, squared, 2")):
            yield from _time_exports(page, case, rows)
    for case in chosen(MOST_DRAWN) if MOST_DRAWN < rows < MAX_POINTS else ():
        if _has_points_to_drag(case.scene):  # The most points that the page lets one drag.
            yield from _time_changes(page, case, MOST_DRAWN, only="point")


def first_screen() -> float:
    """The mean of its three drags: of a point, the start and the step size."""
    page = _Page()
    page.open(FIRST_VISIT)
    drags = [_point_drag(FIRST_VISIT), *_drags(FIRST_VISIT, page.whole_show()).values()]
    return mean(page.drag(drag, 31)[0] for drag in drags)


def _step_size_changes() -> Result:
    pages = [_Page(), _Page()]
    for page, rows in zip(pages, (MAX_POINTS, 100), strict=True):
        page.open(replace(Scene(), points=sampled(Sample("line", rows))))
    changes = [{"type": "set", "values": {"runner.step_size": 0.1 + at / 500}} for at in range(31)]
    many, few = np.median([[page.send(change) for page in pages] for change in changes], axis=0)
    return within("A change of step size through `reply`, 1,000,000 rows", 1.5, "that with 100", many, few)


class _Failing(logging.Handler):
    """`reply` logs an unexpected error and carries on, which would pass for a quick answer."""

    def emit(self, record: logging.LogRecord) -> None:
        raise RuntimeError(record.getMessage())


def _drag_results(drags: list[Timing], usual: float) -> Iterator[Result]:
    def slowest(own: list[Timing]) -> str:
        worst, middle = max(own), median(timing.seconds for timing in own)
        over = sum(timing.seconds > _MOST_TIMES * usual for timing in own)
        return (
            f"{worst.seconds / usual:.1f}x ({_described(worst)}); median {middle / usual:.1f}x; {over} over"
        )

    networks = [timing for timing in drags if "network" in timing.name]
    small = [timing for timing in drags if timing.weights <= LIVE_WEIGHTS and "network" not in timing.name]
    large = [timing for timing in drags if timing.weights > LIVE_WEIGHTS and "network" not in timing.name]
    target = f"at most {_MOST_TIMES}x the first screen's"
    for own, what, is_held in ((small, "at most", True), (large, "over", False)):
        what = f"{len(own):,} drags on up to 3,000 rows, with {what} {LIVE_WEIGHTS} weights"
        live = [timing for timing in own if timing.live]
        behind = len(own) - len(live)
        yield f"{what}: those that keep the last picture", "0" if is_held else "none", f"{behind}", not behind
        if live:
            is_met = max(live).seconds <= _MOST_TIMES * usual
            yield f"{what}: the slowest live one", target if is_held else "none", slowest(live), is_met
    if networks:
        yield f"The slowest of {len(networks):,} drags with a network", "none", slowest(networks), True


def measure() -> Iterator[Result]:
    logging.getLogger("fitscape").addHandler(_Failing())
    usual = first_screen()
    yield "A drag on the first screen, through `reply`", "none", f"{usual * 1000:.1f} ms", True
    yield _step_size_changes()
    found = [timing for rows in _ROWS for timing in timings(rows)]
    yield from _drag_results([each for each in found if each.is_drag and each.rows < MAX_POINTS], usual)
    for rows in _ROWS:
        changes = [timing for timing in found if timing.rows == rows and timing.group != "export"]
        worst = max(changes)
        yield (
            f"The slowest of {len(changes):,} changes, {rows:,} rows",
            f"at most {_MOST_SECONDS} s",
            f"{worst.seconds:.2f} s ({_described(worst)})",
            worst.seconds <= _MOST_SECONDS,
        )
        worst = max(timing for timing in found if timing.rows == rows and timing.group == "export")
        yield f"The slowest export, {rows:,} rows", "none", f"{worst.seconds:.2f} s ({worst.change})", True


def _described(timing: Timing) -> str:
    return f"{timing.change}: {timing.name}, {timing.rows:,} rows"


def _print_all() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose names have all of these")
    parser.add_argument("--rows", type=int, nargs="+", default=_ROWS)
    parser.add_argument("--seed", type=int, default=0, help="for other points")
    asked = parser.parse_args()
    usual = first_screen()
    print(f"A drag on the first screen: {usual * 1000:.1f} ms\n")
    print("| ms | Times the first screen's drag | Rows | Scene | Change |\n| --- | --- | --- | --- | --- |")
    found = []
    for timing in (each for rows in asked.rows for each in timings(rows, asked.seed, tuple(asked.words))):
        found.append(timing)
        seconds, rows, group, name, change, is_drag, live, weights = timing
        what = f"drag: {change}, {weights} weights{'' if live else ', not live'}" if is_drag else change
        cells = f"{seconds * 1000:,.1f}", f"{seconds / usual:.1f}", f"{rows:,}", f"{group}: {name}", what
        print("|", " | ".join(cells), "|", flush=True)
    for what, _, measured, _ in _drag_results([e for e in found if e.is_drag and e.rows < MAX_POINTS], usual):
        print(f"\n{what}: {measured}")


if __name__ == "__main__":
    _print_all()
