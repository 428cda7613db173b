"""Lessons on what is fitted: a line, a plane, and curves."""

from dataclasses import replace

from core import Fourier, Gaussian, GradientDescent, Legendre, Polynomial, Sigmoid
from core.samples import Sample
from ui.lessons.lesson import Beat, Lesson, Question
from ui.lessons.scenes import BOWL, run_by
from ui.scene.examples import EXAMPLES
from ui.scene.points import sampled
from ui.scene.scene import Scene

_SQUARES = run_by(BOWL, GradientDescent(0.002)).viewed(residuals="squares")


def _by_hand(slope: float) -> Scene:
    return replace(_SQUARES, start=(slope,), steps=0).viewed(panel="hand")


LEAST_SQUARES = Lesson(
    "Least squares",
    "What makes one line the best?",
    (
        Beat(
            _SQUARES,
            "A residual is the vertical gap between a point and the line. Each square here has a residual "
            "for its side, and their total area is the squared error. Watch it shrink as the line turns: "
            "the best line has the least squares.",
            about=("fit",),
        ),
        Beat(
            _by_hand(19),
            "Now find the best slope by hand. A line through the origin with slope 19 is a little too flat "
            "for these prices. Its squared error is {slope_error 19}.",
            about=("fit", "tab"),
        ),
        Beat(
            _by_hand(20),
            "From slope 19 to 20 the squared error fell from {slope_error 19} to {slope_error 20}. At 21 it "
            "is back up to {slope_error 21}, so the best slope is near 20.",
            Question(
                "Slope 20 has a smaller squared error than 19. What will slope 21 do to it?",
                ("Shrink it again", "Make it grow"),
                1,
            ),
            about=("fit", "tab"),
        ),
        Beat(
            _by_hand(21),
            "Slope 21 is too steep. The loss surface shows the loss, half the squared error, for every "
            "slope: a bowl with its bottom at {best_weights}. Drag the slope's slider to get there.",
            about=("surface", "tab"),
        ),
        Beat(
            Scene(BOWL.points).viewed(mode="fit", panel="result", residuals="squares", predict=(6,)),
            "A second number, the intercept, lets the line leave the origin. The best line predicts "
            "{prediction 6} euros for 6 kilos. Drag one point far away, and see how hard its square pulls.",
            about=("fit", "tab"),
        ),
    ),
)

_GOODS = EXAMPLES["Two goods"].viewed(residuals="lines")

TWO_INPUTS = Lesson(
    "Two inputs",
    "The fit looks right. Are the weights?",
    (
        Beat(
            _GOODS,
            "Each point is a bill for some apples and some pears. The model is a plane with three "
            "weights: a fixed charge (the intercept) and two prices. In {steps} the loss, a measure of the "
            "misses, falls from {start_loss} to {loss}.",
            about=("fit", "loss"),
        ),
        Beat(
            _GOODS.viewed(panel="weights"),
            "The weights are {weights}, but the best are {best_weights} (the dotted lines). The intercept "
            "even has the wrong sign. A higher fixed charge with lower prices gives almost the same bills.",
            Question(
                "After 100 steps the plane seems to touch every point. How many of its three weights are "
                "right to within 1%?",
                ("All three", "Two", "None"),
                2,
            ),
            about=("fit", "tab"),
        ),
        Beat(
            replace(_GOODS, steps=20_000).viewed(panel="weights"),
            "Trading the fixed charge against the prices hardly changes the loss, so descent creeps that "
            "way. After {steps} the weights have reached {weights}. The plane barely moves meanwhile.",
            about=("fit", "tab"),
        ),
        Beat(
            run_by(replace(_GOODS, standardize=True), GradientDescent(0.1)),
            "Standardizing shifts and scales each input to a mean of 0 and a spread of 1. Now descent finds "
            "all three weights in {steps}. Open Points under Explore, change one bill, and see which "
            "weight moves most.",
            about=("fit", "tab"),
        ),
    ),
)

_WAVE = Scene(sampled(Sample("wave")), steps=10_000).viewed(parts=True, equal=True)
_BARE = replace(_WAVE, standardize=False, intercept=False)

BASES = Lesson(
    "Building curves",
    "Powers, bumps, sigmoids and waves.",
    (
        Beat(
            run_by(replace(_WAVE, basis=Polynomial(5)), GradientDescent(0.68)),
            "A basis is a set of simple curves. Each is multiplied by a weight (the thin lines), and their "
            "sum is the fit. These are the powers of x up to 5, which look so alike that descent needs "
            "{steps} to share the work among them.",
            about=("fit",),
        ),
        Beat(
            run_by(replace(_WAVE, basis=Legendre(5)), GradientDescent(0.68)),
            "Descent reaches the very same curve in {steps}, with the same step size. Each part has a shape "
            "of its own, so no weight can stand in for another, and the loss is a nearly round bowl, not a "
            "narrow valley.",
            Question(
                "Legendre polynomials build the same curves as the powers, from parts that look nothing "
                "alike. How many steps will descent need?",
                ("Far fewer", "About as many", "Far more"),
                0,
            ),
            about=("fit", "surface"),
        ),
        Beat(
            run_by(replace(_BARE, basis=Gaussian(6, 0.5)), GradientDescent(1.5)),
            "A Gaussian basis is a row of bumps. Each weight raises or lowers one bump, and so shapes the "
            "curve only near that bump. Drag a point at one end: the other end hardly moves.",
            about=("fit",),
        ),
        Beat(
            run_by(replace(_BARE, basis=Sigmoid(5, 0.15)), GradientDescent(0.8)),
            "A sigmoid is a smooth step from one level to another. Each weight sets how far the curve "
            "climbs or drops at one place. A small neural network builds its curves from parts like these.",
            about=("fit",),
        ),
        Beat(
            run_by(replace(_WAVE, basis=Fourier(2), standardize=False), GradientDescent()),
            "A Fourier basis adds up slow and fast waves. Each wave runs the whole way across, so every "
            "point pulls on the whole curve. Drag Harmonics up to add faster waves.",
            about=("fit", "sliders"),
        ),
    ),
)
