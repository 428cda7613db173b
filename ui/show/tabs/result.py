"""The Results tab: values with their intervals, the fit read at an x or a y, and then its statistics."""

from core import Peaks
from ui.experiment.curves import best_curves
from ui.experiment.experiment import Experiment
from ui.scene.curves import peaks_in
from ui.scene.scene import Scene
from ui.show.controls import control, controls, text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.regions import has_regions, regions_chart
from ui.show.fit_names import printed, weight_letters
from ui.show.grids import Written, by_group, column_names, figure_rows, grid, heading, side_by_side, written
from ui.show.results import Result, each_group, results
from ui.show.shared_parameters import sameness_blocks, shareable, switch
from ui.show.tabs.reading import questions
from ui.text.writing import listed


def results_tab(experiment: Experiment) -> list[Spec | Chart]:
    found, scene = results(experiment), experiment.scene
    fits = found.fits
    explained = [*found.letters, fits[0].definitions, *_about_intervals(experiment, fits), *found.notes]
    return [
        *_values(experiment, each_group(experiment, fits)),
        *sameness_blocks(experiment),
        text(" ".join(filter(None, explained)), "muted"),
        *_regions(experiment),
        *questions(experiment),
        disclosure(scene, "view.statistics"),
        *(_statistics(experiment, fits) if scene.view.statistics else []),
    ]


def disclosure(scene: Scene, field: str) -> Spec:
    """Opens the blocks that follow it, which are worked out only then."""
    return control(scene, field) | {"type": "disclosure"}


def _regions(experiment: Experiment) -> list[Spec | Chart]:
    if not has_regions(experiment):
        return []
    shown = [regions_chart(experiment)] if experiment.scene.view.regions else []
    return [disclosure(experiment.scene, "view.regions"), *shown]


def _groups(scene: Scene, fits: list[Result]) -> list[Spec]:
    names = scene.points.group_names
    return [heading(fit.group, mark=f"group{names.index(fit.group)}") for fit in fits if fit.group]


def _table(title: str, fit: Result, rows: list[Written], fields: tuple[str, ...]) -> Spec:
    names = column_names([fit])
    shown = [field for field in fields if field in names]
    cells = [[getattr(each, field) for field in shown] for each in rows]
    return grid(title, [heading(names[field]) for field in shown], [heading(e.name) for e in rows], cells)


def _value_and_interval(each: Written) -> str:
    return f"{each.value}\n{each.interval}"


def _caption(fits: list[Result]) -> str:
    return f"Value and {interval.lower()}" if (interval := column_names(fits).get("interval")) else ""


def _peaks(peaks: Peaks, fit: Result, quantities: list[Written]) -> list[Spec]:
    """A row for each peak, and then a table of what belongs to none."""
    left = {
        each.name: cells for each, cells in zip((*fit.coefficients, *fit.derived), quantities, strict=True)
    }
    names, numbers = ("place", "width", "area", "height"), range(1, peaks.count + 1)
    cells = [
        [_value_and_interval(left.pop(f"{name}{at}", Written("", "–"))).strip() for name in names]
        for at in numbers
    ]
    table = grid(
        "Peaks", [heading(n.title()) for n in names], [heading(f"Peak {at}") for at in numbers], cells
    )
    rest = [_table("Values", fit, [*left.values()], ("value", "interval", "error"))] if left else []
    return [table | {"lead": 3, "caption": _caption([fit])}, *rest]


def _values(experiment: Experiment, fits: list[Result]) -> list[Spec]:
    scene = experiment.scene
    each_fit = [
        [written(e, scene.view.all_digits) for e in (*fit.coefficients, *fit.derived)] for fit in fits
    ]
    if not (groups := _groups(scene, fits)):
        if peaks := peaks_in(scene):
            return _peaks(peaks, fits[0], each_fit[0])
        table = _table("Values", fits[0], each_fit[0], ("value", "interval", "error"))
        return [table | {"lead": 1, "derived": len(fits[0].coefficients)}]
    terms = [each.name for each in fits[0].coefficients]
    letters = weight_letters(len(terms), scene.intercept) if scene.kind == "basis" else []
    headings = {term: heading(letter, term) for term, letter in zip(terms, letters, strict=False)}
    headings |= {name: heading(name, control=switch(experiment, name)) for name in shareable(experiment)}
    table = side_by_side("Values", groups, each_fit, _value_and_interval, headings)
    return [table | {"lead": len(table["columns"]), "caption": _caption(fits)}]


