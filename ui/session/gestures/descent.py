"""Gestures about the run: its start, its runners and its cure."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import InputError
from core.sweeps import step_ladder
from ui.scene import edits
from ui.scene.scene import Scene
from ui.session.gesture import Gesture
from ui.session.session import Session
from ui.show.advice import advise
from ui.show.figures.surface import shown_plane
from ui.text.cells import read_cell


class Start(Gesture):
    key = "start"
    at: list[float]

    def edited(self, session: Session) -> Scene:
        scene, experiment = session.scene, session.experiment()
        if scene.view.basins and experiment.problem.geometry.box is not None and not scene.goal:
            # The map was made with these settings; automatic ones would change with the start.
            with suppress(InputError):  # From an undefined start there is neither a run nor a map.
                scene = scene.with_runner(
                    replace(scene.runner, optimizer=experiment.plan_for(scene.runner).optimizer)
                )
        plane = shown_plane(experiment)
        if len(self.at) < len(plane.axes):
            raise InputError("A start on the surface needs a place on each of its axes.")
        start = plane.slide(np.array(experiment.start), np.array(self.at[: len(plane.axes)]))
        return replace(scene, start=tuple(start[experiment.problem.geometry.live]))


class ByHand(Gesture):
    key = "hand"
    weight: int
    text: str

    def edited(self, session: Session) -> Scene:
        experiment, value = session.experiment(), read_cell(self.text)
        values = np.array(experiment.problem.coefficients(np.array(experiment.start)))
        if np.isnan(value) or not 0 <= self.weight < len(values):
            raise InputError("Type a number for that weight.")
        values[self.weight] = value
        problem = experiment.problem
        return replace(session.scene, start=tuple(problem.weights(values)[problem.geometry.live]))


class StartAtBest(Gesture):
    key = "best"

    def edited(self, session: Session) -> Scene:
        geometry = session.experiment().problem.geometry
        best = geometry.minimum
        return session.scene if best is None else replace(session.scene, start=tuple(best[geometry.live]))


class Cure(Gesture):
    key, undoable = "cure", True

    def edited(self, session: Session) -> Scene:
        advice = advise(session.experiment())
        return (advice and advice.cured) or session.scene


class RaceStepSizes(Gesture):
    key = "ladder"

    def edited(self, session: Session) -> Scene:
        if session.scene.goal:
            raise InputError("In a challenge, the step sizes are yours to find.")
        plan = session.experiment().run.plan
        if not plan.step_size:
            return session.scene
        return edits.with_step_sizes(session.scene, step_ladder(plan)).viewed(apart=True)


class AddRunner(Gesture):
    key = "race"

    def edited(self, session: Session) -> Scene:
        return edits.with_another_runner(session.scene)


class DropRunner(Gesture):
    key = "drop"
    runner: int

    def edited(self, session: Session) -> Scene:
        return edits.without_runner(session.scene, self.runner)


class EndRace(Gesture):
    key = "alone"

    def edited(self, session: Session) -> Scene:
        return replace(session.scene, runners=(session.scene.runner,)).viewed(apart=False)
