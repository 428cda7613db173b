"""One visitor's state: what is on show, what Undo brings back, and what is on its way to the browser."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from core import InputError
from core.budget import ALLOWED, limit
from core.numerics.arrays import Progress, no_progress
from ui.experiment.adjustments import adjusted, still_racing
from ui.experiment.budgets import keeps_up
from ui.experiment.experiment import Experiment
from ui.experiment.kinds import Reporter
from ui.experiment.memo import Memo
from ui.lessons.lesson import Lesson, Place
from ui.scene import edits
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import Points, found_in
from ui.scene.scene import Scene
from ui.scene.sheet import Sheet, bytes_held
from ui.session.outbox import Outbox
from ui.show.controls import Refusal
from ui.show.wire import Wire

_MOST_UNDOS = 100

Cue = Literal["play", "end"]
"""How the stage shows a new run: played from the start, or whole at once, as during a drag."""


class Setup(NamedTuple):
    """What the host knows."""

    most_file_bytes: int = 100_000_000
    """The largest upload. The memory for Undo and the reader's limits scale with it."""
    embedded: bool = False
    site: str = ""
    """The address of a published static site, to which shared links should lead."""


@dataclass(frozen=True)
class Moment:
    """What Undo brings back."""

    scene: Scene
    place: Place | None = None
    own_scene: Scene | None = None
    """What the visitor had before the lesson."""
    my_table: Scene | None = None
    """The last scene with the visitor's own points, to go back to from an example."""
    draft: Lesson | None = None
    """The lesson that the visitor is making."""
    drafting: int | None = None
    """The beat of the draft that is being edited: −1 for none yet, and None while the editor is closed."""
    edited: bool = field(default=False, compare=False)
    """Whether it was left by an edit. Undoing that stays in the view and the tab that are open."""
    cache: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def sheets(self) -> list[Sheet]:
        lessons = [lesson for lesson in (self.place and self.place.lesson, self.draft) if lesson]
        beats = [beat.scene for lesson in lessons for beat in lesson.beats]
        return [scene.points.sheet for scene in (self.scene, self.my_table, self.own_scene, *beats) if scene]


def silent(_: str) -> Progress:
    return no_progress


