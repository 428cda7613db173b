"""The lesson on fitting a formula."""

from dataclasses import replace

from core.optimizers import GaussNewton, GradientDescent, LevenbergMarquardt
from core.samples import Sample
from ui.lessons.lesson import Beat, Lesson, Question
from ui.lessons.scenes import run_by
from ui.scene.points import sampled
from ui.scene.scene import Scene

_GROWTH = Scene(sampled(Sample("growth", 20, 0.15)), kind="model", model="A*exp(k*x)")
_FLAT = replace(_GROWTH, standardize=False, box=(-0.5, 3, -0.6, 0.7), start=(2, 0))
_WORSE = replace(_FLAT, start=(2.5, 0.1))

FORMULA = Lesson(
    "Fitting a formula",
    "From a poor start to the best fit.",
    (
        Beat(
            run_by(_FLAT, GradientDescent(0.01)),
            "These points grow like A·exp(k·x). Since k sits inside exp, the loss is a bent valley, not a "
            "bowl. From a flat first guess, descent crawls along it, and after {steps} the loss is {loss}, "
            "where {best_loss} is possible.",
            about=("fit", "surface"),
        ),
        Beat(
            run_by(_FLAT, GaussNewton()),
            "Each jump lands near the valley's floor, where the pretence is better still. Gauss-Newton "
            "arrives in {steps}, with no step size to choose.",
            Question(
                "Gauss-Newton pretends that the curve is linear in A and k, jumps to the best fit of that, "
                "and repeats. How many steps will it need?",
                ("One", "About ten", "Hundreds"),
                1,
            ),
            about=("fit", "surface"),
        ),
        Beat(
            run_by(_WORSE, GaussNewton()),
            "The pretence holds only nearby, and the jump goes far beyond that. It makes A negative, which "
            "turns the curve upside down. Finding the way back takes {steps}.",
            Question(
                "This start is only a little different. Will the first jump still head for the star?",
                ("No, it overshoots wildly", "Yes, much as before"),
                0,
            ),
            about=("fit", "surface"),
        ),
        Beat(
            run_by(_WORSE, GaussNewton(), LevenbergMarquardt()).viewed(focus=1),
            "Levenberg-Marquardt adds a brake. It starts with short steps downhill, and eases the brake "
            "each time that the loss falls, until it jumps like Gauss-Newton. From the same start it takes "
            "{steps 2}, against {steps 1}.",
            about=("surface", "loss"),
        ),
        Beat(
            _GROWTH.viewed(mode="fit", panel="result"),
            "The Fit view needs no start: it tries many, and runs Levenberg-Marquardt from the best. It "
            "finds A = {coefficient 1} and k = {coefficient 2}. Drag a point, or try another formula.",
            about=("fit", "tab"),
        ),
    ),
)
