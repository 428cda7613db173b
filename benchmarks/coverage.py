"""How often each interval holds the truth, in simulated data. To add a row, add a `Case` to `CASES`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import core
from core.formula import parse
from core.inference.posterior import ridge_by_evidence
from core.inference.regions import confidence_regions
from core.numerics.arrays import Array, Flags

Noise = Callable[[np.random.Generator, Array, Array], Array]
"""From the true means and their standard deviations to a y for each."""

KINDS = {"Coefficient": "intervals", "Derived": "intervals", "Curve": "bands", "New point, Find x": "inverse"}
"""Each column, with the statistic whose `is_approximate` decides whether the page calls it 95%."""
LOWEST, HIGHEST = 0.93, 0.97
_NEW_POINTS, _UNKNOWNS = 200, 8


def normal(rng: np.random.Generator, mean: Array, sd: Array) -> Array:
    return rng.normal(mean, sd)


def outliers(rng: np.random.Generator, mean: Array, sd: Array) -> Array:
    return rng.normal(mean, sd * np.where(rng.random(mean.shape) < 0.1, 6, 1))


def classes(rng: np.random.Generator, mean: Array, _: Array) -> Array:
    return (rng.random(mean.shape) < mean) * 1.0


def counts(rng: np.random.Generator, mean: Array, _: Array) -> Array:
    return rng.poisson(mean) * 1.0


def out_of_20(rng: np.random.Generator, mean: Array, _: Array) -> Array:
    return rng.binomial(20, mean) * 1.0


@dataclass(frozen=True)
class Curve:
    formula: str
    truth: dict[str, float]
    coefficient: str
    derived: str
    span: tuple[float, float]
    is_basis: bool = False
    """Whether it is fitted as a straight line, through the loss's link."""

    def at(self, formula: str, x: Array | float = 0.0) -> Any:
        values = {name: np.float64(value) for name, value in self.truth.items()} | {"t": x}
        return parse(formula, list(values)).evaluate(values)


LINE = Curve("intercept + slope*t", {"intercept": 1, "slope": 2}, "slope", "-intercept/slope", (1, 10), True)
PENDULUM = Curve(
    "intercept + slope*t", {"intercept": 0, "slope": 4.02}, "slope", "4*pi^2/slope", (0.2, 1.2), True
)
SINE = Curve("sin(2*pi*t)", {}, "", "", (0, 1))
LOG_ODDS = Curve(
    "1/(1 + exp(-intercept - slope*t))", {"intercept": -3, "slope": 0.6}, "slope", "exp(slope)", (1, 10), True
)
LOG_MEAN = Curve(
    "exp(intercept + slope*t)", {"intercept": 0, "slope": 0.2}, "slope", "ln(2)/slope", (1, 10), True
)
FADING = Curve("A*exp(-t/tau)", {"A": 10, "tau": 3}, "tau", "A*tau", (0, 10))
DEATHS = Curve("1/(1 + (LD50/t)^hill)", {"LD50": 4, "hill": 2}, "LD50", "LD50*9^(1/hill)", (1, 10))
DECAY = Curve("A*exp(-t/tau) + C", {"A": 20, "tau": 3, "C": 2}, "tau", "A/tau", (0, 10))
DOSES = Curve(
    "E0 + (Emax - E0)/(1 + (EC50/t)^hill)",
    {"E0": 0, "Emax": 100, "EC50": 1, "hill": 1},
    "EC50",
    "EC50*9^(1/hill)",
    (0.01, 100),
)
TWO_PEAKS = Curve(
    core.Peaks(2).formula.replace("(x ", "(t "),
    {"height1": 10, "place1": 4, "width1": 1.5, "height2": 5, "place2": 5.7, "width2": 1.5, "b0": 2},
    "place2",
    core.Peaks(2).derived["area2"],
    (0, 10),
)
UNSATURATED = Curve("Vmax*t/(Km + t)", {"Vmax": 20, "Km": 40}, "Km", "Vmax", (0.75, 6))
PEAK = Curve("A*exp(-(t - m)^2/(2*s^2)) + C", {"A": 1, "m": 4, "s": 0.8, "C": 0}, "m", "2.355*s", (0, 10))
WAVE = Curve("A*sin(w*t + p) + C", {"A": 1, "w": 1.5, "p": 0.3, "C": 0}, "w", "A", (0, 10))


