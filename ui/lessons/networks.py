"""Lessons on a basis that learns, and on what depth and the start do to it."""

from dataclasses import replace

from core import GradientDescent, Sigmoid
from ui.lessons.lesson import Beat, Lesson, Question
from ui.scene.examples import EXAMPLES
from ui.scene.scene import Runner, Scene

_WIGGLE, _SPIRALS = EXAMPLES["A wiggly curve"], EXAMPLES["Two spirals"]

LEARNED_BASIS = Lesson(
    "Bumps that learn",
    "A network is a basis that moves.",
    (
        Beat(
            Scene(_WIGGLE.points, Sigmoid(8, 0.1)).viewed(mode="fit", parts=True),
            "This curve adds up 8 S-shaped steps, which are fixed at even spaces: only their heights are "
            "fitted. They cannot move or sharpen to meet the wiggles, so the error, the typical miss, is "
            "{training_error}.",
            about=("fit",),
        ),
        Beat(
            _WIGGLE,
            "Under the curve, a step slides to each slope of the wiggles and sharpens. The error falls to "
            "{score}. A step that learns is called a unit, and these 8 are the hidden layer of a neural "
            "network.",
            Question(
                "Now descent may also move the 8 steps, and change how steep they are. Where do they go?",
                ("They stay evenly spaced", "To the slopes of the wiggles", "To their peaks"),
                1,
            ),
            about=("fit",),
        ),
        Beat(
            replace(_WIGGLE, activation="relu", draw=0, steps=1500),
            "A ReLU unit is a hinge: 0 on one side and a straight slope on the other. A sum of hinges is "
            "made of straight pieces. Point at a square in the diagram to find that unit under the curve.",
            about=("fit",),
        ),
        Beat(
            replace(_WIGGLE, layers=2, runners=(Runner(GradientDescent(0.3)),), steps=2000).viewed(
                panel="axes"
            ),
            "The curvature climbs to 2/η, where descent begins to overshoot, and then stays near it. The "
            "loss jumps now and then, yet falls to {loss}. This is called the edge of stability.",
            Question(
                "Plain descent with step size η overshoots where the curvature is above 2/η. As these two "
                "layers learn, what does their curvature do?",
                (
                    "It stays far below 2/η",
                    "It passes 2/η, and the run diverges",
                    "It rises to 2/η and stays",
                ),
                2,
            ),
            about=("tab", "loss"),
        ),
        Beat(
            replace(_WIGGLE, units=3),
            "Three units are too few for these wiggles, wherever they go: the error is {score}. Drag Units "
            "up until the curve follows the points, and then drag a point and watch the units answer.",
            about=("fit", "sliders"),
        ),
    ),
)

_NARROW = replace(_SPIRALS, units=6)

DEPTH = Lesson(
    "Depth and luck",
    "Why layers and the start both matter.",
    (
        Beat(
            replace(_SPIRALS, layers=1, draw=1),
            "Each square in the diagram is a unit, and in the first layer each can draw only one straight "
            "edge. Twelve edges, added up, make a ragged spiral, which gets only {test_score} of the hollow "
            "test points right.",
            about=("fit",),
        ),
        Beat(
            _SPIRALS,
            "They combine the first layer's edges into bent shapes, and the output adds those up to a "
            "spiral. Now {test_score} of the test points are right. Point at a unit of each layer to compare "
            "them.",
            Question(
                "A second layer of units takes the first layer's pictures as its inputs. What can its units "
                "draw?",
                ("Bent shapes", "Only more straight edges"),
                0,
            ),
            about=("fit",),
        ),
        Beat(
            replace(_NARROW, draw=6),
            "Here are 12 units again, as at first, but stacked in two layers of 6. From these random "
            "starting weights, they get {test_score} of the test points right.",
            about=("fit",),
        ),
        Beat(
            _NARROW,
            "This run gets only {test_score} right, and its loss stalls at {loss}. The network could do "
            "better, as you just saw. But its loss is no bowl, so where descent ends depends on where it "
            "starts.",
            Question(
                "The same network, points and optimizer start from other random weights. How does the run "
                "end?",
                ("At the same weights", "At other weights, always as good", "It may end much worse"),
                2,
            ),
            about=("fit", "loss"),
        ),
        Beat(
            replace(_SPIRALS, draw=4),
            "With 12 units in each layer there are some to spare, and nearly every start succeeds: this one "
            "gets {test_score}. Click New weights a few times. Then drag Units down to 6, and try your luck "
            "again.",
            about=("fit", "sliders"),
        ),
    ),
)
