"""Tables that several tests upload."""

import numpy as np
from scipy import stats


def csv_of(names, *columns):
    return "".join(",".join(map(str, row)) + "\n" for row in [names, *zip(*columns, strict=True)]).encode()


SWINGS = "L (m),time (s),± time\n0.2,9.0,0.1\n0.4,12.6,0.1\n0.6,15.6,0.2\n0.8,17.9,0.2\n1.0,20.1,0.2\n"

SUBSTRATE = np.array([0.5, 1, 2, 3, 5, 8, 12, 20, 30, 50])
RATE = np.random.default_rng(0).normal(10 * SUBSTRATE / (4 + SUBSTRATE), 0.1).round(2)
KINETICS = csv_of(["substrate", "rate"], SUBSTRATE, RATE)

PLACES, AREAS = [450, 520, 545, 640], [300, 900, 500, 200]


def spectrum():
    x = np.linspace(400, 700, 301)
    y = 2 + stats.norm.pdf(x[:, None], PLACES, [5, 8, 7, 4]) @ AREAS
    return csv_of(["wavelength", "intensity"], x, np.random.default_rng(0).normal(y, 0.3))


def dose_responses(drugs):
    """The doses, the responses, and each row's drug."""
    rng, codes = np.random.default_rng(1), np.repeat(np.arange(drugs), 16)
    x, halves = np.tile(np.geomspace(0.01, 100, 8), 2 * drugs), np.geomspace(0.2, 5, drugs)
    return x, rng.normal(100 / (1 + halves[codes] / x), 3), codes


def plate(drugs):
    x, y, codes = dose_responses(drugs)
    return csv_of(["dose", "response", "drug"], x, y, [f"drug {code + 1:02}" for code in codes])


DOSES = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]


def replicate_rows(halves=(0.3, 1, 3), repeats=3):
    """With no header: a dose, and then the replicates of each drug side by side."""
    x, rng = np.array(DOSES)[:, None], np.random.default_rng(0)
    y = 100 / (1 + x / np.repeat(halves, repeats)) + rng.normal(0, 3, (len(x), len(halves) * repeats))
    return "".join(",".join(f"{cell:g}" for cell in row) + "\n" for row in np.hstack([x, y.round(1)]))
