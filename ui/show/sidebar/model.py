"""What is fitted: the basis, formula or landscape, and the loss."""

from collections.abc import Callable

from core import BASES
from core.losses import LOSSES
from ui.experiment.experiment import Experiment
from ui.scene.scene import Scene
from ui.show.controls import choice, control, holder
from ui.show.figures.chart import Spec
from ui.show.sidebar.formula import formula_controls


def model_controls(experiment: Experiment) -> list[Spec]:
    scene = experiment.scene
    kinds = dict(Scene.settings()["kind"].choices or {})
    if scene.view.mode == "fit" and scene.uses_points:
        del kinds["landscape"]
    return [control(scene, "kind", kinds, kind="segments", bare=True), *_BY_KIND[scene.kind](experiment)]


def _fields(scene: Scene, *names: str) -> list[Spec]:
    return [control(scene, name) for name in names]


def _loss(scene: Scene) -> list[Spec]:
    losses = {key: loss.name for key, loss in LOSSES.items()}
    picker = choice("loss", "Loss", scene.loss.key, losses, scene.loss.idea)
    return [picker, *_fields(scene, *(f"loss.{name}" for name in scene.loss.settings()))]


def _shared(scene: Scene, title: str, penalties: list[Spec]) -> list[Spec]:
    """The loss and the settings behind it. The Fit view leaves out those that change only descent."""
    descending, penalised = scene.view.mode == "descent", bool(penalties and (scene.ridge or scene.lasso))
    front = _fields(scene, "standardize") if descending or penalised else []
    folded = [*penalties, *(_fields(scene, "average") if descending or penalised else [])]
    logarithm = [] if scene.loss.link else _fields(scene, "log_y")
    if descending:
        folded = [*_loss(scene), *folded, *logarithm]
    else:
        front = [*_loss(scene), *logarithm, *front]
    split = [
        control(scene, "test", blank="0"),
        *([control(scene, "seed", label="Seed of the split")] if scene.test else []),
    ]
    return [*front, holder("fold", title, [*folded, *split])]


def _basis(experiment: Experiment) -> list[Spec]:
    scene, basis = experiment.scene, experiment.scene.basis
    picker = choice("basis", "Basis", basis.key, {key: kind.name for key, kind in BASES.items()}, basis.idea)
    own = _fields(scene, *(f"basis.{name}" for name in basis.settings()))
    penalties = [
        control(scene, "intercept"),
        *(control(scene, name, blank="0") for name in ("ridge", "lasso")),
    ]
    title = "Intercept, loss and penalties" if scene.view.mode == "descent" else "Intercept and penalties"
    return [picker, *own, *_shared(scene, title, penalties)]


def _formula(experiment: Experiment) -> list[Spec]:
    scene = experiment.scene
    title = "Loss and test share" if scene.view.mode == "descent" else "Test share"
    return [*formula_controls(scene), *_shared(scene, title, [])]


def _landscape(experiment: Experiment) -> list[Spec]:
    return _fields(experiment.scene, "landscape", "box", "ascend")


_BY_KIND: dict[str, Callable[[Experiment], list[Spec]]] = {
    "basis": _basis,
    "model": _formula,
    "landscape": _landscape,
}
