"""Lessons on fitting the noise, and on penalties that prevent it."""

from dataclasses import replace

from core import Gaussian, Legendre, Linear
from core.samples import Sample
from ui.lessons.lesson import Beat, Lesson, Question
from ui.scene.points import Points, sampled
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

_TRAINED = replace(_WILD, steps=600).viewed(mode="descent")
_PRIOR = replace(_WILD, ridge=0.041).viewed(bands=True)
_GAP = Points.of([row for row in sampled(Sample("wave", 24, 0.3)).table.tolist() if not 2 < row[0] < 4.2])

THREE_CURES = Lesson(
    "Three cures",
    "Stop early, add ridge, or hold a prior.",
    (
        Beat(
            _TRAINED,
            "Descent learns the broad wave first, and the noise later, which takes large weights. The "
            "training error falls all the way, to {score}. The test error turns back up, to {test_score}.",
            Question(
                "Descent fits a curve of degree 9 to the filled points, from weights of zero. What does the "
                "loss on the hollow test points do?",
                ("It only falls", "It falls, then rises", "It only rises"),
                1,
            ),
            about=("fit", "loss"),
        ),
        Beat(
            replace(_TRAINED, stop_early=True),
            "The first cure is to stop early, where the test loss is lowest. After {steps} the weights have "
            "had no time to grow large, and the test error is only {test_score}.",
            about=("fit", "loss"),
        ),
        Beat(
            replace(_TRAINED, ridge=_PRIOR.ridge),
            "The second cure is ridge, which charges for large weights and so pulls them in toward zero. Now "
            "descent can run to its end. It finds much the same curve as by stopping early, with a test "
            "error of {test_score}.",
            about=("fit", "surface"),
        ),
        Beat(
            _PRIOR.viewed(panel="overfitting", penalty="ridge"),
            "It is exactly ridge's curve. The thin curves are plausible too: they come from the posterior, "
            "the belief after seeing the points. No test points chose this strength: it has the most "
            "evidence, as its prior makes the points most probable.",
            Question(
                "The third cure is a prior: a belief that each weight lies on a bell curve around zero. "
                "Which curve is the most probable, once the points are seen?",
                ("The wild one", "A flat line", "The one that ridge found"),
                2,
            ),
            about=("fit", "tab"),
        ),
        Beat(
            Scene(_GAP, Gaussian(12), standardize=False, average=False, ridge=0.05).viewed(
                mode="fit", bands=True
            ),
            "All three cures keep the weights small, but a prior also says what it does not know: in this "
            "gap the curves fan out. Click to add a few points there, and watch them draw together.",
            about=("fit",),
        ),
    ),
)
