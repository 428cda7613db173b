"""The format's version, and what a link means by leaving a setting out.

Within a version these values never change, so the page's own defaults are free to. A setting that is not
listed, such as one of a new optimizer, is written into every link that uses it. Links of an earlier version
are first rewritten by `migrations`.
"""

from collections.abc import Mapping
from typing import Any

from core import InputError

VERSION = "3"
READABLE = ("1", "2", VERSION)
DATA, BASIS, LOSS, OPTIMIZER = "prices", "linear", "squared", "gd"

Defaults = Mapping[str, Any]

SCENE: Defaults = {
    "kind": "basis",
    "intercept": True,
    "standardize": True,
    "average": True,
    "ridge": 0.0,
    "lasso": 0.0,
    "test": 0.0,
    "model": "a*exp(b*x)",
    "layers": 2,
    "units": 12,
    "activation": "tanh",
    "draw": 0,
    "landscape": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
    "ascend": False,
    "box": None,
    "start": None,
    "steps": 300,
    "seed": 0,
    "stop_early": False,
    "goal": None,
    "may_change": "step",
    "log_y": False,
    "absolute": False,
    "grouping": "pooled",
    "title": "",
    "note": "",
}
VIEW: Defaults = {
    "focus": 0,
    "pause": None,
    "residuals": "none",
    "parts": False,
    "bands": False,
    "versus": False,
    "relief": False,
    "equal": False,
    "plane": "path",
    "across": 0,
    "up": 1,
    "basins": False,
    "arrows": False,
    "penalty_shape": True,
    "formulas": False,
    "apart": False,
    "count": "steps",
    "above": False,
    "panel": "none",
    "code": False,
    "penalty": "none",
    "predict": None,
    "mode": "descent",
    "editing": False,
    "replicates": "each",
    "ranging": False,
    "zoom": None,
    "surface_zoom": None,
    "inverse": None,
    "derived": None,
    "averaged": False,
    "statistics": False,
    "regions": False,
    "region_across": None,
    "region_up": None,
    "suggest": False,
    "all_digits": False,
    "same": "",
    "log_across": None,
    "log_up": None,
    "adding": "first",
    **dict.fromkeys(("x_label", "y_label", "x_from", "x_to", "y_from", "y_to"), ""),
    "height": None,
    "width": 170,
    "titled": True,
    "annotated": True,
}
PARAMETER: Defaults = {"fixed": None, "low": None, "high": None, "start": None, "shared": False}
LOSSES: Mapping[str, Defaults] = {"huber": {"delta": None}}
RUNNER: Defaults = {"batch": None, "schedule": "constant"}
SAMPLE: Defaults = {"shape": "wave", "count": 30, "noise": 0.3, "seed": 0}
BASES: Mapping[str, Defaults] = {
    "polynomial": {"degree": 3},
    "legendre": {"degree": 3},
    "gaussian": {"count": 5, "width": 0.7},
    "sigmoid": {"count": 5, "width": 0.2},
    "fourier": {"harmonics": 2, "period": None},
    "terms": {"formulas": "x, sin(x)"},
}
OPTIMIZERS: Mapping[str, Defaults] = {
    "gd": {"step_size": None},
    "sgd": {"step_size": None},
    "momentum": {"step_size": None, "momentum": 0.9},
    "nesterov": {"step_size": None, "momentum": 0.9},
    "adagrad": {"step_size": None, "epsilon": None},
    "rmsprop": {"step_size": None, "decay": 0.9, "epsilon": None},
    "adam": {"step_size": None, "beta1": 0.9, "beta2": 0.999, "epsilon": None},
    "lm": {"damping": 1.0},
    "nelder-mead": {"size": None},
    "annealing": {"temperature": None, "cooling": 0.9, "jump": None},
}


def check_version(text: str) -> None:
    if text in READABLE:
        return
    if text.isascii() and text.isdigit() and len(text) < 6 and int(text) > int(VERSION):
        raise InputError(
            f"It was made by a newer Fitscape, in format {int(text)}; this one reads up to format {VERSION}."
        )
    raise InputError(f"Its format version should be v={VERSION}.")
