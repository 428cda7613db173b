"""How the minimum is sought: the runners and their settings. The step size is on the stage, to be dragged."""

from core import OPTIMIZERS
from core.optimizers import Stepped
from ui.scene.descent_view import MAX_RUNNERS
from ui.scene.scene import Scene
from ui.show.controls import button, choice, control, holder, text
from ui.show.figures.chart import Spec

_COMMON = ("gd", "sgd", "momentum", "adam", "newton")
"""They head the list."""


def descent_controls(scene: Scene) -> list[Spec]:
    optimizer, racing = scene.runner.optimizer, len(scene.runners)
    items = []
    if racing > 1:
        which = f"Runner {scene.view.focus + 1} of {racing}. Press another's name to change that one."
        items.append(text(which, "muted"))
    keys = dict.fromkeys([*_COMMON, *OPTIMIZERS])
    names = {key: OPTIMIZERS[key].name for key in keys}
    items.append(choice("runner", "Optimizer", optimizer.key, names, optimizer.idea))
    folded: list[Spec] = []
    if isinstance(optimizer, Stepped):
        stochastic = optimizer.usual_batch is not None
        batch = control(scene, "runner.batch", blank="one row" if stochastic else "all rows")
        stepping = [*([batch] if scene.uses_points else []), control(scene, "runner.schedule")]
        (items if stochastic else folded).extend(stepping)
    title = "Steps, batches and start" if folded and scene.uses_points else "Steps and start"
    for name, spec in optimizer.settings().items():
        if name != "step_size":
            (folded if spec.default is None else items).append(control(scene, f"runner.{name}"))
    start = control(scene, "draw" if scene.kind == "network" else "start")
    folded = [control(scene, "steps"), *folded, start, control(scene, "seed")]
    items.append(holder("fold", title, folded))
    if racing < MAX_RUNNERS:
        items.append(button("Race another optimizer", {"type": "race"}))
    return items
