"""The Descent view shows what bears on the run, where it can be seen."""

from dataclasses import replace

import core
from tests.stage import chart, send, session_of, shown
from ui.experiment.experiment import Experiment
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.scene import Scene
from ui.show.challenge_check import challenge_check


def test_with_no_steps_there_is_no_step_size_and_no_loss_by_step():
    show = shown(replace(FIRST_VISIT, steps=0))
    assert show["stepSize"] is None
    assert [each["id"] for each in show["charts"]] == ["fit", "surface"]


def test_ridge_can_be_turned_on_and_off_by_its_slider():
    session = session_of(EXAMPLES["Bishop's noisy sine"])
    for ridge in (0, 0.01, 0):
        sliders = {
            each["field"]: each
            for each in send(session, {"type": "typed", "field": "ridge", "text": str(ridge)})["sliders"]
        }
        assert sliders.keys() == {"basis.degree", "ridge"}
        assert sliders["ridge"]["value"] == ridge and sliders["ridge"]["zero"]


def test_steep_walls_do_not_flatten_the_dips_of_a_curve():
    # Its dips are at -3.51 and -1.07, and the hump between them at 0.08.
    surface = chart(shown(Scene(kind="landscape", landscape="x^4 - 3 x^2 + x")), "surface")
    low, high = surface["layout"]["yaxis"]["range"]
    assert low < -3.52 and 0.09 < high < 12


def test_a_run_that_arrives_late_at_a_corner_is_given_steps_to_decay_in():
    session = session_of(replace(FIRST_VISIT, loss=core.Absolute()))
    before = send(session)
    assert before["advice"]["button"] == "Decay the step over 1,500 steps"
    after = send(session, {"type": "cure", "take": before["take"]})
    gaps = [show["runners"][0]["losses"][-1] - show["loss"]["best"] for show in (before, after)]
    assert gaps[1] < gaps[0] / 100


def test_a_challenge_at_a_corner_is_not_said_to_need_more_steps():
    check = challenge_check(Experiment(replace(FIRST_VISIT, loss=core.Absolute(), goal=10)))
    assert "hops about the corner" in check["text"]


def test_in_a_challenge_a_chart_takes_only_the_change_that_is_allowed():
    def gestures(may_change):
        charts = shown(replace(FIRST_VISIT, goal=10, may_change=may_change))["charts"]
        return {each["id"]: each["gesture"] for each in charts if each["gesture"] or "lick" in each["hint"]}

    assert gestures("step") == gestures("runner") == {}
    assert gestures("start") == {"surface": {"type": "start"}}
