"""A Scene, worked out: its problem and its runs. This is where the page calls the core."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core import InputError, Landscape, Model, Objective, Regression, Run
from core.descent import follow, plan
from core.lazy import lazy
from core.numerics.arrays import Array, Indices, Progress, no_progress
from core.validation import Holdout, split_rows
from ui.experiment.memo import Memo
from ui.scene.points import MOST_DRAWN, Points
from ui.scene.scene import Runner, Scene

MAX_MODEL_ROWS = 20_000
_RUN_EFFORT = 3e6
"""Roughly the microseconds that the runs of one scene may take together."""
_RUN_NUMBERS = 1_000_000
"""The weights that the paths of one scene may hold together."""

Reporter = Callable[[str], Progress]
"""Given what is being worked on, returns the function to tell how far that has got."""


@dataclass(frozen=True, eq=False)
class Rows:
    """The complete rows of a table, split for training and testing."""

    points: Points
    train: Indices
    test: Indices

    def table(self, rows: Indices) -> tuple[Array, Array]:
        chosen = self.points.table if len(rows) == len(self.points) else self.points.table[rows]
        chosen.flags.writeable = False  # Which spares the core a copy.
        return chosen[:, :-1], chosen[:, -1]

    @lazy
    def drawn(self) -> Indices:
        """The rows that charts draw: all of them, or a fixed random sample."""
        every = np.union1d(self.train, self.test) if len(self.test) else self.train
        if len(every) <= MOST_DRAWN:
            return every
        return np.sort(np.random.default_rng(0).choice(every, MOST_DRAWN, replace=False))


class Experiment:
    """Each part is worked out when it is first asked for. Any of them may raise InputError."""

    def __init__(
        self, scene: Scene, memo: Memo | None = None, report: Reporter = lambda _: no_progress
    ) -> None:
        self.scene, self.memo, self.report = scene, memo or Memo(), report

    @lazy
    def rows(self) -> Rows:
        scene, points = self.scene, self.scene.points
        share = scene.test if scene.kind == "basis" else 0

        def split() -> Rows:
            self.memo.clear()  # All else came from the rows before, and would keep them in memory.
            complete = np.delete(np.arange(len(points)), points.blank_rows)
            if not (share and len(complete)):
                return Rows(points, complete, complete[:0])
            train, test = split_rows(len(complete), share, scene.seed)
            return Rows(points, complete[train], complete[test])

        return self.memo.get("rows", (points, share, share and scene.seed), split)

    @lazy
    def problem(self) -> Objective:
        scene, rows = self.scene, self.rows
        if scene.kind == "landscape":
            recipe = scene.landscape, scene.box, scene.ascend
            return self.memo.get("problem", recipe, lambda: Landscape(*recipe))
        if scene.points.awaited:
            raise InputError(
                "This address does not hold its points: they were kept out of it for privacy or length. "
                "Upload the same file, or ask for a link with the data or a scene file."
            )
        if not len(rows.train):
            raise InputError(
                "There are no points yet. Click the chart to add some, type them in, or upload a file."
            )
        if scene.kind == "model":
            if len(rows.train) > MAX_MODEL_ROWS:
                raise InputError(f"A nonlinear formula can be fitted to at most {MAX_MODEL_ROWS:,} points.")
            (x, y), model = rows.table(rows.train), (scene.model, scene.box, scene.average)
            return self.memo.get("problem", (rows, model), lambda: Model(x, y, *model))
        reduced = self.memo.get("reduced", (rows, scene.basis, scene.intercept), self._reduce)
        loss = {name: getattr(scene, name) for name in ("standardize", "average", "ridge", "lasso")}
        return self.memo.get("problem", (reduced, loss), lambda: reduced.with_loss(**loss))

    def _reduce(self) -> Regression:
        scene = self.scene
        progress = self.report(f"Fitting {len(self.rows.train):,} rows")
        return Regression(
            *self.rows.table(self.rows.train),
            scene.basis,
            scene.intercept,
            names=scene.points.names[:-1],
            progress=progress,
        )

    @property
    def regression(self) -> Regression | None:
        return self.problem if isinstance(self.problem, Regression) else None

    @lazy
    def holdout(self) -> Holdout | None:
        problem, rows = self.regression, self.rows
        if problem is None or not len(rows.test):
            return None
        return self.memo.get("holdout", problem.design, lambda: Holdout(problem, *rows.table(rows.test)))

    @lazy
    def start(self) -> tuple[float, ...]:
        problem = self.problem
        if self.scene.start is not None:
            if len(self.scene.start) != problem.size:
                raise InputError(f"The start needs {problem.size} weights. Clear it in the sidebar.")
            return self.scene.start
        if isinstance(problem, Model | Landscape):  # Zeros are so often a saddle of a typed formula.
            return tuple(problem.box @ [0.4, 0.6])
        return (0.0,) * problem.size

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
