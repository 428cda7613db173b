"""A Scene, worked out: its problem and its runs. This is where the page calls the core."""

from dataclasses import replace

from core import InputError, Problem, Run
from core.descent import follow, plan
from core.lazy import lazy
from core.numerics.arrays import no_progress
from core.validation import Holdout
from ui.experiment.kinds import KINDS
from ui.experiment.memo import Memo
from ui.experiment.rows import Rows, split
from ui.experiment.workbench import Reporter as Reporter
from ui.experiment.workbench import Workbench
from ui.scene.scene import Runner, Scene

_RUN_EFFORT = 3e6
"""Roughly the microseconds that the runs of one scene may take together."""
_RUN_NUMBERS = 1_000_000
"""The weights that the paths of one scene may hold together."""


class Experiment:
    """Each part is worked out when it is first asked for. Any of them may raise InputError."""

    def __init__(
        self,
        scene: Scene,
        memo: Memo | None = None,
        report: Reporter = lambda _: no_progress,
        dragging: bool = False,
    ) -> None:
        self.scene, self.memo, self.report = scene, memo or Memo(), report
        self.dragging = dragging
        """Whether a drag is under way. Slow work may then be skipped, or left as it was."""

    @lazy
    def rows(self) -> Rows:
        scene = self.scene
        share = scene.test if KINDS[scene.kind].splits else 0

        def fresh() -> Rows:
            self.memo.clear()  # All else came from the rows before, and would keep them in memory.
            return split(scene.points, share, scene.seed)

        return self.memo.get("rows", (scene.points, share, share and scene.seed), fresh)

    @lazy
    def problem(self) -> Problem:
        bench = Workbench(self.scene, self.rows, self.memo, self.report, self.dragging)
        return KINDS[self.scene.kind].problem(bench)

    @lazy
    def holdout(self) -> Holdout | None:
        problem, rows = self.problem, self.rows
        if problem.model is None or not len(rows.test):
            return None
        return self.memo.get(
            "holdout", problem.model.identity, lambda: Holdout(problem, *rows.table(rows.test))
        )

    @lazy
    def start(self) -> tuple[float, ...]:
        problem = self.problem
        if self.scene.start is not None:
            if len(self.scene.start) != problem.size:
                raise InputError(f"The start needs {problem.size} weights. Clear it in the sidebar.")
            return self.scene.start
        return tuple(problem.geometry.usual_start.tolist())

    @lazy
    def runs(self) -> list[Run]:
        scene = self.scene
        shared = self.problem, self.start, scene.steps, scene.seed, len(scene.runners)
        return [
            self.memo.get(("run", at), (shared, runner), lambda runner=runner: self._run(runner))  # type: ignore[misc]
            for at, runner in enumerate(scene.runners)
        ]

    @property
    def run(self) -> Run:
        """The run of the runner in focus."""
        return self.runs[self.scene.view.focus]

    def _run(self, runner: Runner) -> Run:
        """A run that would take more than its share of the work is cut short; its plan shows by how much."""
        scene, problem = self.scene, self.problem
        asked = plan(
            problem, runner.optimizer, self.start, scene.steps, runner.batch, scene.seed, runner.schedule
        )
        affordable = min(_RUN_EFFORT / asked.effort, _RUN_NUMBERS / problem.size) / len(scene.runners)
        return follow(
            replace(asked, steps=min(scene.steps, max(int(affordable), 1))), self.report("Descending")
        )
