"""A Scene, worked out: its problem and its runs. This is where the page calls the core."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from core import Fit, InputError, Problem, Run
from core.budget import ALLOWED, Budget, work_done
from core.descent import Plan, whole_start
from core.equation import Equation, equation
from core.lazy import lazy
from core.link_functions import Link
from core.numerics.arrays import LARGEST, Array, no_progress
from core.validation import Holdout, stopped_early
from ui.experiment.kinds import KINDS, Context, Reporter
from ui.experiment.memo import Memo
from ui.experiment.rows import Split, split
from ui.experiment.runs import affordable_plan, run_of
from ui.scene.curves import shared_names
from ui.scene.points import MOST_DRAWN
from ui.scene.scene import Runner, Scene


class Experiment:
    """Each part is worked out when it is first asked for. Any of them may raise InputError."""

    def __init__(
        self,
        scene: Scene,
        memo: Memo | None = None,
        report: Reporter = lambda _: no_progress,
        dragging: bool = False,
        only: Split | None = None,
        most_work: float = ALLOWED["minimum"],
    ) -> None:
        self.scene, self.memo, self.report = scene, memo or Memo(), report
        self.dragging = dragging
        """Whether a drag is under way. Slow work may then be skipped, or left as it was."""
        self._only, self._most_work, self._began = only, most_work, work_done()

    @lazy
    def drag_budget(self) -> Budget:
        """For what is drawn at one move of a drag. The more that the fit took at this move, the less."""
        if self.mode == "descent":  # Its fit is made only when something asks.
            _ = self.problem.minimum
        return Budget.of("drag", 1.1 * ALLOWED["drag"] - 2 * (work_done() - self._began))

    @lazy
    def rows(self) -> Split:
        scene = self.scene
        share = scene.test if scene.uses_points else 0
        log_y = scene.log_y and scene.loss.noise.is_additive
        grouped = self.grouping in ("offset", "shared")
        rule, x_errors = scene.rule_in_use, scene.uses_x_errors

        def fresh() -> Split:
            self.memo.clear()  # All else came from the rows before, and would keep them in memory.
            if self._only:
                return self._only
            rows = split(scene.points, share, scene.seed, log_y, grouped)
            return replace(rows, rule=rule, x_errors=x_errors)

        key = scene.points, share, share and scene.seed, log_y, grouped, rule, x_errors
        return self.memo.get("rows", self._only or key, fresh)

    @property
    def link(self) -> Link:
        """From y as it is drawn to the model's output."""
        return self.problem.row_loss.link_on(self.problem.data)

    @property
    def mode(self) -> str:
        """The view on show."""
        return self.scene.view.mode if self.scene.has_fit else "descent"

    @property
    def grouping(self) -> str:
        """The scene's, where there are groups to tell apart. It is "shared" once a parameter joins them."""
        if len(self.scene.points.group_names) < 2 or not self.scene.has_fit:
            return "pooled"
        return "shared" if self.shared else self.scene.grouping

    @lazy
    def shared(self) -> list[str]:
        return shared_names(self.scene)

    def beside(
        self, slot: Hashable, scene: Scene, only: Split | None = None, share: float = 1
    ) -> "Experiment":
        """Another scene on these points, or on `only` some rows, whose results are kept along with these.

        Its exact minimum may take this `share` of the work of this one's.
        """
        _ = self.rows  # New rows clear the memo.
        if len(scene.points) <= MOST_DRAWN:  # Then they can be dragged, and each fit builds on the last.
            memo = self.memo.latest(("beside", slot), None, Memo, stale=self.dragging)
        else:
            memo = self.memo.get(("beside", slot), None, Memo)
        return Experiment(scene, memo, self.report, self.dragging, only, share * self._most_work)

    @lazy
    def by_group(self) -> list[tuple[str, "Experiment"]]:
        """Each group that has points to fit, by itself."""
        rows, names = self.rows, self.scene.points.group_names
        each = self.memo.drafted("group rows", rows, self._group_rows, self.dragging)
        alone = replace(self.scene, grouping="pooled")
        return [
            (
                name,
                self.beside(
                    ("group", at), alone, only, max(len(only.train) / len(rows.train), only.effort / 2)
                ),
            )
            for at, (name, only) in enumerate(zip(names, each, strict=True))
            if len(only.train)
        ]

    def _group_rows(self) -> list[Split]:
        """A point that is dragged leaves the other groups' rows as they were, and so their fits."""
        each = [self.rows.of_group(at) for at in range(len(self.scene.points.group_names))]
        if len(self.scene.points) > MOST_DRAWN:
            return each
        last = self.memo.latest("groups before", self.rows, lambda: dict(enumerate(each)), self.dragging)
        return [
            last[at] if self.dragging and at in last and last[at].holds_the_same(rows) else rows
            for at, rows in enumerate(each)
        ]

    @property
    def fit(self) -> Fit:
        """The best fit of `problem`, which may be to ln y. Groups that are fitted separately are pooled."""
        return self.problem.solve()

    @lazy
    def problem(self) -> Problem:
        context = Context(self.scene, self.rows, self.memo, self.report, self.dragging, self._most_work)
        return KINDS[self.scene.kind](context)

    @property
    def equation(self) -> Equation:
        return self.memo.get("equation", self.problem, lambda: equation(self.problem))

    @lazy
    def holdout(self) -> Holdout | None:
        problem, rows = self.problem, self.rows
        if problem.model is None or not len(rows.test):
            return None

        def held_out() -> Holdout:
            test = rows.data(rows.test)
            y = test.y if test.totals is None else test.y * test.totals
            sigma = test.sigma
            if rows.rule:
                sigma = problem.data.bars_by_rule(test.x, self.fit.model.predict(self.fit.working, test.x))
            return Holdout(problem, test.x, y, sigma, totals=test.totals, x_sigma=test.x_sigma)

        key = problem.model.identity, problem.classes, rows.rule and self.fit
        return self.memo.get("holdout", key, held_out)

    @lazy
    def start(self) -> tuple[float, ...]:
        problem, start = self.problem, self.scene.start
        if start is not None and len(start) not in (problem.size, problem.geometry.live.sum()):
            raise InputError(f"The start needs {problem.size} weights. Clear it in the sidebar.")
        first = problem.geometry.usual_start if start is None else whole_start(problem, np.array(start))
        if np.abs(first).max() > LARGEST:
            huge = problem.labels[int(np.abs(first).argmax())]
            cure = "Choose a simpler model." if self.scene.standardize else "Turn on Standardize."
            raise InputError(
                f"Near the best fit, {huge} is beyond {LARGEST:g}: too large for descent. {cure}"
            )
        return tuple(first.tolist())

    @lazy
    def runs(self) -> list[Run]:
        if not (self.scene.stop_early and self.holdout):
            return self.whole_runs
        return [
            self.memo.get(
                ("stopped", at), (run, self.holdout), partial(stopped_early, run, self.test_losses(at))
            )
            for at, run in enumerate(self.whole_runs)
        ]

    def test_losses(self, runner: int) -> Array:
        """At each step of its whole run. There must be test rows."""
        run, holdout = self.whole_runs[runner], self.holdout
        assert holdout
        work = partial(holdout.loss, self.problem, run.path)
        return self.memo.get(("test loss", runner), (run, holdout), work)

    @lazy
    def whole_runs(self) -> list[Run]:
        """Before any is stopped early."""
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
        drag, progress = self.drag_budget if self.dragging else None, self.report("Descending")
        progress(0.0)  # Choosing a step for batches reads every row.
        return run_of(self.plan_for(runner), self.scene, drag, progress)
