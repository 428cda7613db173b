"""The figures that tell how good a fit is, such as R² and AIC, each with its meaning."""

import math
from dataclasses import dataclass

from core import Fit
from core.inference.scores import score_for
from ui.experiment.experiment import Experiment
from ui.text.writing import ALL_DIGITS, number, p_value, to_error

_OF_AMOUNTS = {
    "r_squared": ("R²", "The share of {y}’s variation that is explained."),
    "adjusted_r_squared": ("Adjusted R²", "The same, less a charge for each term."),
    "rmse": ("RMSE", "A typical miss, in the units of {y}."),
    "f_value": ("F", "How far the fit beats a flat line."),
    "f_p_value": ("p of F", "How often noise alone would do as well."),
}
_OF_ROBUST_LOSSES = {"mean_absolute_error": ("Mean miss", "The mean size of a miss, in the units of {y}.")}
_OF_ERROR_BARS = {
    "chi_squared": ("χ²", "The squared misses, counted in error bars."),
    "reduced_chi_squared": ("Reduced χ²", "Near 1 if the model and the bars are right."),
}
_OF_KNOWN_NOISE = {"chi_squared_p_value": ("p of χ²", "How often such bars give a χ² as large.")}
_OF_CLASSES = {
    "accuracy": ("Accuracy", "The share of points put in the right class."),
    "log_loss": ("Log loss", "Lower is better. A coin scores 0.693."),
}
_OF_COUNTS = {
    "deviance": ("Deviance", "How far the likelihood falls short of a perfect fit’s."),
    "dispersion": ("Dispersion", "Near 1 if the counts scatter as chance alone would have them."),
}
_OF_ALL = {"aic": ("AIC", "Of two fits to these points, lower is better.")}


def near_one(share: float) -> str:
    """Only a perfect fit should read as 1."""
    return number(share, min(1 - math.floor(math.log10(1 - share)), 10) if 0.999 < share < 1 else 4)


@dataclass(frozen=True)
class Statistic:
    """One number about the whole fit. It is NaN where there is a reason `why_not`."""

    key: str
    name: str
    value: float
    meaning: str
    why_not: str = ""

    def text(self, all_digits: bool = False) -> str:
        if self.why_not:
            return "–"
        if all_digits:
            return number(self.value, ALL_DIGITS)
        if self.key.endswith("p_value"):
            return p_value(self.value)
        if self.key.endswith("r_squared"):
            return near_one(self.value)
        return to_error(self.value, 1) if self.key == "aic" else number(self.value, 4)


def quality_figures(experiment: Experiment, fit: Fit) -> list[Statistic]:
    wanted = dict(_OF_CLASSES if fit.loss.gives_probability else _OF_AMOUNTS)
    if fit.loss.noise.is_additive:
        wanted |= _OF_ROBUST_LOSSES if fit.loss.noise.is_robust else {}
        if fit.data.has_bars:
            wanted |= _OF_ERROR_BARS | (_OF_KNOWN_NOISE if fit.data.absolute else {})
    elif not fit.data.classes:
        wanted = {key: wanted[key] for key in ("r_squared", "rmse", "log_loss") if key in wanted} | _OF_COUNTS
    if not fit.centred and "r_squared" in wanted:
        wanted["r_squared"] = "R² (uncentred)", "The share of {y}’s size, from 0, that is explained."
    fitted = "ln y" if experiment.rows.log_y else "y"
    figures = [
        Statistic(key, name, float(getattr(fit, key)), meaning.format(y=fitted), fit.why_not(key))
        for key, (name, meaning) in (wanted | _OF_ALL).items()
    ]
    if experiment.holdout:
        name, error = f"Test {score_for([fit.loss]).name}", experiment.holdout.error_of(fit)
        figures.append(Statistic("test_error", name, float(error), "On the points that were kept back."))
    return figures