@dataclass(frozen=True)
class Case:
    name: str
    curve: Curve
    x: Array
    sd: float = 1.0
    share: float = 0.0
    """If above 0, the noise is this share of the mean, and the fit is told so by error bars."""
    noise: Noise = normal
    settings: dict[str, Any] = field(default_factory=dict)
    """For `Regression` or `Model`."""
    x_sd: float = 0.0
    """The error of each x, which the fit is told of."""
    searched: bool = False
    """Whether the fit comes from the search. A start at the truth is quicker, but meets no rival minimum."""

    def _sd(self, mean: Array) -> Array:
        return self.share * mean if self.share else np.full(mean.shape, self.sd)

    def fits(self, runs: int) -> Iterator[core.Fit]:
        """Those that the page would give intervals for."""
        curve, rng = self.curve, np.random.default_rng(0)
        mean = curve.at(curve.formula, self.x)
        settings: dict[str, Any] = {"sigma": self._sd(mean)} if self.share or (self.x_sd and self.sd) else {}
        settings |= ({"x_sigma": self.x_sd} if self.x_sd else {}) | self.settings
        for _ in range(runs):
            y = self.noise(rng, mean, self._sd(mean))
            x = rng.normal(self.x, self.x_sd) if self.x_sd else self.x
            try:
                if curve.is_basis:
                    fit = core.Regression(x, y, **settings).solve()
                else:
                    model = core.Model(x, y, curve.formula, names=["t"], **settings)
                    fit = model.solve(None if self.searched else curve.truth)
            except core.InputError:
                continue
            if not fit.no_errors_because:
                yield fit

    def coverage(self, runs: int) -> tuple[Array, list[bool], int]:
        """For each of `KINDS`: the share that held, and whether most are called 95%. Then how many fits."""
        curve, rng, held, promises = self.curve, np.random.default_rng(1), [], []
        place = np.quantile(self.x, 0.9, method="nearest")  # The high end, where error bars are largest.
        mean = np.full(_NEW_POINTS, curve.at(curve.formula, place))
        for fit in self.fits(runs):
            promises.append([not fit.is_approximate(name) for name in KINDS.values()])
            ends = np.array([fit.derive(text)[-2:] for text in (curve.coefficient, curve.derived)])
            # An end that was not found is shown as "…", and rules nothing out.
            ends = np.where(np.isnan(ends), [-np.inf, np.inf], ends)
            lows, highs = np.array([*ends, *fit.bands(place)]).T
            truths = [curve.at(curve.coefficient), curve.at(curve.derived), mean[0]]
            new = curve.at(curve.formula, rng.normal(place, self.x_sd, _NEW_POINTS)) if self.x_sd else mean
            truths.append(self.noise(rng, new, self._sd(mean)))
            held.append(
                [
                    np.mean((low <= at) & (at <= high))
                    for low, at, high in zip(lows, truths, highs, strict=True)
                ]
            )
        shares = np.where([False, False, False, np.isnan(lows[-1])], np.nan, np.mean(held, axis=0))
        return shares, (np.mean(promises, axis=0) > 0.5).tolist(), len(held)


def inside(outline: Array, places: Array) -> Flags:
    """Which places a closed outline holds, by the winding number."""
    turns = outline @ [1, 1j] - (places @ [1, 1j])[:, None]
    return np.abs(np.angle(np.roll(turns, -1, axis=1) / turns).sum(axis=1)) > np.pi


@dataclass(frozen=True)
class RegionCase(Case):
    """How often the 95% region holds two coefficients at once."""

    pair: tuple[str, str] = ("", "")

    def coverage(self, runs: int) -> tuple[Array, list[bool], int]:
        truth = np.array([[self.curve.truth[name] for name in self.pair]])
        held = [
            inside(confidence_regions(fit, *self.pair, [0.95])[0].outline, truth) for fit in self.fits(runs)
        ]
        return np.append(np.mean(held), np.full(len(KINDS) - 1, np.nan)), [True] * len(KINDS), len(held)


@dataclass(frozen=True)
class UnknownCase(Case):
    """How often the interval of a sample that is measured `repeats` times holds its x."""

    repeats: int = 1

    def coverage(self, runs: int) -> tuple[Array, list[bool], int]:
        rng, held, promises = np.random.default_rng(1), [], []
        trials = self.settings["totals"][0] if "totals" in self.settings else 1
        for fit in self.fits(runs):
            x = np.quantile(self.x, rng.uniform(0.2, 0.8, _UNKNOWNS))
            mean = np.tile(self.curve.at(self.curve.formula, x), (self.repeats, 1))
            y = self.noise(rng, mean, self._sd(mean)).mean(axis=0) / trials
            low, high = np.array([(e.low, e.high) for e in fit.unknowns(y, repeats=self.repeats * trials)]).T
            held += [*((low <= x) & (x <= high))[~np.isnan(low)]]
            promises.append(not fit.is_approximate("inverse"))
        shares = np.append(np.full(len(KINDS) - 1, np.nan), np.mean(held))
        return shares, [bool(np.mean(promises) > 0.5)] * len(KINDS), len(promises)


