"""Lessons on the choice of loss: against outliers, and for two classes."""

from dataclasses import replace

from core import Absolute, GradientDescent, Huber, Logistic
from core.samples import Sample
from ui.lessons.lesson import Beat, Lesson, Question
from ui.lessons.scenes import run_by
from ui.scene.data_sets import built_in
from ui.scene.points import Points, sampled
from ui.scene.scene import Scene

_LINE = sampled(Sample("line", 12, 0.25, seed=1))


def _with_outlier(y: float) -> Scene:
    return Scene(_LINE.with_cells(10, 1, [[y]]))


OUTLIERS = Lesson(
    "Outliers",
    "One bad point, and three losses.",
    (
        Beat(
            Scene(_LINE).viewed(mode="fit", panel="result", residuals="lines"),
            "These twelve points scatter around a line with slope 0.5. Least squares finds a slope of "
            "{coefficient 2}, which is close. Next, one of them is written down wrongly.",
            about=("fit",),
        ),
        Beat(
            run_by(_with_outlier(-3), GradientDescent(0.15)).viewed(residuals="squares"),
            "The slope falls to {coefficient 2}. A miss ten times as large has a hundred times the square, "
            "so the line gives up on eleven good points to shrink one square. A stray point like this is an "
            "outlier.",
            Question(
                "One point of the twelve is now far too low. What does that do to the slope of 0.5?",
                ("Hardly anything", "It loses over half"),
                1,
            ),
            about=("fit",),
        ),
        Beat(
            replace(_with_outlier(-3), loss=Absolute()).viewed(mode="fit", panel="result", residuals="lines"),
            "Absolute error adds up the sizes of the misses, not their squares, and the slope is back at "
            "{coefficient 2}. Every point pulls equally hard, however far off it is. Drag the outlier "
            "further down: the line stays put.",
            about=("fit",),
        ),
        Beat(
            run_by(replace(_with_outlier(-3), loss=Absolute(), steps=60), GradientDescent(0.5)).viewed(
                above=True
            ),
            "This ground stays steep right down to the corner, so the steps never die down. Descent hops "
            "about the star for ever. A smaller step size only makes smaller hops.",
            Question(
                "Absolute error has a sharp corner at its minimum, not a rounded bottom. Will descent with "
                "a fixed step size settle there?",
                ("No, it keeps hopping", "Yes, in the end"),
                0,
            ),
            about=("surface", "sliders"),
        ),
        Beat(
            run_by(replace(_with_outlier(-3), loss=Huber()), GradientDescent(0.5)).viewed(residuals="lines"),
            "Huber's loss is squared for small misses and absolute for large ones. So descent settles, in "
            "{steps}, and the slope of {coefficient 2} resists the outlier. Drag more points away: how many "
            "can it resist?",
            about=("fit", "surface"),
        ),
    ),
)

_SPECIES, _BILL_LENGTH, _BILL_DEPTH = 2, 3, 4
_ADELIE, _CHINSTRAP, _GENTOO = range(3)


def _penguins(inputs: tuple[int, ...], other: int) -> Points:
    return built_in("penguins").picked(x=inputs, y=_SPECIES, filter=_SPECIES, kept=(_ADELIE, other))


_BY_LENGTH = Scene(_penguins((_BILL_LENGTH,), _CHINSTRAP), loss=Logistic(), steps=2000)
_APART = replace(_BY_LENGTH, points=_penguins((_BILL_LENGTH, _BILL_DEPTH), _GENTOO))

CLASSIFICATION = Lesson(
    "Classification",
    "Which kind of penguin is it?",
    (
        Beat(
            run_by(_BY_LENGTH, GradientDescent(8)),
            "Each penguin is an Adelie (0) or a Chinstrap (1). Logistic regression bends a line into an S "
            "that gives the probability of Chinstrap. Its loss, the log loss, is largest for a confident "
            "wrong answer.",
            about=("fit", "surface"),
        ),
        Beat(
            _BY_LENGTH.viewed(mode="fit", panel="result"),
            "A bill of 40 mm gives Chinstrap a probability of {prediction 40}, and one of 48 mm gives "
            "{prediction 48}. Guessing the likelier kind is right for {accuracy} of these penguins. The "
            "mistakes are where the two kinds overlap.",
            about=("fit",),
        ),
        Beat(
            run_by(
                replace(_BY_LENGTH, points=_penguins((_BILL_LENGTH, _BILL_DEPTH), _CHINSTRAP), steps=500),
                GradientDescent(8),
            ),
            "The probability is one half where the weighted sum of the inputs is zero, and that is a "
            "straight line. Descent turns and shifts it. With both measurements, {accuracy} of the penguins "
            "are on their own side.",
            Question(
                "Now the bill's depth counts too. What shape is the boundary, where both kinds are equally "
                "likely?",
                ("An S", "A circle", "A straight line"),
                2,
            ),
            about=("fit",),
        ),
        Beat(
            run_by(_APART, GradientDescent(8)).viewed(panel="weights"),
            "Once every penguin is on its own side, larger weights only make the model surer, and lower the "
            "loss again. So this loss has no minimum. After {steps} the weights are still growing.",
            Question(
                "A straight line can part these Adelies from these Gentoos with no mistake. What will the "
                "weights do?",
                ("Keep growing", "Settle quickly", "Shrink to zero"),
                0,
            ),
            about=("fit", "tab"),
        ),
        Beat(
            run_by(replace(_APART, ridge=0.01), GradientDescent()),
            "A ridge penalty makes large weights cost something, so there is a minimum again. Descent "
            "reaches it in {steps}. Drag Ridge up, and the model grows less sure of itself.",
            about=("fit", "sliders"),
        ),
    ),
)
