"""Rewrites the parameters of a link or file of an earlier version, so that it opens as it did."""

import re

import numpy as np

from ui.links.spelling import Query, read_numbers, spell_numbers
from ui.links.version import VERSION, check_version

_BOX_1 = "-5_5_-5_5"
_PARAMETER_1 = re.compile(r"(?<![a-z])[a-df-wz](?![a-z0-9])")


def migrated(query: Query) -> dict[str, str]:
    check_version(query.get("v", ""))
    rewritten = dict(query)
    for step in (_from_version_1,)[int(query["v"]) - 1 :]:
        rewritten = step(rewritten)
    return rewritten | {"v": VERSION}


def _from_version_1(query: dict[str, str]) -> dict[str, str]:
    # Letter case meant nothing in a formula, and what stood left of = was passed over.
    for name in query.keys() & {"model", "landscape", "basis.formulas"}:
        query[name] = query[name].lower()
    kind = query.get("kind")
    if kind in ("model", "landscape"):
        query.setdefault("box", _BOX_1)
    if kind == "model":
        query.setdefault("model", "a*sin(b*x)")
        # A formula was never standardized or tested, and its start was at a fixed place in the range.
        query |= {"standardize": "0", "test": "0"}
        names = set(_PARAMETER_1.findall(query["model"].rpartition("=")[2]))
        box = read_numbers("box", query["box"])
        if query.get("start", "auto") == "auto" and len(box) == 4 and names:
            query["start"] = spell_numbers((np.reshape(box, (2, 2)) @ [0.4, 0.6])[: len(names)])
    # The tabs about the exact fit have moved to the Fit view.
    panel = query.get("view.panel")
    if panel in ("result", "overfitting"):
        query["view.panel"] = "overfitting" if panel == "overfitting" and kind in (None, "basis") else "none"
        if kind in (None, "basis"):
            query["view.mode"] = "fit"
    return query
