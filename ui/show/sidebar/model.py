"""What is fitted and how: the model with its own settings, the loss, and the runners."""

from collections.abc import Callable

from core import OPTIMIZERS
from core.formula import Formula
from core.losses import LOSSES
from core.models.peaks import MOST_PEAKS, peaks_of
from core.optimizers import Stepped
from ui.scene.curves import known_parameters
from ui.scene.scene import Scene
from ui.scene.view import MAX_RUNNERS
from ui.show.controls import button, choice, control, holder, text
from ui.show.figures.chart import Spec
from ui.show.formula_box import names_read
from ui.show.picker import model_card

_KNOWN = {"fixed": "{} =", "start": "Start {} at", "low": "{} at least", "high": "{} at most"}


def model_controls(scene: Scene) -> list[Spec]:
    return [model_card(scene), *_BY_KIND[scene.kind](scene)]


def _fields(scene: Scene, *names: str) -> list[Spec]:
    return [control(scene, name) for name in names]


def _loss(scene: Scene) -> list[Spec]:
    losses = {key: loss.name for key, loss in LOSSES.items()}
    picker = choice("loss", "Loss", scene.loss.key, losses, scene.loss.idea)
    own = [f"loss.{name}" for name in scene.loss.settings()]
    return [picker, *_fields(scene, *own, *["log_y"] * scene.loss.noise.is_additive)]


def _shared(scene: Scene, title: str, penalties: list[Spec]) -> list[Spec]:
    """The loss and the settings behind it. The Fit view leaves out those that change only descent."""
    descending, penalised = scene.view.mode == "descent", scene.penalties
    folded = [*_loss(scene), *penalties]
    if penalised or descending:
        folded = [*_fields(scene, "standardize"), *folded, *_fields(scene, "average")]
    folded.append(control(scene, "test", blank="0"))
    folded += [control(scene, "seed", label="Seed of the split")] if scene.test and not descending else []
    in_use = not descending and (scene.log_y or not scene.loss.least_squares)
    return [holder("fold", "Standardize, loss and more" if descending else title, folded) | {"open": in_use}]


def _basis(scene: Scene) -> list[Spec]:
    own = _fields(scene, *(f"basis.{name}" for name in scene.basis.settings()))
    penalties = [
        control(scene, "intercept"),
        *(control(scene, name, blank="0") for name in ("ridge", "lasso")),
    ]
    return [*own, *_shared(scene, "Intercept, loss and penalties", penalties)]


def _network(scene: Scene) -> list[Spec]:
    folded = [*_loss(scene), *(control(scene, name, blank="0") for name in ("ridge", "test"))]
    own = [
        holder("row", "", _fields(scene, "layers", "units")),
        control(scene, "activation", kind="segments"),
    ]
    return [*own, holder("fold", "Loss, ridge and test share", folded)]


_BY_KIND: dict[str, Callable[[Scene], list[Spec]]] = {
    "basis": _basis,
    "model": lambda scene: [*_formula(scene), *_shared(scene, "Loss and test share", [])],
    "network": _network,
    "landscape": lambda scene: _fields(scene, "landscape", "box", "ascend"),
}


_COMMON = ("gd", "sgd", "momentum", "adam", "newton")
"""They head the list."""


def descent_controls(scene: Scene) -> list[Spec]:
    """The step size is not among them: it is on the stage, to be dragged."""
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


def _formula(scene: Scene) -> list[Spec]:
    items = [control(scene, "model")]
    if (formula := scene.formula) is None:  # The stage says what is wrong with it.
        return items
    items = _peaks(scene) if peaks_of(formula) else [*items, text(names_read(scene, formula))]
    items.append(_parameters(scene, formula))
    free = set(formula.parameters) - {each.name for each in scene.parameters if each.fixed is not None}
    if scene.view.mode == "descent" and scene.box and len(free) <= 2:
        items.append(control(scene, "box"))
    return items


def _peaks(scene: Scene) -> list[Spec]:
    counts = {count: str(count) for count in range(1, MOST_PEAKS + 1)}
    fields = {"peaks.count": counts, "peaks.shape": None, "peaks.baseline": None}
    return [control(scene, field, choices, inline=True) for field, choices in fields.items()]


def _parameters(scene: Scene, formula: Formula) -> Spec:
    """It stands open while anything in it is set, so that nothing out of sight shapes the fit."""
    rows = []
    for name in formula.parameters:
        boxes = [
            control(scene, f"parameter.{name}.{field}", label=label.format(name), help="", blank=blank)
            for (field, label), blank in zip(_KNOWN.items(), ("free", "anywhere", "−∞", "∞"), strict=True)
        ]
        rows += [holder("row", f"{name} value", boxes[:2]), holder("row", f"{name} bounds", boxes[2:])]
    # A click on the chart gives every peak a start.
    fields = [field for field in _KNOWN if field != "start" or not peaks_of(formula)]
    is_set = any(getattr(each, field) is not None for each in known_parameters(scene) for field in fields)
    return holder("fold", "Fix, bound or start a parameter", rows) | {"open": is_set}
