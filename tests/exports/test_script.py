import ast
import subprocess
import sys
from dataclasses import dataclass, replace

import numpy as np
import pytest

from core import (
    BASES,
    BFGS,
    OPTIMIZERS,
    Adam,
    GradientDescent,
    Newton,
    Optimizer,
    Polynomial,
    Terms,
)
from core.losses import LOSSES, Huber
from core.models.named_curves import NAMED_CURVES
from core.optimizers import Stepped
from core.optimizers.oracle import SCHEDULES
from core.samples import Sample
from tests.arrays import assert_within
from tests.exports.scenes import TWO_CLASSES, measured
from tests.stage import exported, script_variables
from ui.experiment.experiment import Experiment
from ui.experiment.memo import Memo
from ui.scene.data_sets import built_in
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points, sampled
from ui.scene.scene import Parameter, Runner, Scene, View

WAVE = sampled(Sample(count=14))
GOODS = built_in("two-goods")
STEPPED = [key for key, kind in OPTIMIZERS.items() if issubclass(kind, Stepped)]
PROBLEMS = {
    "plain": Scene(WAVE, Polynomial(3)),
    "penalised": Scene(GOODS, standardize=False, average=False, ridge=0.5, lasso=40, start=(1, 1, 1)),
    "model": Scene(WAVE, kind="model", model="a*sin(b*x)", start=(1, 0.7)),
    "special": Scene(
        WAVE,
        kind="model",
        model="a*erf(b*x) + if(x < 3, voigt(x, b, 1), 1/gamma(a + x))",
        start=(1, 0.7),
        standardize=False,
    ),
    "special terms": Scene(WAVE, Terms("erf(x), max(x, 2), x > 3")),
    "one parameter": Scene(WAVE, kind="model", model="2 sin(f x)", average=False, start=(0.7,)),
    "bounded": Scene(
        measured(),
        kind="model",
        model="A*exp(-dose/tau) + C",
        parameters=(Parameter("tau", high=1.5), Parameter("C", fixed=1)),
    ),
    "robust formula": Scene(measured(sigma=2), kind="model", model="A*exp(-x/tau) + C", loss=Huber()),
    "robust with lasso": Scene(measured(sigma=2), Polynomial(2), loss=Huber(), lasso=0.05, ridge=0.01),
    "classes": Scene(TWO_CLASSES, loss=LOSSES["logistic"]()),
    "landscape": Scene(kind="landscape", start=(-0.5, -0.5)),
    "peak": EXAMPLES["Landscape: Two hills"],
}


def script_of(scene):
    return exported(Experiment(scene), "script")


@pytest.fixture(scope="module")
def memo():
    """As on the page, another optimizer does not fit the formula again."""
    return Memo()


@pytest.fixture(scope="module")
def repeats(memo):
    """Runs the script of a scene, checks it against the app's run, and returns its variables."""

    def check(scene):
        experiment = Experiment(scene, memo)
        names, run = script_variables(experiment), experiment.run
        assert run.steps > 0
        assert_within(names["path"], run.path, 1e-7 * np.abs(run.path).max())
        assert names["f"].loss(run.path[1]) == pytest.approx(run.losses[1], rel=1e-8)
        if experiment.problem.model and experiment.problem.model.standardized:
            assert names["coefficients"] == pytest.approx(
                experiment.problem.model.coefficients(run.path[-1]), rel=1e-6, abs=1e-9
            )
        return names

    return check


@pytest.mark.parametrize("key", OPTIMIZERS)
@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_optimizer_on_every_kind_of_problem(repeats, key, problem):
    repeats(replace(PROBLEMS[problem], runners=(Runner(OPTIMIZERS[key]()),), steps=25, seed=3))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("key", BASES)
def test_every_basis(repeats, key, standardize, intercept):
    for points in WAVE, GOODS:
        basis = Terms("x1^2, 3, cos(x2)") if key == "terms" and points is GOODS else BASES[key]()
        repeats(Scene(points, basis, standardize=standardize, intercept=intercept, ridge=0.1, steps=20))


@pytest.mark.parametrize("average", [True, False])
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("key", STEPPED)
def test_batches_schedules_and_penalties(repeats, key, schedule, average):
    runner = Runner(OPTIMIZERS[key](), 4, schedule)
    repeats(Scene(WAVE, Polynomial(2), (runner,), average=average, ridge=0.2, lasso=0.1, test=0.2, steps=30))


@pytest.mark.parametrize(
    "runner", [Runner(), Runner(Adam(), 7), Runner(OPTIMIZERS["lm"]())], ids=["gd", "batches", "lm"]
)
@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("kind", ["basis", "model"])
@pytest.mark.parametrize("key", LOSSES)
def test_every_loss_with_error_bars_offsets_and_a_logarithm(repeats, memo, key, kind, plain, runner):
    loss = LOSSES[key]()
    points = measured() if plain else measured(sigma=2, group=3, left_out=(4,))
    formula = "A*exp(-x/tau) + C"
    if loss.gives_probability:
        formula = "1/(1 + exp(a + b*x))"
        points = points.picked(y=4, group=points.pick.group if kind == "basis" else None)
    scene = Scene(points, Polynomial(2), (runner,), loss=loss, kind=kind, model=formula, steps=6)
    scene = replace(scene, grouping="offset", log_y=not plain, average=plain, test=0 if plain else 0.2)
    repeats(replace(scene, start=tuple(0.8 * Experiment(scene, memo).problem.minimum)))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
