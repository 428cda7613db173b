"""The visitor's own derived values, as typed: "g = 4*pi^2/slope; 1/g"."""

import math
import re

from core import Fit, InputError
from core.inference.quantities import Quantity, aliases_of
from ui.experiment.budgets import interval_budget
from ui.experiment.experiment import Experiment
from ui.text.writing import listed

_MOST = 8
_NAMED = re.compile(r"\s*([^=<>!`]*?)\s*=(?!=)(.*)", re.DOTALL)


def _formulas(typed: str, fit: Fit) -> dict[str, str]:
    """By name. One that uses a parameter which each group has its own of is worked out for each."""
    parts = [part.strip() for part in typed.split(";") if part.strip()]
    if len(parts) > _MOST:
        raise InputError(f"At most {_MOST} values can be worked out.")
    found: dict[str, str] = {}
    for part in parts:
        named = _NAMED.fullmatch(part)
        name, formula = (named[1], named[2].strip()) if named else ("", part)
        if name in fit or name in found or (fit.linear and name in aliases_of(fit.model)):
            raise InputError(f"The name {name} is taken. Choose another.")
        if not fit.group_labels and (one := re.search(r"\w+\[[^\]]*\]", re.sub("`[^`]*`", "", formula))):
            raise InputError(f"{one[0]} names one group’s value, which needs groups with a shared parameter.")
        name, words = name or formula, re.split(r"(\w+(?:\[[^\]]*\])?)", formula)
        for group in fit.group_labels or [None]:
            own = [f"{word}[{group}]" for word in words]
            text = "".join(
                new if new in fit or new in found else old for old, new in zip(words, own, strict=True)
            )
            found[name if text == formula else f"{name}[{group}]"] = text
    return found


def own_values(experiment: Experiment, whole: Experiment) -> tuple[tuple[Quantity, ...], str]:
    """Of one of the `whole`'s fits. If they cannot be worked out, there are none, and a sentence says why."""
    typed, fit = experiment.scene.view.derived, experiment.fit
    if not typed:
        return (), ""

    def work() -> tuple[tuple[Quantity, ...], str]:
        try:
            found = fit.derive_all(_formulas(typed, fit), budget=interval_budget(whole, 0.5))
        except InputError as error:
            return (), re.sub(r" \(use [^)]*\)", "", str(error))  # The page lists the names by itself.
        # A group that is not determined has its own warning, and keeps its place in the table.
        excused = tuple(f"[{group}]" for group in fit.undetermined)
        lost = [each.name for each in found if not (math.isfinite(each.value) or each.name.endswith(excused))]
        fault = f"There is no value for {listed(lost)} at these coefficients." if lost else ""
        return tuple(each for each in found if each.name not in lost), fault

    return experiment.memo.drafted("own values", (fit, typed), work, experiment.dragging)


def usable_names(fit: Fit) -> list[str]:
    """What a formula may call the coefficients."""
    if not fit.linear:
        return list(dict.fromkeys(label.partition("[")[0] for label in fit.labels))
    names = {label: name for name, label in aliases_of(fit.model).items() if name.isidentifier()}
    return [names[label] for label in fit.labels]