class Session:
    def __init__(self, scene: Scene = FIRST_VISIT, setup: Setup = Setup()) -> None:  # noqa: B008 (frozen)
        self.token = secrets.token_hex(16)
        """A page that knew another token has lost its session, and hands back what it kept."""
        self.setup = setup
        self.now = Moment(scene)
        self.past: list[Moment] = []
        self.future: list[Moment] = []
        self.memo = Memo()
        self.words = Memo()
        """For a beat's text, which other points do not outdate."""
        self.report: Reporter = silent
        self.notice = ""
        """Why the last thing asked for was not done, or what was assumed."""
        self.refusal: Refusal | None = None
        self.take = 0
        """Counts the runs shown, so that the stage can tell a new run from a new view of the old one."""
        self.visits = 0
        """Counts the scenes opened, each of which gets an entry in the browser's history."""
        self.cue: Cue = "play"
        self.drag = ""
        """The drag under way or just ended. All its edits make one step to undo."""
        self.dragging = False
        self.behind: Scene | None = None
        """The scene that stays on show during a drag whose fit is too slow to keep up."""
        self.heard: dict[str, int] = {}
        """For each sender, the number of the last gesture that was applied."""
        self.addressed: tuple[Scene, Place | None] | None = None
        self.address: dict[str, str] = {}
        """The query that the address bar should hold, for as long as `addressed` is on show."""
        self.awaiting: Scene | None = None
        """The scene of an address that did not hold its rows. It comes back if they do."""
        self.safe_draft: Lesson | None = None
        """The draft as it was last opened, saved or sent. Closing the tab loses nothing of that."""
        self.work = 0
        """What the last change took to work out. All that follows from it shares one limit."""
        self.has_ranked = False
        """Whether the best curves have been asked for since then."""
        self.outbox = Outbox()
        self.wire = Wire()
        self.opened: dict[str, Any] = {}
        """What is open around the scene and needs Python to fill it, such as a dialog."""

    @property
    def scene(self) -> Scene:
        return self.now.scene

    @property
    def place(self) -> Place | None:
        return self.now.place

    @property
    def draft(self) -> Lesson | None:
        return self.now.draft

    @property
    def own_scene(self) -> Scene:
        """The scene on show or, in a lesson, the one before it."""
        return self.now.own_scene or self.scene

    def experiment(self) -> Experiment:
        return Experiment(self.behind or self.scene, self.memo, self.report, dragging=self.dragging)

    def renew_work(self, ranking: bool) -> None:
        """Each gesture has a limit of its own, but for a first ranking: the page asks for that by itself."""
        if self.has_ranked or not ranking:
            self.work = 0
            self.memo.retry()
            self.words.retry()
        self.has_ranked = ranking

    def limited(self) -> AbstractContextManager[None]:
        return limit(max(ALLOWED["reply"] - self.work, ALLOWED["redraw"]), partial(self.report(""), 0.0))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Turns a refusal into a notice, and leaves the scene as it was."""
        try:
            yield
        except InputError as error:
            self.notice = str(error)

    def edit(self, scene: Scene, drag: str = "", cue: Cue = "play", undoable: bool = False) -> None:
        """A change to the scene on show. One of the view alone is no step to undo, unless `undoable`."""
        old = self.scene
        if old.goal and scene.goal and not edits.keeps_to_challenge(old, scene):
            scene = replace(scene, goal=None)
            self.notice = (
                "That change is outside the challenge, so the challenge is over. Undo brings it back."
            )
        scene = edits.with_zoom_if_it_holds(old, adjusted(Experiment(old, self.memo, self.report), scene))
        undoable |= scene.view.derived != old.view.derived  # Typed formulas are work, wherever they are kept.
        if scene.differs_in(old) - (set() if undoable else {"view"}):
            if not drag or drag != self.drag:
                self._remember(replace(self.now, edited=True))
            self.drag = drag
        shown = self.behind or old
        self.behind = shown if self.dragging and not keeps_up(shown, scene) else None
        if self.behind:
            self.notice = "This is a large fit. It follows when you let go."
        if scene.same_experiment(old):
            self._hold(replace(self.now, scene=scene))
        else:
            self._show(replace(self.now, scene=scene.viewed(pause=None)), cue, drag)

    def edit_draft(self, draft: Lesson | None, drafting: int | None) -> None:
        if draft != self.draft:
            self._remember(replace(self.now, edited=True))
        self.now = replace(self.now, draft=draft, drafting=drafting)

    def open(self, scene: Scene, place: Place | None = None) -> None:
        """Another scene altogether, or a beat of a lesson. What was on show is then one undo away."""
        if not (place and self.place and place.lesson == self.place.lesson):
            self.visits += 1
        self._remember(self.now)
        self._show(replace(self.now, scene=scene, place=place, own_scene=self.own_scene if place else None))

    def arrive(self, scene: Scene, place: Place | None = None) -> None:
        """Follow an address. Rows that it leaves out are looked for in its lesson, Undo and Redo."""
        if awaited := scene.points.awaited:
            moments = [Moment(scene, place), self.now, *reversed(self.past), *reversed(self.future)]
            sheets = {id(sheet): sheet for moment in moments for sheet in moment.sheets if not sheet.preset}
            found = (found_in(sheet, awaited) for sheet in sheets.values())
            scene = replace(scene, points=next((p for p in found if p is not None), scene.points))
        first, visits = self.take == 0, self.visits
        self.open(scene, place)
        self.visits = visits  # The browser has this entry already.
        self.awaiting = scene if scene.points.awaited else None
        if first:
            self.past.clear()

    def use(self, points: Points) -> None:
        """Other data, in the visitor's own scene: a lesson gives way. Their own table opens in Fit."""
        if not self.claim(points):
            own = Experiment(self.own_scene, self.memo, self.report)
            scene = still_racing(own, edits.with_points(own.scene, points)).viewed(suggest=points.uploaded)
            if points.uploaded:  # The file's lines stay open while they are being chosen.
                on_lines = points.sheet.reading and points.sheet.reading.answers
                scene = scene.viewed(mode="fit", panel=scene.view.panel if on_lines else "none")
            self.open(scene)

    def claim(self, points: Points) -> bool:
        """Opens the scene that is waiting for these points, or for others on their sheet, if there is one."""
        if not (self.awaiting and (awaited := self.awaiting.points.awaited)):
            return False
        found = points if points.fingerprint == awaited.fingerprint else found_in(points.sheet, awaited)
        if found is not None:
            self.open(replace(self.awaiting, points=found))
            self.awaiting = None
        return found is not None

    def resume(self, past: list[Moment], now: Moment, take: int) -> None:
        """Carry on from what a page kept of an earlier session."""
        self.past, self.future, self.now, self.take = past, [], now, take
        self.awaiting = self.scene if self.scene.points.awaited else None

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Moment], other: list[Moment]) -> None:
        if not source:
            return
        then = source.pop()
        other.append(replace(self.now, edited=then.edited))
        scene, view = then.scene.viewed(pause=None), self.scene.view
        if then.edited and scene.uses_points and self.scene.uses_points:
            scene = scene.viewed(mode=view.mode, panel=view.panel)
        self._show(replace(then, scene=scene, edited=False), "end")

    def _remember(self, moment: Moment) -> None:
        self.future.clear()
        self.past = [*self.past[1 - _MOST_UNDOS :], moment]
        while len(self.past) > 1 and _bytes_held(self.past) > 2 * self.setup.most_file_bytes:
            del self.past[0]

    def _hold(self, moment: Moment) -> None:
        points, before = moment.scene.points, moment.my_table
        own = points.preset is None and len(points.sheet) > 0 and moment.place is None
        # A point dragged in an example makes that the visitor's own, but is not worth a whole file.
        if own and (points.uploaded or not (before and before.points.uploaded)):
            moment = replace(moment, my_table=moment.scene)
        self.now = moment

    def _show(self, moment: Moment, cue: Cue = "play", drag: str = "") -> None:
        if moment.scene.points.names != self.scene.points.names:
            self.opened.pop("table page", None)
        self._hold(moment)
        self.cue, self.drag, self.take = cue, drag, self.take + 1


