"""The most that a link costs, over the seeded search of tests/limits.

`python -m benchmarks.limits FROM TO` prints a line for each seed from FROM up to, but not including, TO.
"""

import argparse
from collections.abc import Iterator

from benchmarks.results import Result
from tests.limits.costs import meter
from tests.limits.extremes import KNOWN, visit

_SEEDS = 1500
_MOST_SECONDS, _MOST_MEGABYTES = 5, 300


def measure() -> Iterator[Result]:
    visits = KNOWN | {f"seed {seed}": visit(seed) for seed in range(_SEEDS)}
    with meter() as cost_of:
        costs = {name: cost_of(each) for name, each in visits.items()}
    what = f"{len(costs):,} extreme links"
    errors = [name for name, cost in costs.items() if cost.error]
    yield f"{what}: errors", "0", ", ".join(errors) or "0", not errors
    for field, title, unit, most in (
        ("megabytes", "memory", "MB", _MOST_MEGABYTES),
        ("seconds", "processor time", "s", _MOST_SECONDS),
    ):
        used = sorted((getattr(cost, field), name) for name, cost in costs.items())
        (worst, name), over = used[-1], sum(amount > most for amount, _ in used)
        measured = f"{worst:.3g} {unit} ({name}); {over} over"
        yield f"{what}: the most {title}", f"at most {most} {unit}", measured, not over


def _print_each() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ends", type=int, nargs=2, metavar="SEED")
    with meter() as cost_of:
        for seed in range(*parser.parse_args().ends):
            megabytes, seconds, said, error = cost_of(visit(seed))
            is_over = seconds > _MOST_SECONDS or megabytes > _MOST_MEGABYTES
            verdict = "ERROR" if error else "OVER" if is_over else "ok"
            words = error.splitlines()[-1] if error else said
            print(f"{seed}\t{verdict}\t{seconds:.2f} s\t{megabytes:.0f} MB\t{words[:110]}", flush=True)


if __name__ == "__main__":
    _print_each()
