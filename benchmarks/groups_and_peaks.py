"""Groups with a shared parameter beside lmfit, and peaks with no start beside SciPy."""

import lmfit
import numpy as np

import core
from benchmarks.laboratory import share_reached, spectrum
from benchmarks.results import Result, faster, race
from core.numerics.arrays import Array

_GROUPS, _SPECTRA = 24, 480


def _shared() -> list[Result]:
    """lmfit gets one vectorised function, and a start within about 10%. Both work out standard errors."""
    rng, doses = np.random.default_rng(0), np.repeat(np.geomspace(0.01, 100, 8), 3)
    x, group = np.tile(doses, _GROUPS), np.repeat(np.arange(_GROUPS), len(doses))
    own = [rng.normal(10, 3, _GROUPS), 10 ** rng.uniform(-1, 1, _GROUPS), rng.uniform(0.7, 2, _GROUPS)]
    truth = np.r_[own[0], own[1], 100, own[2]]

    def curve(values: Array) -> Array:
        e0, ec50, (top,), hill = np.split(values, [_GROUPS, 2 * _GROUPS, 2 * _GROUPS + 1])
        return np.asarray(e0[group] + (top - e0[group]) / (1 + (ec50[group] / x) ** hill[group]))

    y, start = rng.normal(curve(truth), 4), truth * rng.normal(1, 0.1, len(truth))

    def ours(start: Array | None = None) -> Array:
        fit = core.Model(x, y, "Dose-response", groups=group, shared=["Emax"]).solve(start)
        return np.array([fit.coefficients, fit.standard_errors])

    def theirs() -> Array:
        given = lmfit.create_params(**{f"p{at}": value for at, value in enumerate(start)})
        found = lmfit.minimize(lambda now: curve(np.array([each.value for each in now.values()])) - y, given)
        return np.array([(each.value, each.stderr) for each in found.params.values()]).T

    np.testing.assert_allclose([ours(), ours(start)], [theirs()] * 2, rtol=2e-3)
    searching, started, baseline = race(ours, lambda: ours(start), theirs, rounds=7)
    what, peer = f"{_GROUPS} dose-response curves with a shared top", "lmfit from a good start"
    return [
        faster(f"{what}, with no start", 2, peer, searching, baseline),
        faster(f"{what}, from that start", 2, peer, started, baseline),
    ]


def _peaks() -> Result:
    share = share_reached([*map(spectrum, range(_SPECTRA))])
    what = f"{_SPECTRA} spectra of 1 to 8 peaks, with no start"
    return what, "95% as good as SciPy from the true values", f"{share:.1%}", share >= 0.95


def measure() -> list[Result]:
    return [*_shared(), _peaks()]
