"""Lessons on the methods that improve on plain descent."""

from dataclasses import replace

from core import (
    BFGS,
    Adam,
    ConjugateGradient,
    GradientDescent,
    Momentum,
    Nesterov,
    Newton,
    Polynomial,
    SteepestDescent,
    StochasticGradientDescent,
)
from core.samples import Sample
from ui.lessons.lesson import Beat, Lesson, Question
from ui.lessons.scenes import VALLEY, run_by
from ui.scene.examples import EXAMPLES
from ui.scene.points import sampled
from ui.scene.scene import Runner, Scene

_SINGLE = Runner(StochasticGradientDescent(0.1), batch=1)
_NOISY = Scene(sampled(Sample("line", 20, 0.6)), runners=(_SINGLE,), start=(0.5, -0.8), steps=40)

STOCHASTIC = Lesson(
    "Stochastic descent",
    "Cheap, noisy steps, and how to calm them.",
    (
        Beat(
            _NOISY,
            "Plain descent looks at all 20 points before each step. Stochastic descent looks at just one, "
            "picked at random, and nudges the line toward it. Each step is a rough guess, so the path "
            "staggers, but it still heads downhill.",
            about=("fit", "surface"),
        ),
        Beat(
            replace(
                _NOISY, runners=(Runner(GradientDescent(0.1)), replace(_SINGLE, batch=5), _SINGLE)
            ).viewed(count="cost"),
            "One pass pays for 1 full step, 4 steps on batches of 5, or 20 on single points. The loss is "
            "then {pass_loss 1}, {pass_loss 2} and {pass_loss 3}. The loss chart now counts passes, and "
            "cheap steps win early.",
            Question(
                "A batch is the points that one step looks at. Which batch gives the lowest loss after one "
                "pass over the data?",
                ("All 20", "5 points", "1 point"),
                2,
            ),
            about=("surface", "loss"),
        ),
        Beat(
            replace(_NOISY, steps=400).viewed(above=True),
            "Even at the minimum, each point pulls the line its own way. So the path buzzes around the star "
            "for ever, and the loss stops falling at a level called the noise floor.",
            Question(
                "One point at a time again, with ten times as many steps. Will it settle on the star?",
                ("No, it keeps moving", "Yes, in the end"),
                0,
            ),
            about=("surface", "loss"),
        ),
        Beat(
            replace(_NOISY, steps=400, runners=(_SINGLE, replace(_SINGLE, schedule="step"))).viewed(
                above=True
            ),
            "The cure is decay: large steps to get near, then smaller ones to settle. The second runner "
            "halves its step size every 40 steps, and sinks through the noise floor. Drag the first "
            "runner's Batch size up, and see its floor drop.",
            about=("loss", "sliders"),
        ),
    ),
)

_LONG = replace(VALLEY, steps=1000)

MOMENTUM = Lesson(
    "Momentum",
    "Roll down the valley, and overshoot.",
    (
        Beat(
            run_by(_LONG, GradientDescent(0.01), Momentum(0.01, 0.8)).viewed(focus=1, above=True),
            "Momentum keeps a share of its last move, here 80%, like a rolling ball. It sways across the "
            "valley, and builds up speed along it. With the same step size, plain descent needs {steps 1} "
            "and momentum {steps 2}.",
            about=("surface",),
        ),
        Beat(
            run_by(_LONG, Momentum(0.01, 0.8), Momentum(0.01, 0.95)).viewed(focus=1, above=True),
            "With so little friction the ball overshoots: it rolls past the star and swings back, again and "
            "again. It settles after {steps 2}, against {steps 1} for the ball that keeps 80%.",
            Question(
                "A second ball keeps 95% of its speed instead of 80%. When will it settle at the star?",
                ("Sooner", "Later", "Never"),
                1,
            ),
            about=("surface",),
        ),
        Beat(
            run_by(_LONG, Momentum(0.01, 0.9), Nesterov(0.01, 0.9)).viewed(focus=1, above=True),
            "Nesterov's method feels the ground where it is about to be, so it brakes before the far wall. "
            "Both runners keep 90% of their speed, but its swings across the valley die out far sooner. It "
            "takes {steps 2} instead of {steps 1}.",
            about=("surface",),
        ),
        Beat(
            run_by(_LONG, Adam(2)).viewed(above=True),
            "Adam adds to momentum a separate step size for each weight, scaled by the gradients that "
            "weight has met. So both weights set off at the same pace, however steep the ground. It "
            "overshoots too, and settles after {steps}.",
            about=("surface",),
        ),
        Beat(
            run_by(replace(_LONG, goal=70), Momentum(0.005, 0.6)).viewed(above=True),
            "This ball keeps 60% of its speed. Drag the step size until it arrives in time. Plain descent "
            "blows up above {limit}: can momentum go higher?",
            about=("surface", "sliders"),
        ),
    ),
)

_CUBIC = Scene(sampled(Sample("wave")), Polynomial(3))
_BENT = replace(EXAMPLES["Landscape: Rosenbrock"], steps=80)

SECOND_ORDER = Lesson(
    "Using curvature",
    "Newton, BFGS and conjugate gradient.",
    (
        Beat(
            run_by(VALLEY, GradientDescent(0.032), Newton()).viewed(focus=1),
            "Newton's method works out the bowl that has this steepness and curvature, and jumps to its "
            "bottom. A least-squares loss is exactly such a bowl, so it lands in {steps 2}. Gradient "
            "descent takes {steps 1}.",
            Question(
                "Newton's method measures the curvature too: how fast the steepness changes. How many steps "
                "will it need?",
                ("One", "About ten", "About a hundred"),
                0,
            ),
            about=("surface",),
        ),
        Beat(
            run_by(VALLEY, SteepestDescent(), ConjugateGradient()).viewed(focus=1),
            "Both runners follow each direction to its lowest point. Conjugate gradient picks new "
            "directions that do not undo the earlier ones, so a bowl takes one step per weight: {steps 2} "
            "here. Always going straight downhill takes {steps 1}.",
            about=("surface",),
        ),
        Beat(
            run_by(_CUBIC, Newton(), BFGS(), ConjugateGradient()).viewed(count="cost"),
            "Newton's one step costs {cost 1} passes over the data, of which the curvature takes one for "
            "each weight. BFGS learns the curvature as it goes, and pays {cost 2} passes for {steps 2}. "
            "Conjugate gradient pays {cost 3}.",
            Question(
                "This curve has four weights. Newton needs a quarter of the steps of the other two. How "
                "much of their work does it do?",
                ("A quarter", "Nearly as much", "Ten times as much"),
                1,
            ),
            about=("loss",),
        ),
        Beat(
            run_by(_BENT, Newton(), BFGS(), GradientDescent(0.001)),
            "A bent valley is no bowl, so even Newton needs {steps 1}. BFGS gets round the bend too, while "
            "gradient descent is still far away after {steps 3}. Drag the start, and see who wins from "
            "there.",
            about=("surface",),
        ),
    ),
)
