"""Lessons on fitting the noise, and on penalties that prevent it."""

from dataclasses import replace

from core import Legendre, Linear
from core.samples import Sample
from ui.lessons.lesson import Beat, Lesson, Question
from ui.scene.points import sampled
from ui.scene.scene import Scene

# This seed's split trains on both end points, so no test error comes from extrapolation. Legendre
# polynomials draw the same curves as powers of x, and a penalty treats their terms alike.
_WILD = Scene(sampled(Sample("wave", 24, 0.5, seed=3)), Legendre(9), test=0.5, seed=355).viewed(mode="fit")
_CUBIC = replace(_WILD, basis=Legendre(3))

OVERFITTING = Lesson(
    "Overfitting",
    "A closer fit can predict worse.",
    (
        Beat(
            replace(_WILD, basis=Linear()),
            "The fit sees only the filled training points, and the hollow ones are kept back to test it. A "
            "straight line is too stiff for this wave. Its error, the typical miss, is {training_error} on "
            "the training points and {test_error} on the test points.",
            about=("fit",),
        ),
        Beat(
            _CUBIC,
            "A polynomial's degree is its highest power of x, and a higher one can bend more. Degree 3 "
            "follows the wave. Both errors fall: to {training_error} in training and {test_error} in the "
            "test.",
            about=("fit",),
        ),
        Beat(
            _WILD,
            "The training error falls to {training_error}, but the test error jumps to {test_error}. The "
            "curve chases the noise in the training points and swings wildly between them. That is "
            "overfitting.",
            Question(
                "Degree 9 can bend much more than degree 3. What happens to the two errors?",
                ("Both fall", "Both rise", "Training falls, test rises"),
                2,
            ),
            about=("fit",),
        ),
        Beat(
            _CUBIC.viewed(panel="overfitting"),
            "The chart “Error against degree” tries every degree. The training error only ever falls, but "
            "the test error is lowest at degree 3, and cross-validation chooses about the same. Click that "
            "chart to try another degree.",
            about=("fit", "tab"),
        ),
        Beat(
            replace(_WILD, test=0).viewed(panel="variance"),
            "Each thin curve is degree 9, fitted to all the points with fresh noise. On average they are "
            "right (little bias), but each bends its own way (much variance). Drag Degree down to 1: now "
            "they agree, and all miss the true curve.",
            about=("fit", "sliders"),
        ),
    ),
)

_LASSO = replace(_WILD, lasso=0.1)

REGULARIZATION = Lesson(
    "Ridge and lasso",
    "Tame a wild curve with a penalty.",
    (
        Beat(
            _WILD,
            "This curve of degree 9 overfits: it uses large weights to chase the filled training points. "
            "Its error, the typical miss, is {training_error} on those, but {test_error} on the hollow test "
            "points, which it never saw.",
            about=("fit",),
        ),
        Beat(
            replace(_WILD, ridge=0.1),
            "Large weights now cost more than they gain, so the wild swings go. The training error rises to "
            "{training_error}, and the test error falls to {test_error}. Holding a model back like this is "
            "called regularization.",
            Question(
                "Ridge adds a penalty to the loss: a small multiple of the squared weights. What happens to "
                "the test error?",
                ("It falls", "It stays the same", "It rises"),
                0,
            ),
            about=("fit",),
        ),
        Beat(
            replace(_WILD, ridge=10).viewed(panel="overfitting", penalty="ridge"),
            "Too strong a penalty squeezes every weight toward zero and flattens the curve. The test error "
            "is back up to {test_error}. Drag Ridge down to find a better strength.",
            about=("fit", "sliders"),
        ),
        Beat(
            _LASSO,
            "Lasso sets {zeros} of the 9 terms to exactly zero, so they drop out of the equation. Ridge "
            "only ever shrinks them. The test error is {test_error}.",
            Question(
                "Lasso penalizes the sizes of the weights instead of their squares. What happens to the "
                "least useful weights?",
                ("They get small", "They become exactly zero"),
                1,
            ),
            about=("fit", "tab"),
        ),
        Beat(
            _LASSO.viewed(panel="overfitting", penalty="lasso"),
            "The chart “Weights against lasso” follows each weight as the lasso grows stronger. One after "
            "another, they reach zero. Click it to find a strength that keeps just two terms.",
            about=("fit", "tab"),
        ),
    ),
)
