"""The most that a link costs, over the seeded search of tests/limits."""

from collections.abc import Iterator

from benchmarks.results import Result
from tests.limits.costs import meter
from tests.limits.extremes import KNOWN, visit

_SEEDS = 150


def measure() -> Iterator[Result]:
    visits = KNOWN | {f"seed {seed}": visit(seed) for seed in range(_SEEDS)}
    with meter() as cost_of:
        costs = {name: cost_of(each) for name, each in visits.items()}
    what = f"{len(costs)} extreme links"
    errors = [name for name, cost in costs.items() if cost.error]
    yield f"{what}: errors", "0", ", ".join(errors) or "0", not errors
    megabytes, name = max((cost.megabytes, name) for name, cost in costs.items())
    yield f"{what}: the most memory", "at most 300 MB", f"{megabytes:.0f} MB ({name})", megabytes <= 300
    seconds, name = max((cost.seconds, name) for name, cost in costs.items())
    yield f"{what}: the most processor time", "at most 5 s", f"{seconds:.1f} s ({name})", seconds <= 5
