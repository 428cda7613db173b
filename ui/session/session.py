"""One visitor's state: the Scene, the Scenes before it, and what is open around it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from core import InputError
from ui.experiment.experiment import Experiment
from ui.experiment.memo import Memo
from ui.lessons import LESSONS
from ui.scene import edits
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Scene

if TYPE_CHECKING:
    from ui.session.sharing import Download, ShareRequest
    from ui.session.uploads import Upload

MOST_KEPT_BYTES = 48_000_000
"""Larger tables are not sent to the browser to keep against a reload."""
_MOST_UNDOS = 100
_MOST_UNDO_BYTES = 200_000_000

Cue = Literal["play", "end"]
"""How the stage shows a new run: played from the start, or whole at once, as during a drag."""


class Moment(NamedTuple):
    """What Undo brings back."""

    scene: Scene
    lesson: tuple[str, int] | None = None
    own_scene: Scene | None = None


@dataclass
class Session:
    scene: Scene = FIRST_VISIT
    lesson: tuple[str, int] | None = None
    own_scene: Scene | None = None
    """What the visitor had before the lesson."""
    past: list[Moment] = field(default_factory=list)
    future: list[Moment] = field(default_factory=list)
    memo: Memo = field(default_factory=Memo)
    notice: str = ""
    """Why the last thing asked for was not done."""
    take: int = 0
    """Counts the runs shown, so that the stage can tell a new run from a new view of the old one."""
    cue: Cue = "play"
    gesture: str = ""
    """The drag under way or just ended. All its edits make one step to undo."""
    dragging: bool = False
    heard: tuple[str, int] = ("", 0)
    """The page that last sent gestures, and the number of its last one."""
    addressed: tuple[Scene, tuple[str, int] | None] | None = None
    """The scene and the lesson that the address bar stands for."""
    awaiting: Scene | None = None
    """The scene of an address that did not hold its rows. It comes back if they do."""
    wanted: str = ""
    """A new value asks the browser for the points that it kept."""
    kept: str = ""
    """The digest of the points that the browser holds against a reload."""
    upload: "Upload | None" = None
    table_page: int = 0
    share: "ShareRequest | None" = None
    downloads: "dict[str, Download]" = field(default_factory=dict)
    """The files that the browser has yet to save, by kind."""

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Turns a refusal into a notice, and leaves the scene as it was."""
        try:
            yield
        except InputError as error:
            self.notice = str(error)

    def experiment(self) -> Experiment:
        return Experiment(self.scene, self.memo)

    @property
    def own_points(self) -> Points:
        return (self.own_scene or self.scene).points

    def edit(self, scene: Scene, gesture: str = "", cue: Cue = "play") -> None:
        """A change to the scene on show. One that breaks a challenge's rule ends the challenge."""
        old = self.scene
        if old.goal and scene.goal and not edits.keeps_to_challenge(old, scene):
            scene = replace(scene, goal=None)
            self.notice = (
                "That change is outside the challenge, so the challenge is over. Undo brings it back."
            )
        if scene.same_experiment(old):
            self.scene = scene
            return
        if not gesture or gesture != self.gesture:
            self._remember(self._now)
        self._show(self._now._replace(scene=scene.viewed(pause=None)), cue, gesture)

    def open(self, scene: Scene) -> None:
        """Another scene altogether. The visitor's own scene is then one undo away."""
        self._remember(Moment(self.own_scene or self.scene))
        self._show(Moment(scene))

    def open_beat(self, name: str, beat: int) -> None:
        if name not in LESSONS:
            raise InputError(f"There is no lesson with that name. The lessons are {', '.join(LESSONS)}.")
        beats = LESSONS[name].beats
        beat = min(max(beat, 0), len(beats) - 1)
        self._remember(self._now)
        self._show(Moment(beats[beat].scene, (name, beat), self.own_scene or self.scene))

    def leave_lesson(self) -> None:
        self._remember(self._now)
        self._show(Moment(self.own_scene or self.scene))

    def arrive(self, scene: Scene | None, lesson: tuple[str, int] | None) -> None:
        """Follow an address. Rows that it leaves out are looked for here, and then in the browser."""
        if scene and scene.points.awaited:
            moments = [self._now, *self.past, *self.future]
            held = {s.points.digest: s.points for m in moments for s in (m.scene, m.own_scene) if s}
            scene = replace(scene, points=held.get(scene.points.awaited, scene.points))
        if lesson:
            self.open_beat(*lesson)
            self.scene = scene or self.scene
        else:
            self.open(scene or FIRST_VISIT)
        self.awaiting = self.scene if self.scene.points.awaited else None
        if self.awaiting or (lesson and not self.kept):
            self.wanted = secrets.token_hex(4)

    def receive(self, points: Points) -> None:
        """The points that this browser tab kept."""
        self.kept = points.digest
        if self.scene.points.awaited == points.digest:
            self.awaiting = None
            self._show(self._now._replace(scene=replace(self.scene, points=points)))
        elif self.own_scene == FIRST_VISIT:
            self.own_scene = edits.with_points(Scene(), points)

    def use(self, points: Points, same_source: bool = False) -> None:
        """Other data, in the visitor's own scene: a lesson that is open gives way."""
        if self.awaiting and self.awaiting.points.awaited == points.digest:
            self.open(replace(self.awaiting, points=points))
            self.awaiting = None
        elif self.lesson or points != self.scene.points:
            self.open(edits.with_points(self.own_scene or self.scene, points, same_source).viewed(pause=None))

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    @property
    def points_to_keep(self) -> Points | None:
        """The visitor's own points, if the browser does not hold them yet."""
        points = self.own_points
        own = points.recipe is None and not points.awaited and points.digest != self.kept
        return points if own and points.table.nbytes <= MOST_KEPT_BYTES and not self.dragging else None

    @property
    def _now(self) -> Moment:
        return Moment(self.scene, self.lesson, self.own_scene)

    def _travel(self, source: list[Moment], behind: list[Moment]) -> None:
        if source:
            behind.append(self._now)
            then = source.pop()
            panel = (self if then.lesson == self.lesson else then).scene.view.panel
            self._show(then._replace(scene=then.scene.viewed(panel=panel, pause=None)), "end")

    def _remember(self, moment: Moment) -> None:
        self.future.clear()
        self.past = [*self.past[1 - _MOST_UNDOS :], moment]
        while len(self.past) > 1 and _bytes_held(self.past) > _MOST_UNDO_BYTES:
            del self.past[0]

    def _show(self, moment: Moment, cue: Cue = "play", gesture: str = "") -> None:
        if moment.scene.points.names != self.scene.points.names:
            self.table_page = 0
        self.scene, self.lesson, self.own_scene = moment
        self.cue, self.gesture, self.take = cue, gesture, self.take + 1


def _bytes_held(moments: list[Moment]) -> int:
    return sum({id(m.scene.points): m.scene.points.table.nbytes for m in moments}.values())
