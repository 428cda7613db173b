"""The joint confidence regions of two coefficients, beside the ellipses that their standard errors assume."""

from typing import Literal

import numpy as np

from core import Fit, InputError
from core.budget import Budget
from core.inference.regions import Region, confidence_regions, most_correlated
from ui.experiment.curves import solved_groups
from ui.experiment.experiment import Experiment
from ui.show.controls import choice
from ui.show.figures.chart import Chart, Spec, axis, flat, padded
from ui.show.figures.layers import Layer, Line
from ui.show.figures.traces import line, marker, scatter
from ui.show.fit_names import short_terms

_DASHES: tuple[Literal["solid", "longdash"], ...] = "solid", "longdash"
_MOST_GROUPS = 7
_MOST_SHOWN = 3
"""A region is drawn out to this many times the reach of its ellipse."""


def _free(fit: Fit) -> list[str]:
    return [name for name, error in zip(fit.labels, fit.standard_errors, strict=True) if error > 0]


def _fits(experiment: Experiment) -> list[tuple[str, Experiment]]:
    solved = solved_groups(experiment)[0]
    return [
        (name, own) for name, own in solved if not own.fit.why_not("t_values") and len(_free(own.fit)) > 1
    ]


def has_regions(experiment: Experiment) -> bool:
    return bool(_fits(experiment))


def suits_the_surface(experiment: Experiment) -> bool:
    problem = experiment.problem
    if problem.model is None or problem.size != 2 or problem.minimum is None or experiment.scene.goal:
        return False
    return experiment.grouping != "separate" and has_regions(experiment)


def _pair(experiment: Experiment, fit: Fit) -> tuple[int, int]:
    view, count = experiment.scene.view, len(_free(fit))
    usual = experiment.memo.latest("pair", object(), lambda: most_correlated(fit), experiment.dragging)
    across = next(at for at in (view.region_across, *usual, 0) if at is not None and at < count)
    others = (view.region_up, *usual[::-1], 0, 1)
    return across, next(at for at in others if at is not None and at < count and at != across)


def _regions(experiment: Experiment, pair: list[str], share: float) -> list[Region]:
    budget = Budget.of("drag" if experiment.dragging else "intervals").share(share)

    def traced() -> list[Region]:
        return confidence_regions(experiment.fit, pair[0], pair[1], budget=budget)

    return experiment.memo.drafted("regions", (experiment.fit, pair), traced, experiment.dragging)


def _traces(regions: list[Region], colour: str, centre: list[float]) -> list[Spec]:
    traces = []
    for region, shade in zip(regions[::-1], (0.16, 0.34), strict=True):
        outline, ellipse = (np.vstack([ring, ring[:1]]).T for ring in (region.outline, region.ellipse))
        filled = {"fill": "toself", "fillcolor": f"${colour}/{shade}", "legendgroup": f"{region.level:.0%}"}
        traces.append(line(outline[0], outline[1], f"${colour}", "solid", 1) | filled)
        traces.append(line(ellipse[0], ellipse[1], "$ink", "dot", 1.3) | {"legendgroup": "ellipse"})
    best = scatter(
        "markers",
        centre[:1],
        centre[1:],
        marker=marker(f"${colour}" if "group" in colour else "$ink", "star", 12),
    )
    return [*traces, best | {"legendgroup": colour, "hoverinfo": "x+y"}]


def _caption(fit: Fit, regions: list[Region]) -> str:
    others = ", with the others refitted" if len(_free(fit)) > 2 else ""
    about = "about " if fit.is_approximate() else ""
    said = f"In {about}95 repeats of 100, the outer region would hold the true pair. "
    if fit.linear and fit.loss.noise.is_robust:
        return f"{said}Under this loss it is the ellipse of the standard errors."
    said += f"Its edge is a contour of the loss{others}"
    if all(region.outline is region.ellipse for region in regions):
        return f"{said}. Here that is exactly the ellipse that standard errors assume."
    unclosed = "" if all(region.is_closed for region in regions) else " No end to it was found."
    return f"{said}; the dotted ellipses are what standard errors assume.{unclosed}"


def on_the_surface(experiment: Experiment) -> tuple[list[Layer], list[tuple[str, str]]]:
    """The outlines in the weights of descent, where there are just two, and their legend."""
    problem = experiment.problem
    regions = _regions(experiment, _free(experiment.fit), 1)
    rings = (problem.weights(np.vstack([region.outline, region.outline[:1]])).T for region in regions)
    lines: list[Layer] = [Line(x, y, "ink", dash, 1.6) for (x, y), dash in zip(rings, _DASHES, strict=True)]
    names = (f"{region.level:.0%}" for region in regions)
    return lines, [(f"line ink {dash}", name) for dash, name in zip(_DASHES, names, strict=True)]


def shown_regions(experiment: Experiment) -> tuple[list[str], list[tuple[str, Fit, list[Region]]]]:
    """The labels of the chosen pair, and each group that is fitted separately with its fit and regions."""
    if not (every := _fits(experiment)):
        raise InputError("There are no confidence regions without two standard errors.")
    first = every[0][1].fit
    pair = [_free(first)[at] for at in _pair(experiment, first)]
    fits = [(name, own) for name, own in every if {*pair} <= {*_free(own.fit)}][:_MOST_GROUPS]
    return pair, [(name, own.fit, _regions(own, pair, 1 / len(fits))) for name, own in fits]


def regions_chart(experiment: Experiment) -> Chart:
    scene, (pair, fits) = experiment.scene, shown_regions(experiment)
    first = fits[0][1]
    free, short = _free(first), short_terms(first.model, scene.points.names)
    places, names = [*map(free.index, pair)], dict(enumerate(short.get(name, name) for name in free))
    if first.linear and len(free) == 2:
        names = dict(enumerate(first.model.weight_names))
    traces, seen, found, legend = [], [], [], [("68%", "68%"), ("95%", "95%"), ("ellipse", "ellipses")]
    for name, fit, regions in fits:
        centre = fit.coefficients[[fit.labels.index(each) for each in pair]]
        colour = f"group{scene.points.group_names.index(name) % 7}" if name else "accent"
        traces += _traces(regions, colour, centre.tolist())
        legend += [(colour, name)] if name else []
        _, outline, ellipse, _ = regions[-1]
        reach = _MOST_SHOWN * np.abs(ellipse - centre).max(axis=0)
        seen += [ellipse, np.clip(outline, centre - reach, centre + reach)]
        found += regions
    ends = experiment.memo.latest(
        ("regions' window", *pair),
        object(),
        lambda: [padded(v, 0.15) for v in np.vstack(seen).T],
        experiment.dragging,
    )
    more = f" The first {len(fits)} groups are drawn." if len(_fits(experiment)) > len(fits) else ""
    choices = [
        choice("view.region_across", "Across", places[0], names, inline=True),
        choice(
            "view.region_up",
            "Up",
            places[1],
            {at: n for at, n in names.items() if at != places[0]},
            inline=True,
        ),
    ]
    return Chart(
        "regions",
        "Confidence regions",
        traces,
        flat(axis(names[places[0]], ends[0]), axis(names[places[1]], ends[1])),
        legend=legend,
        caption=_caption(first, found) + more,
        controls=choices if len(free) > 2 else [],
        open=True,
    )
