"""Gestures about the run: its start, its runners and its cure."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import InputError
from core.sweeps import step_ladder
from ui.scene import edits
from ui.scene.scene import Scene
from ui.session.gesture import gesture
from ui.session.session import Session
from ui.show.advice import advise
from ui.show.figures.surface import shown_plane
from ui.text.cells import read_cell


@gesture("start")
def start_at(session: Session, at: list[float]) -> Scene:
    scene, experiment = session.scene, session.experiment()
    if scene.view.basins and experiment.problem.geometry.box is not None and not scene.goal:
        # The map was made with these settings; automatic ones would change with the start.
        with suppress(InputError):  # From an undefined start there is neither a run nor a map.
            optimizer = experiment.plan_for(scene.runner).optimizer
            scene = scene.with_runner(replace(scene.runner, optimizer=optimizer))
    plane = shown_plane(experiment)
    if len(at) < len(plane.axes):
        raise InputError("A start on the surface needs a place on each of its axes.")
    start = plane.slide(np.array(experiment.start), np.array(at[: len(plane.axes)]))
    return replace(scene, start=tuple(start[experiment.problem.geometry.live]))


@gesture("hand")
def set_by_hand(session: Session, weight: int, text: str) -> Scene:
    experiment, value = session.experiment(), read_cell(text)
    problem = experiment.problem
    values = np.array(problem.coefficients(np.array(experiment.start)))
    if np.isnan(value) or not 0 <= weight < len(values):
        raise InputError("Type a number for that weight.")
    values[weight] = value
    return replace(session.scene, start=tuple(problem.weights(values)[problem.geometry.live]))


@gesture("best")
def start_at_best(session: Session) -> Scene:
    geometry = session.experiment().problem.geometry
    best = geometry.minimum
    return session.scene if best is None else replace(session.scene, start=tuple(best[geometry.live]))


@gesture("cure", undoable=True)
def take_cure(session: Session) -> Scene:
    advice = advise(session.experiment())
    return (advice and advice.cured) or session.scene


@gesture("ladder")
def race_step_sizes(session: Session) -> Scene:
    if session.scene.goal:
        raise InputError("In a challenge, the step sizes are yours to find.")
    plan = session.experiment().run.plan
    if not plan.step_size:
        return session.scene
    return edits.with_step_sizes(session.scene, step_ladder(plan)).viewed(apart=True)


gesture("race")(edits.with_another_runner)
gesture("drop")(edits.without_runner)


@gesture("alone")
def end_race(scene: Scene) -> Scene:
    return replace(scene, runners=(scene.runner,)).viewed(apart=False)