@dataclass(frozen=True)
class PosteriorCase(Case):
    """Nine bumps under ridge. Their weights are drawn from its prior, unless the curve is `given`."""

    given: bool = False
    """Then the ridge is the one that the evidence prefers."""

    def coverage(self, runs: int) -> tuple[Array, list[bool], int]:
        rng, held, ridge = np.random.default_rng(0), [], self.sd**2
        places = np.append(self.x, np.linspace(*self.curve.span, 25))
        bare = core.Regression(self.x, self.x, core.Gaussian(9), standardize=False, average=False)
        columns, count = bare.require_model().matrix(places[:, None]), len(self.x)
        for _ in range(runs):
            truth = columns @ rng.standard_normal(bare.size)
            truth = self.curve.at(self.curve.formula, places) if self.given else truth
            y = rng.normal(truth, self.sd)
            problem = core.Regression(self.x, y[:count], core.Gaussian(9), standardize=False, average=False)
            ridge = ridge_by_evidence(problem) if self.given else ridge
            if 0 < ridge < np.inf and (posterior := problem.with_loss(ridge=ridge).solve().posterior):
                low, high = np.swapaxes(posterior.bands(places[count:]), 0, 1)
                at = np.array([truth, y])[:, count:]
                held.append(((low <= at) & (at <= high)).mean(axis=1))
        return np.append([np.nan, np.nan], np.mean(held, axis=0)), [True] * len(KINDS), len(held)


@dataclass(frozen=True)
class SharedCase(Case):
    """Groups differ in the curve's coefficient alone, and are fitted with only `shared` in common.

    The intervals are those of the first shared parameter and of the ratio of two groups' coefficients.
    """

    factors: tuple[float, ...] = ()
    shared: tuple[str, ...] = ()

    def coverage(self, runs: int) -> tuple[Array, list[bool], int]:
        curve, rng, held = self.curve, np.random.default_rng(0), []
        name, groups = curve.coefficient, np.arange(len(self.x)) % len(self.factors)
        truth: dict[str, Any] = curve.truth | {name: curve.truth[name] * np.array(self.factors)[groups]}
        mean = parse(curve.formula, [*truth, "t"]).evaluate(truth | {"t": self.x})
        start = curve.truth | {
            f"{name}[{group}]": own for group, own in zip(groups, truth[name], strict=True)
        }
        for _ in range(runs):
            y = rng.normal(mean, self.sd)
            model = core.Model(self.x, y, curve.formula, names=["t"], groups=groups, shared=self.shared)
            fit = model.solve(start)
            if fit.no_errors_because:
                continue
            asked = {"common": self.shared[0], "ratio": f"{name}[1]/{name}[0]"}
            ends: list[Any] = [each[-2:] for each in fit.derive_all(asked)]
            ends += fit.bands(self.x[-1], groups=groups[-1])
            ratio, new = self.factors[1] / self.factors[0], rng.normal(mean[-1], self.sd, _NEW_POINTS)
            pairs = zip(ends, (truth[self.shared[0]], ratio, mean[-1], new), strict=True)
            held.append([np.mean((low <= at) & (at <= high)) for (low, high), at in pairs])
        return np.mean(held, axis=0), [True] * len(KINDS), len(held)


def _even(curve: Curve, count: int) -> Array:
    return np.linspace(*curve.span, count)


