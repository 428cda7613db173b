"""Beats' texts with their placeholders filled in, cached for one visitor alone."""

from contextlib import suppress
from dataclasses import dataclass, field

from core import InputError
from core.budget import ALLOWED
from ui.experiment.budgets import budget_for, planned_work
from ui.experiment.experiment import Experiment
from ui.experiment.memo import Memo
from ui.lessons.lesson import Beat
from ui.lessons.placeholders import PLACEHOLDERS, Filled, asks_about_runs, filled
from ui.scene.points import MOST_DRAWN

_NOT_OF_THE_RUN = {"view", "pins", "title", "note", "goal", "may_change"}


@dataclass(frozen=True)
class Wording:
    on_show: Experiment
    memo: Memo
    """Separate from the experiment's memo, which is cleared whenever the student changes the points."""
    _large: Memo = field(default_factory=Memo)
    """It lasts for one reply."""

    def experiment(self, beat: Beat) -> Experiment:
        """The beat's experiment. It shares the memo of the scene on show if their runs are the same."""
        if self.on_show.scene.differs_in(beat.scene) <= _NOT_OF_THE_RUN:
            return Experiment(beat.scene, self.on_show.memo, self.on_show.report)
        if len(beat.scene.points) > MOST_DRAWN:  # Too much to hold beside the scene on show.
            return self._large.get("experiment", beat.scene, lambda: Experiment(beat.scene))
        return self.memo.get("experiment", beat.scene, lambda: Experiment(beat.scene))

    def text(self, at: int, beat: Beat) -> Filled:
        affordable = self._is_affordable(at, beat)
        key = beat.scene, beat.text, affordable
        return self.memo.get(
            ("text", at), key, lambda: filled(beat.text, self.experiment(beat) if affordable else None)
        )

    def _is_affordable(self, at: int, beat: Beat) -> bool:
        """Once the student has changed the scene, the beat's own is worked out beside it.

        So are its runs, if the Fit view is on show.
        """
        is_shown = self.on_show.mode == "descent" or not asks_about_runs(beat.text)
        if "{" not in beat.text or (
            is_shown and self.on_show.scene.differs_in(beat.scene) <= _NOT_OF_THE_RUN
        ):
            return True
        work = self.memo.get(("work", at), beat.scene, lambda: planned_work(self.experiment(beat), "lesson"))
        if work <= ALLOWED["lesson"] / 8:
            return True
        with suppress(InputError):
            return work <= budget_for(self.on_show, "lesson").total
        return work <= ALLOWED["lesson"]

    def offers(self, beat: Beat) -> list[tuple[str, str]]:
        """The placeholders that apply to a beat, each as it is typed and with what it says."""
        return self.memo.get("offers", beat.scene, lambda: _offers(self.experiment(beat)))


def _offers(shown: Experiment) -> list[tuple[str, str]]:
    runners = len(shown.scene.runners)
    offers = []
    for name, placeholder in PLACEHOLDERS.items():
        numbers = {placeholder.example: ""}
        if placeholder.of_runner and runners > 1:
            numbers = {str(runner): f", runner {runner}" for runner in range(1, runners + 1)}
        for number, whose in numbers.items():
            typed = f"{{{name} {number}}}" if number else f"{{{name}}}"
            value, faults = filled(typed, shown)
            if not faults:
                offers.append((typed, f"{typed} {placeholder.meaning}{whose}: {value}"))
    return offers
