"""Lessons on plain gradient descent: its step size, its zigzag, and the cure for that."""

from dataclasses import replace

from core import GradientDescent, SteepestDescent
from ui.lessons.lesson import Beat, Lesson, Question
from ui.lessons.scenes import BOWL, VALLEY, run_by
from ui.scene.data_sets import built_in
from ui.scene.scene import Scene

STEP_SIZE = Lesson(
    "Step size",
    "Crawl, glide, zigzag or blow up.",
    (
        Beat(
            run_by(BOWL, GradientDescent(0.005)),
            "The loss measures how badly the line fits, and the bowl shows it for every slope. Gradient "
            "descent moves downhill by the steepness (the gradient) times a step size. With a step size of "
            "0.005 it reaches the bottom in {steps}.",
            about=("surface", "sliders"),
        ),
        Beat(
            run_by(replace(BOWL, start=(16,), steps=16), GradientDescent(0.0368)),
            "Each step jumps the bottom and lands higher up: descent diverges. The bowl's curvature, how "
            "fast its steepness changes, is {curvature}. Any step size above 2 divided by that, {limit}, "
            "overshoots like this.",
            Question(
                "The step size is now 0.0368, over seven times as large. What will descent do?",
                ("Arrive sooner", "Climb out of the bowl", "Stop halfway"),
                1,
            ),
            about=("surface", "loss"),
        ),
        Beat(
            run_by(replace(VALLEY, steps=60), *map(GradientDescent, (0.0005, 0.008, 0.031, 0.037))).viewed(
                focus=2, apart=True
            ),
            "With an intercept too, the bowl is a valley, seen here from above. Of four step sizes, one "
            "crawls, one glides, one zigzags but gets closest to the star, and one diverges. The valley's "
            "steepest direction sets the limit, {limit}.",
            about=("surface", "loss"),
        ),
        Beat(
            run_by(replace(VALLEY, steps=3000), GradientDescent(0.031)).viewed(panel="sweep"),
            "The chart under Explore counts the steps needed at every step size. Larger is faster up to "
            "about {best_step}, just short of the limit of {limit}. Click it to try another.",
            about=("surface", "tab"),
        ),
        Beat(
            run_by(replace(BOWL, steps=200, goal=10), GradientDescent(0.002)),
            "Your turn, back in the simple bowl. Drag the step size until descent arrives in time. Can you "
            "find one that lands almost on the bottom with its first step?",
            about=("surface", "sliders"),
        ),
    ),
)

_SEARCHED = run_by(replace(VALLEY, start=(40, 6)), SteepestDescent()).viewed(equal=True)

ZIGZAG = Lesson(
    "The zigzag",
    "Why downhill is not toward the bottom.",
    (
        Beat(
            run_by(VALLEY, GradientDescent(0.032)),
            "On the loss surface each spot is a line, each ring joins equally bad lines, and the star is "
            "the best. This valley is {elongation} times longer than it is wide. Straight downhill points "
            "mostly across it, so gradient descent bounces from wall to wall.",
            about=("surface",),
        ),
        Beat(
            _SEARCHED,
            "A perfect step stops where the ground is level along its direction, so the next way down is at "
            "a right angle to it. The path is a staircase, and it takes {steps}. The trouble is the "
            "direction, not the step size.",
            Question(
                "A line search makes each step perfect: it goes downhill just as far as the ground keeps "
                "falling. Does the zigzag go away?",
                ("Yes, it goes straight", "No, it still zigzags"),
                1,
            ),
            about=("surface",),
        ),
        Beat(
            _SEARCHED.viewed(above=True),
            "The stairs shrink near the minimum: step 2 is {stride 2} long, step 20 is {stride 20} and step "
            "60 is {stride 60}. Each step removes the same share of the loss that is left to remove, which "
            "makes a straight line on the loss chart.",
            about=("surface", "loss"),
        ),
        Beat(
            replace(_SEARCHED, goal=5, may_change="start"),
            "From a few starts, downhill does point at the star. Drag the start around the valley to find "
            "one. Hint: go straight up the valley's wall from the star.",
            about=("surface",),
        ),
        Beat(
            run_by(VALLEY, GradientDescent(0.032)).viewed(panel="axes"),
            "The chart “Error along each axis” splits the first zigzag in two. Across the valley the error "
            "flips sign at every step, and along it the error only creeps. Drag the step size down to "
            "0.016: the flipping stops, but the creeping is slower still.",
            about=("sliders", "tab"),
        ),
    ),
)

_PENGUINS = Scene(built_in("penguins"), standardize=False, steps=1000)

SCALING = Lesson(
    "Scaling the input",
    "The same data, a much rounder valley.",
    (
        Beat(
            run_by(VALLEY, GradientDescent(0.032)).viewed(equal=True),
            "The input x, the kilos bought, is never negative, so a higher intercept can make up for a lower "
            "slope. That stretches the rings of equal loss into a valley {elongation} times longer than it "
            "is wide. Descent needs {steps}.",
            about=("surface",),
        ),
        Beat(
            run_by(replace(VALLEY, standardize=True), GradientDescent(0.08)).viewed(equal=True),
            "The best line is the same, and only the way to it has changed. The rings are now circles, so "
            "downhill points straight at the star. Descent arrives in {steps}.",
            Question(
                "Standardizing shifts and scales x to a mean of 0 and a spread of 1. Will descent end at a "
                "different line?",
                ("The same line", "A better line", "A worse line"),
                0,
            ),
            about=("fit", "surface"),
        ),
        Beat(
            run_by(_PENGUINS, GradientDescent(2e-5)),
            "So far from x = 0, the valley is {elongation} times longer than it is wide. Descent drops to "
            "its floor and all but stops, and any step size above {limit} would blow up. A flat loss curve "
            "does not prove that you have arrived.",
            Question(
                "These penguins' flippers are all about 200 mm long, and x is not standardized. Will 1,000 "
                "steps reach the best line?",
                ("Easily", "Only just", "Nowhere near"),
                2,
            ),
            about=("fit", "loss"),
        ),
        Beat(
            run_by(replace(_PENGUINS, standardize=True), GradientDescent(0.4)).viewed(equal=True),
            "Standardized, the same penguins take {steps}. That is why your own data starts standardized. "
            "Drag the step size to 1: in so round a bowl, one step is enough.",
            about=("surface", "sliders"),
        ),
    ),
)
