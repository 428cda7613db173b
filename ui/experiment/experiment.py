"""A Scene, worked out: its problem and its runs. This is where the page calls the core."""

from functools import partial

from core import InputError, Problem, Run
from core.descent import Plan
from core.lazy import lazy
from core.numerics.arrays import no_progress
from core.validation import Holdout
from ui.experiment.kinds import KINDS
from ui.experiment.memo import Memo
from ui.experiment.rows import Rows, split
from ui.experiment.runs import affordable_plan, run_of
from ui.experiment.workbench import Reporter as Reporter
from ui.experiment.workbench import Workbench
from ui.scene.scene import Runner, Scene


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
            self.memo.drafted(("run", at), (shared, runner), partial(self._run, runner), self.dragging)
            for at, runner in enumerate(scene.runners)
        ]

    @property
    def run(self) -> Run:
        """The run of the runner in focus."""
        return self.runs[self.scene.view.focus]

    def plan_for(self, runner: Runner) -> Plan:
        return affordable_plan(self.scene, self.problem, self.start, runner)

    def _run(self, runner: Runner) -> Run:
        return run_of(self.plan_for(runner), self.scene, self.dragging, self.report("Descending"))