def test_offsets_with_error_bars_and_a_penalty(repeats, intercept, standardize):
    scene = Scene(measured(sigma=2, group=3), Polynomial(2), intercept=intercept, standardize=standardize)
    repeats(replace(scene, grouping="offset", ridge=0.1, steps=10))


@pytest.mark.parametrize("key", NAMED_CURVES)
def test_every_named_curve(repeats, key):
    runners = (Runner(OPTIMIZERS["lm"]()),)
    y = NAMED_CURVES[key].shape(41)
    y = y + np.random.default_rng(0).normal(0, 0.01 * np.ptp(y), 41)
    points = Points.of(np.column_stack([np.linspace(0.1, 10, 41), y]))
    repeats(Scene(points, runners=runners, kind="model", model=NAMED_CURVES[key].formula, steps=3))


def test_twelve_parameters_and_two_inputs_whose_names_are_python(repeats):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 3, (60, 2))
    points = Points.of(
        np.column_stack([x, x[:, 0] * x[:, 1] + rng.normal(0, 0.1, 60)]), ("np", "import", "y")
    )
    terms = "lambda*np + f*import + τ*np*import + w*np^2 + path*import^2 + g/np + h/import + j*np^3"
    model = f"{terms} + k*import^3 + m*ln(np) + n*exp(-p*import)"
    scene = Scene(points, kind="model", model=model, standardize=False, start=(0.3,) * 12, steps=5)
    names = repeats(replace(scene, runners=(Runner(OPTIMIZERS["steepest"]()),)))
    assert len(names["labels"]) == 12
    start = names["path"][0]
    hessian, ways = Experiment(scene).problem.hessian(start), rng.normal(size=(78, 12))  # One for each entry.
    assert [names["objective"].bend(start, d) for d in ways] == pytest.approx([d @ hessian @ d for d in ways])


def test_typed_terms_take_the_columns_names(repeats):
    repeats(Scene(Points.of(GOODS.table, ("np", "columns", "y")), Terms("np^2, cos(columns), x1"), steps=5))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example(repeats, name):
    repeats(EXAMPLES[name])


def test_a_long_table_is_inside_the_script(repeats):
    table = built_in("co2").table + np.array([1 / 24, 0])
    table[3, 0] = table[7, 1] = np.nan
    points = Points.of(table, ('when,\n"é"', "=set"), (True,))
    for share, rows in (0, len(table) - 2), (0.25, round(0.75 * (len(table) - 2))):
        names = repeats(Scene(points, Polynomial(2), (Runner(Adam(), 50),), test=share, steps=20))
        assert len(names["y"]) == rows


@pytest.mark.parametrize("key", ["linear", "polynomial", "gaussian"])
def test_an_input_that_does_not_vary(repeats, key):
    table = GOODS.table.copy()
    table[:, 0] = 2
    repeats(Scene(Points.of(table, GOODS.names), BASES[key](), steps=10))


def test_a_slope_of_zero_times_infinity(repeats):
    repeats(Scene(kind="model", model="sqrt(a*x)", box=(1, 3000, 0, 1), start=(5,), steps=5))


def test_a_diverging_run_of_the_runner_in_focus(repeats):
    runners = Runner(Adam()), Runner(GradientDescent(0.1))
    assert "Adam" not in repeats(replace(FIRST_VISIT, runners=runners, view=View(focus=1)))


def sidestep(w: np.ndarray, by: float = 0.5) -> np.ndarray:
    return w + by


def test_a_new_optimizer_needs_no_edit(repeats):
    @dataclass(frozen=True)
    class Sideways(Optimizer):
        name, idea = "Sideways", "It is not in the picker."

        def walk(self, f, w):
            while True:
                yield (w := self.step(w))

        def step(self, w):
            return sidestep(w)

    assert repeats(Scene(runners=(Runner(Sideways()),), steps=4))["path"][-1].tolist() == [2, 2]


def test_it_holds_only_what_the_run_needs():
    source = script_of(FIRST_VISIT)
    assert len(source.splitlines()) < 70
    assert "return phi.T @ (phi @ w - y)\n" in source
    assert not [
        word for word in ("hessian", "ridge", "line_search", "rng", "spread", "stretch") if word in source
    ]


@pytest.mark.parametrize("formula", ["x*y*" * 74 + "x", "x/y/" * 74 + "x"])
def test_long_derivatives_are_written_in_parts(repeats, formula):
    scene = Scene(
        kind="landscape", landscape=formula, box=(0.9, 1, 0.9, 1), runners=(Runner(Newton()),), steps=1
    )
    repeats(scene)
    assert len(script_of(scene)) < 200_000


def test_it_runs_alone_and_names_stay_text(tmp_path):
    names = ('"""\nraise SystemExit(3) #', "\\'₂\r)")
    source = script_of(Scene(Points.of(WAVE.table, names), Polynomial(2), (Runner(BFGS()),)))
    (tmp_path / "descent.py").write_text(source, "utf-8")
    done = subprocess.run([sys.executable, "-I", "descent.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "coefficients:" in done.stdout
    nodes = list(ast.walk(ast.parse(source)))
    assert set(names) <= {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert not any(isinstance(node, ast.Raise) for node in nodes)
