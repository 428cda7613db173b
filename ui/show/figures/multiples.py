"""A race as small multiples: the same surface for each runner, with that runner's path alone."""

from dataclasses import replace

from ui.experiment.experiment import Experiment
from ui.show.figures.chart import Chart
from ui.show.figures.moving import Arrow, Tangent, Trail
from ui.show.sentences import runner_names


def can_stand_apart(experiment: Experiment) -> bool:
    """A 3D view and a basin map are each one picture."""
    scene = experiment.scene
    return len(scene.runners) > 1 and scene.steps > 0 and not (scene.view.relief or scene.view.basins)


def small_multiples(experiment: Experiment, surface: Chart) -> list[Chart]:
    charts = []
    for runner, title in enumerate(runner_names(experiment.runs)):
        in_focus = runner == experiment.scene.view.focus
        layers = [
            replace(layer, style=0, away=None) if isinstance(layer, Trail) else layer
            for layer in surface.layers
            if getattr(layer, "runner", runner) == runner
            and (in_focus or not isinstance(layer, Arrow | Tangent))
        ]
        name = f"{surface.id}{runner + 1}" if runner else surface.id
        charts.append(replace(surface, id=name, title=f"{runner + 1}. {title}", layers=layers))
    return [replace(chart, small=True, caption="") for chart in charts]


def key_to(surface: Chart) -> str:
    """What the multiples have no room to say."""
    across, up = (surface.layout[name]["title"]["text"] for name in ("xaxis", "yaxis"))
    key = f"Each runner has the same {surface.title.lower()}, with {across} across and {up} up."
    return f"{key} {surface.caption}".strip()
