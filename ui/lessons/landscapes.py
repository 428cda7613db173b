"""Lessons on losses that are no bowl: local minima, and fitting a formula."""

from dataclasses import replace

from core import GradientDescent
from core.optimizers import GaussNewton, LevenbergMarquardt
from core.samples import Sample
from ui.lessons.lesson import Beat, Lesson, Question
from ui.lessons.scenes import run_by
from ui.scene.examples import EXAMPLES
from ui.scene.points import sampled
from ui.scene.scene import Scene

_TUNED = run_by(
    Scene(
        sampled(Sample("fast-wave")),
        kind="model",
        model="a*sin(b*x)",
        standardize=False,
        box=(-1, 3, 0, 4),
        start=(0.5, 1.7),
        steps=1000,
    ),
    GradientDescent(0.05),
)
_STUCK = replace(_TUNED, start=(2.5, 1))
_HILLS = run_by(replace(EXAMPLES["Landscape: Two hills"], start=(0.4, -1.4)), GradientDescent(0.2))

LOCAL_MINIMA = Lesson(
    "Local minima",
    "The start decides where you end.",
    (
        Beat(
            _TUNED,
            "This model is a wave with height a and frequency b. Its loss is no longer one bowl, but a "
            "landscape with several dips. From this start, descent finds the deepest, with a loss of "
            "{loss}.",
            about=("fit", "surface"),
        ),
        Beat(
            _STUCK,
            "Descent feels only the slope under its feet. It stops in a local minimum: a dip that is lower "
            "than its surroundings, but not the lowest. The loss there is {loss}, and the wave misses most "
            "of the points.",
            Question(
                "The same points and the same step size, from another start. Where will descent end?",
                ("At the same best fit", "At a worse fit"),
                1,
            ),
            about=("fit", "surface"),
        ),
        Beat(
            _STUCK.viewed(basins=True),
            "Each colour is a basin: all the starts that lead to one minimum. Only the band around the "
            "filled star leads to the best fit, so in practice people try several starts. Click in another "
            "colour.",
            about=("fit", "surface"),
        ),
        Beat(
            _HILLS.viewed(relief=True),
            "Ascent has the same blind spot as descent. It climbs the slope it starts on and stops at a "
            "height of {loss}, though the other peak reaches {best_loss}.",
            Question(
                "Gradient ascent follows the slope up instead of down. Which hill will it climb from here?",
                ("The lower one", "The higher one"),
                0,
            ),
            about=("surface",),
        ),
        Beat(
            replace(_HILLS, goal=50, may_change="start"),
            "Here are the same hills from above. Drag the start until the climb ends on the higher peak, "
            "the filled star. How close to the lower hill can you start and still get there?",
            about=("surface",),
        ),
    ),
)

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