def _cases() -> Iterator[Case]:
    for name, curve, few in (("Line", LINE, 5), ("Decay", DECAY, 7)):
        x = _even(curve, few)
        yield Case(name, curve, x)
        yield Case(f"{name}, bars of 10% of y", curve, _even(curve, 12), share=0.1)
        yield Case(f"{name}, absolute bars of 10% of y", curve, x, share=0.1, settings={"absolute": True})
        x = _even(curve, 12)
        yield Case(f"{name}, errors in x and y", curve, x, sd=0.4, x_sd=0.2)
        yield Case(
            f"{name}, absolute errors in x and y", curve, x, 0.4, x_sd=0.2, settings={"absolute": True}
        )
        yield Case(f"{name}, weights 1/y²", curve, x, share=0.1, settings={"sigma": core.ErrorRule("1/y^2")})
        roots = {"sigma": core.ErrorRule("sqrt"), "absolute": True}
        yield Case(f"{name}, counts with bars of √y", curve, _even(curve, 30), noise=counts, settings=roots)
    yield Case("Line, errors in x alone", LINE, _even(LINE, 12), sd=0, x_sd=0.3)
    yield RegionCase("Decay, region of tau and C", DECAY, _even(DECAY, 7), pair=("tau", "C"))
    yield RegionCase(
        "Dose-response, region of EC50 and hill",
        DOSES,
        np.geomspace(*DOSES.span, 12),
        6,
        pair=("EC50", "hill"),
    )
    huber, absolute = {"loss": core.Huber()}, {"loss": core.Absolute()}
    for count in (8, 20):
        yield Case("Line, Huber", LINE, _even(LINE, count), settings=huber)
    yield Case("Line, Huber, bars of 10% of y", LINE, _even(LINE, 30), share=0.1, settings=huber)
    yield Case("Decay, Huber, 10% outliers", DECAY, _even(DECAY, 30), noise=outliers, settings=huber)
    for count in (10, 100):
        yield Case("Line, absolute error", LINE, _even(LINE, count), settings=absolute)
    logistic, poisson = {"loss": core.Logistic()}, {"loss": core.Poisson()}
    totals = logistic | {"totals": np.full(6, 20)}
    for count in (20, 60):
        yield Case("Two classes", LOG_ODDS, _even(LOG_ODDS, count), noise=classes, settings=logistic)
    for name, curve in (("Log-odds", LOG_ODDS), ("LD50", DEATHS)):
        yield Case(f"{name}, counts out of 20", curve, _even(curve, 6), noise=out_of_20, settings=totals)
    for name, curve in (("Log-linear", LOG_MEAN), ("Decay", FADING)):
        for count in (4, 12):
            yield Case(f"{name}, Poisson", curve, _even(curve, count), noise=counts, settings=poisson)
    yield Case("Dose-response", DOSES, np.geomspace(*DOSES.span, 8), sd=8)
    yield Case("Dose-response, EC50 near the top dose", DOSES, np.repeat(np.geomspace(1e-3, 3, 8), 3), sd=5)
    yield Case("Pendulum, with g = 4π²/slope derived", PENDULUM, _even(PENDULUM, 6), sd=0.1)
    yield UnknownCase("Unknowns on a line", LINE, _even(LINE, 6))
    yield UnknownCase("Unknowns on a line, means of 3", LINE, _even(LINE, 6), repeats=3)
    yield UnknownCase("Unknowns on a line, bars of 10% of y", LINE, _even(LINE, 12), share=0.1)
    doses = np.repeat(np.geomspace(*DOSES.span, 8), 2)
    yield UnknownCase("Unknowns on a dose-response, means of 2", DOSES, doses, sd=3, repeats=2)
    x = _even(LOG_MEAN, 12)
    yield UnknownCase("Unknowns, Poisson", LOG_MEAN, x, noise=counts, settings=poisson)
    x = _even(LOG_ODDS, 6)
    yield UnknownCase("Unknowns, counts out of 20", LOG_ODDS, x, noise=out_of_20, settings=totals)
    yield PosteriorCase("Posterior, weights from the prior", SINE, _even(SINE, 10), sd=0.3)
    yield PosteriorCase("Posterior of a sine, ridge by evidence", SINE, _even(SINE, 25), sd=0.3, given=True)
    plate = np.repeat(np.geomspace(*DOSES.span, 8), 9)
    yield SharedCase("Three drugs, shared top", DOSES, plate, 5, factors=(0.2, 1, 10), shared=("Emax",))
    yield SharedCase(
        "Two decays, shared C", DECAY, np.repeat(_even(DECAY, 7), 2), factors=(1, 0.5), shared=("C",)
    )
    yield Case("Two overlapping peaks: place and area", TWO_PEAKS, _even(TWO_PEAKS, 60), sd=0.4)
    yield Case("Km far beyond the largest x", UNSATURATED, _even(UNSATURATED, 8), sd=0.5, searched=True)
    for name, curve, noises in (("Peak", PEAK, (0.3, 0.1)), ("Sine", WAVE, (0.7, 0.3))):
        for sd in noises:
            yield Case(f"{name}, noise of {sd:.0%} of its height", curve, _even(curve, 14), sd, searched=True)


CASES = list(_cases())