def _about_intervals(experiment: Experiment, fits: list[Result]) -> list[str]:
    lacking = [
        f"Standard errors, intervals and bands do not apply{f' to {fit.group}' if fit.group else ''}: "
        f"{fit.no_errors_because}."
        for fit in fits
        if fit.no_errors_because
    ]
    if len(lacking) == len(fits) and best_curves(experiment)[0].fit.posterior:
        reason = f"Standard errors do not apply: {fits[0].no_errors_because}."
        return [reason, "Bands and readings take ridge as a prior, and are the posterior’s."]
    if len(lacking) == len(fits):
        return lacking[:1]
    explained = []
    every = [each for fit in fits for each in (*fit.coefficients, *fit.derived)]
    if any(each.lacks_an_end for each in every) and not experiment.dragging:
        explained.append("An end shown as … was not found: the value is barely fixed, or there are too many.")
    if any(fit.approximate for fit in fits):
        explained.append("Intervals aim at 95%, but may miss it with this loss, few points or a faint curve.")
    return [*explained, *lacking[:3]]


def _statistics(experiment: Experiment, fits: list[Result]) -> list[Spec]:
    scene = experiment.scene
    groups, rows = _groups(scene, fits), figure_rows(fits, scene.view.all_digits)
    figures = by_group(
        "Quality of the fit",
        groups or [heading("Value")],
        [heading(row[0], row[-1]) for row in rows],
        [row[1:-1] for row in rows],
    )
    equations = [
        f"{fit.group}: {'; '.join(filter(None, [printed(fit.equation, scene.points), fit.legend]))}"
        for fit in fits
        if fit.group and scene.kind == "basis"
    ]
    return [
        controls(control(scene, "view.all_digits", help="")),
        *_tests(scene, each_group(experiment, fits)),
        figures | {"caption": figures["title"]},
        text(" ".join(_reasons(fits)), "muted"),
        *(text(equation) for equation in equations),
    ]


def _tests(scene: Scene, fits: list[Result]) -> list[Spec]:
    names, digits = column_names(fits), scene.view.all_digits
    if "error" not in names:
        return []
    pick = scene.points.pick
    is_even = pick.sigma is None and pick.x_sigma is None and not pick.rule
    noise = "of even spread" if is_even else "that follows the error bars"
    assumed = f"independent noise {noise}" if scene.loss.noise.is_additive else "independent rows"
    explained = f"The standard error is how much a value would vary in a repeat, given {assumed}."
    if t := names.get("t"):
        explained += f" {t} is value ÷ error, and p is how often a true 0 would give one as large."

    def cell(each: Written) -> str:
        return (
            f"{each.error}\n{t} = {each.t}\np {'' if '<' in each.p else '= '}{each.p}"
            if each.t
            else each.error
        )

    tables = []
    if groups := _groups(scene, fits):
        each_fit = [[written(e, digits) for e in (*fit.coefficients, *fit.derived)] for fit in fits]
        tables.append(side_by_side("Tests", groups, each_fit, cell, {}) | {"caption": "Standard error"})
    elif t:
        tested = [written(each, digits) for each in fits[0].coefficients if not each.fixed]
        tables.append(_table("Tests", fits[0], tested, ("t", "p")))
    return [*tables, text(explained, "muted")]


def _reasons(fits: list[Result]) -> list[str]:
    names: dict[str, dict[str, None]] = {}
    for figure in (figure for fit in fits for figure in fit.figures):
        if figure.why_not and not figure.key.endswith("p_value"):
            names.setdefault(figure.why_not, {})[figure.name] = None
    return [f"No {listed(list(each)).replace(' and ', ' or ')}: {reason}." for reason, each in names.items()]
