"""`python -m benchmarks [PART ...]` prints the table in docs/performance.md, or some parts of it."""

import os
import sys
from importlib import import_module

_PARTS = [
    "arrays",
    "formulas",
    "network",
    "groups_and_peaks",
    "features",
    "limits",
    "traffic",
    "page",
    "start",
    "classroom",
]

if unknown := set(sys.argv[1:]) - set(_PARTS):
    sys.exit(f"There is no benchmark called {min(unknown)}. Choose from {', '.join(_PARTS)}.")
print(f"On {os.cpu_count()} cores.\n\n| What | Target | Measured | Met |\n| --- | --- | --- | --- |")
for part in sys.argv[1:] or _PARTS:
    for what, target, measured, met in import_module(f"benchmarks.{part}").measure():
        print(
            f"| {what} | {target} | {measured} | {'' if target == 'none' else 'yes' if met else '**no**'} |",
            flush=True,
        )
