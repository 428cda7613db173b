"""Charts of many runs: steps to converge against the step size, and against momentum as well."""

from dataclasses import replace
from functools import partial

import numpy as np

from core.descent import Plan
from core.numerics.arrays import Array
from core.sweeps import affordable_steps, step_range, steps_in_theory, steps_to_converge
from ui.experiment.budgets import budget_for
from ui.experiment.experiment import Experiment
from ui.show.figures.chart import Chart, axis, flat, log_range
from ui.show.figures.layers import Guide, Layer, Mark
from ui.show.figures.traces import dots, line
from ui.text.writing import number

_PATIENCE = 3000


def _patient_plan(experiment: Experiment) -> Plan:
    """With more steps, so that slow step sizes get a measure too, unless a schedule is tied to them."""
    plan = experiment.run.plan
    return replace(plan, steps=max(plan.steps, _PATIENCE)) if plan.schedule == "constant" else plan


def _sweep_key(experiment: Experiment, *varied: str) -> object:
    """All that a sweep depends on, and so not the settings that it varies."""
    plan, optimizer = experiment.run.plan, experiment.scene.runner.optimizer
    others = {name: getattr(optimizer, name) for name in optimizer.settings() if name not in varied}
    pacing = plan.steps, plan.batch_size, plan.schedule, plan.seed
    return (
        plan.problem,
        optimizer.key,
        others,
        experiment.start,
        pacing,
        budget_for(experiment, "sweep").total,
    )


def _sizes_to_try(plan: Plan, count: int) -> Array:
    # Where theory names a limit, all the action is just below it.
    near = plan.stable_limit * (1 - np.geomspace(0.004, 0.4, 16)) if plan.stable_limit else np.empty(0)
    return np.sort(
        np.concatenate(
            [np.geomspace(*step_range(plan), count), near, [plan.best_step] if plan.best_step else []]
        )
    )


def _measured_steps(experiment: Experiment) -> tuple[Array, Array]:
    """Step sizes, and how many steps the runner in focus takes to converge with each."""
    plan, budget = _patient_plan(experiment), budget_for(experiment, "sweep")
    sizes, progress = _sizes_to_try(plan, 48), experiment.report("Trying step sizes")
    measure = partial(steps_to_converge, plan, {"step_size": sizes}, progress, budget)
    return sizes, experiment.memo.get("sweep", _sweep_key(experiment, "step_size"), measure)


def step_size_chart(experiment: Experiment) -> Chart:
    """During a drag it stays as it was, apart from the mark at the step size."""
    key = _sweep_key(experiment, "step_size"), experiment.scene.view.focus
    chart = experiment.memo.latest("sweep chart", key, lambda: _swept(experiment), experiment.dragging)
    now = Guide("x", experiment.run.plan.step_size or 1, "now", strong=True)
    return replace(chart, layers=[now, *chart.layers])


def _swept(experiment: Experiment) -> Chart:
    plan, problem = _patient_plan(experiment), experiment.problem
    sizes, steps = _measured_steps(experiment)
    most = max(affordable_steps(plan, len(sizes), budget_for(experiment, "sweep")), 1)
    done, late, lost = np.isfinite(steps), np.isnan(steps), np.isinf(steps)
    measured = np.maximum(steps[done], 1)
    traces = [
        dots(sizes[done], measured, f"$runner{experiment.scene.view.focus}"),
        dots(sizes[late], np.full(late.sum(), 1.5 * most), "$muted", "circle-open"),
        dots(sizes[lost], np.full(lost.sum(), 1.5 * most), "$bad", "x-thin-open"),
    ]
    legend = [("dot", "measured"), ("hollow", f"not there in {most:,}"), ("cross", "diverged")]
    layers: list[Layer] = []
    if plan.best_step:
        fine = _sizes_to_try(plan, 300)
        theory = steps_in_theory(problem, plan.start, fine)
        traces.insert(0, line(fine, np.where(theory < 1e9, theory, np.nan), "$muted", "dash", 1.5))
        legend.append(("exact", "theory"))
        layers.append(Guide("x", plan.best_step, "best"))  # Its value, and the limit's, stand on the slider.
    elif done.any():
        fastest = sizes[done][measured.argmin()]
        layers.append(Guide("x", fastest, f"best measured {number(fastest)}"))
    if plan.stable_limit:
        layers.append(Guide("x", plan.stable_limit, "limit"))
    layout = flat(
        axis("step size", log_range(sizes), log=True),
        axis("steps to converge", log_range(np.append(measured / 1.5, [most / 5, 2 * most])), log=True),
    )
    gesture = {"type": "pick", "x": "runner.step_size"}
    return Chart(
        "sweep",
        "Steps against step size",
        traces,
        layout,
        layers,
        legend,
        gesture=gesture,
        hint="Click to set the step size.",
    )