def _bytes_held(moments: list[Moment]) -> int:
    """Each moment's own table of the picked columns counts as well as the sheet that it may share."""
    points = {id(moment.scene.points): moment.scene.points for moment in moments}.values()
    picked = sum(8 * len(each) * (len(each.pick.columns) + 2) for each in points)
    return picked + bytes_held(each.sheet for each in points)


_QUIET_SECONDS, _EVERY_SECONDS = 0.25, 0.1
_UNNAMED = "Working…", 0.0


def now_and_then(tell: Callable[[str, float], object], pause: Callable[[], None] = lambda: None) -> Reporter:
    """`tell` gets what is being done and the share of it. It may raise, to drop the work for a newer edit.

    `pause` is called at every chance, so that a host can let other work go first. Work without a name is
    told as whatever was last under way.
    """
    due, latest = time.monotonic() + _QUIET_SECONDS, _UNNAMED

    def report(work: str) -> Progress:
        def progress(share: float) -> None:
            nonlocal due, latest
            told = (f"{work}…", min(max(share, 0.0), 1.0)) if work else latest
            latest = told if told[1] < 1 else _UNNAMED
            pause()
            if time.monotonic() >= due:
                tell(*told)
                due = time.monotonic() + _EVERY_SECONDS

        return progress

    return report
