"""Rewrites the parameters of a link or file of an earlier version, so that it opens as it did."""

import re
from contextlib import suppress

import numpy as np

from core import InputError
from core.formula.parser import tokens
from ui.links.spelling import Query, read_numbers, spell_numbers
from ui.links.version import VERSION, check_version

_BOX_1 = "-5_5_-5_5"
_PARAMETER_1 = re.compile(r"(?<![a-z])[a-df-wz](?![a-z0-9])")
_LEFT_SIDE_2 = re.compile(r"^\s*\w+\s*\([\w, ]*\)\s*=\s*")


def migrated(query: Query) -> dict[str, str]:
    check_version(query.get("v", ""))
    rewritten = dict(query)
    for step in (_from_version_1, _from_version_2)[int(query["v"]) - 1 :]:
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


def _from_version_2(query: dict[str, str]) -> dict[str, str]:
    # "This step", which is now part of Formulas, paused the run as it opened.
    if query.get("view.panel") == "rule":
        query.setdefault("view.pause", "0")
    # A landscape's range did not move to its minimum.
    if query.get("kind") == "landscape" and "landscape" in query:
        query.setdefault("box", _BOX_1)
    # The best curves had a tab of their own.
    if query.get("view.panel") == "suggest":
        query |= {"view.panel": "none", "view.suggest": "1"}
    # The statistics stood in the Results tab itself.
    if query.get("view.panel") == "result" or "view.all_digits" in query:
        query["view.statistics"] = "1"
    for name, text in list(query.items()):
        field = re.sub(r"^pin\d\.", "", name)
        if field in ("model", "landscape", "basis.formulas"):
            with suppress(InputError):
                # A left side such as ln(y) was passed over, and would now be computed.
                if field == "model" and not re.match(r"\s*\w+\s*(\(\s*x\s*\)\s*)?=", text):
                    text = _LEFT_SIDE_2.sub("", text)
                query[name] = _as_read_in_2(text, field == "model")
        # A fixed value overruled its bounds.
        if field.startswith("parameter.") and field.endswith(".fixed"):
            for side, outside in (("low", np.less), ("high", np.greater)):
                bound = name.removesuffix("fixed") + side
                with suppress(ValueError, KeyError):
                    if outside(float(text), float(query[bound])):
                        del query[bound]
    return query


def _as_read_in_2(text: str, is_model: bool) -> str:
    """Nothing was asked about: LOG was natural, and ab^x, Top beside top, and a lone word were parameters."""
    found = tokens(text)
    names = {token.text for token in found if token.kind == "name"}
    for kind, word, at, _ in reversed(found):
        before, after = text[:at], text[at + len(word) :]
        if word.lower() == "log" and (word != "log" or re.search(r"10\s*(\^|\*\*)", text)):
            text = f"{before}ln{after}"
        elif kind == "name" and is_model:
            has_twin = (len(word) > 1 or word == "X") and sum(n.lower() == word.lower() for n in names) > 1
            # A pair that ends in e or in the input was refused, and so is now asked about.
            is_pair = re.fullmatch(r"([^\W\d_]\d*){2}", word) and word[-1] not in (
                "ex" if "x" in names else "ext"
            )
            is_base = is_pair and re.match(r"\s*(\^|\*\*)\s*[^\d\s]", after)
            is_alone = len(word) > 2 and text.rpartition("=")[2].strip() == word
            if has_twin or is_base or is_alone:
                text = f"{before}[{word}]{after}"
    return text