def momentum_chart(experiment: Experiment, name: str) -> Chart:
    """A map over the step size and the setting `name`."""
    plan, key = experiment.run.plan, _sweep_key(experiment, "step_size", name)
    chart = experiment.memo.latest(
        "momentum map", key, lambda: _mapped(experiment, name), experiment.dragging
    )
    now = Mark("start", [plan.step_size or 1, getattr(plan.optimizer, name)], "now")
    return replace(chart, layers=[now, *chart.layers])


def _mapped(experiment: Experiment, name: str) -> Chart:
    plan, spec = _patient_plan(experiment), experiment.run.plan.optimizer.settings()[name]
    sizes, shares = np.geomspace(*step_range(plan), 26), np.linspace(0, 0.95, 20)
    tried = dict(zip(("step_size", name), map(np.ravel, np.meshgrid(sizes, shares)), strict=True))
    progress, budget = experiment.report("Mapping momentum"), budget_for(experiment, "sweep")
    steps = steps_to_converge(plan, tried, progress, budget).reshape(len(shares), -1)
    most = affordable_steps(plan, steps.size, budget)
    done = np.isfinite(steps)
    up, across = np.nonzero(np.isinf(steps))
    traces = [dots(sizes[across], shares[up], "$bad", "x-thin-open", 4)]
    layers: list[Layer] = []
    if done.any():
        counts = np.where(done, np.maximum(steps, 1), np.nan)
        ticks = np.unique(np.geomspace(np.nanmin(counts), np.nanmax(counts), 4).round())
        bar = {
            "title": {"text": "steps"},
            "tickvals": np.log10(ticks).tolist(),
            "ticktext": [f"{tick:,.0f}" for tick in ticks],
            "thickness": 10,
            "outlinewidth": 0,
        }
        half = (sizes[1] / sizes[0]) ** 0.5
        edges = np.append(sizes / half, sizes[-1] * half)
        traces.insert(
            0,
            {
                "type": "heatmap",
                "x": edges,
                "y": shares,
                "z": np.log10(counts),
                "colorscale": "Cividis",
                "reversescale": True,
                "colorbar": bar,
                "customdata": counts,
                "hoverongaps": False,
                "hovertemplate": "%{customdata:,} steps<extra></extra>",
            },
        )
        row, column = np.unravel_index(np.nanargmin(counts), counts.shape)
        layers.append(Mark("minimum", [sizes[column], shares[row]]))
    layout = flat(
        axis("step size", (sizes[0] / 1.2, sizes[-1] * 1.2), log=True), axis(spec.label, (-0.03, 1))
    )
    gesture = {"type": "pick", "x": "runner.step_size", "y": f"runner.{name}", "yWithin": [0, 0.99]}
    caption = f"Blank cells had not converged in {most:,} steps. Click to set both."
    return Chart(
        "momentum",
        "Step size and momentum",
        traces,
        layout,
        layers,
        [("minimum", "fastest"), ("cross", "diverged")],
        caption,
        gesture=gesture,
    )
