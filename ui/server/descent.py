"""How the minimum is sought: the runners and their settings. The step size is on the stage, to be dragged."""

import streamlit as st

from core import OPTIMIZERS
from core.optimizers import Stepped
from ui.scene import edits
from ui.scene.scene import MAX_RUNNERS
from ui.server.state import session as current
from ui.server.widgets import bound, choice, fields, section
from ui.session.session import Session

_CHOICES = {key: optimizer.name for key, optimizer in OPTIMIZERS.items()}


def panel(session: Session) -> None:
    scene = session.scene
    runner, racing = scene.runner, len(scene.runners)
    section("Descent")
    if racing > 1:
        bound(
            st.segmented_control,
            "Runner to edit",
            f"focus of {racing}",
            scene.view.focus,
            lambda at: current().edit(current().scene.viewed(focus=at)),
            options=range(racing),
            format_func=lambda at: str(at + 1),
            required=True,
            wrap=False,
        )
    choice(
        "Optimizer",
        "optimizer",
        runner.optimizer.key,
        _CHOICES,
        lambda key: current().edit(edits.with_optimizer(current().scene, key)),
        help=runner.optimizer.idea,
    )
    specs = runner.optimizer.settings()
    fields(runner.optimizer, "runner.", [name for name in specs if specs[name].default is not None])
    stepped = (
        ["batch"] * (scene.kind != "landscape") + ["schedule"]
        if isinstance(runner.optimizer, Stepped)
        else []
    )
    up_front = runner.optimizer.usual_batch is not None
    fields(runner, "runner.", stepped * up_front, blank="one row")
    fields(scene, names=["steps"])
    with st.expander("Batches, start and seed" if "batch" in stepped and not up_front else "Start and seed"):
        fields(runner, "runner.", stepped * (not up_front), blank="all rows")
        fields(
            runner.optimizer,
            "runner.",
            [name for name in specs if specs[name].default is None and name != "step_size"],
        )
        fields(scene, names=["start", "seed"])
    if racing < MAX_RUNNERS:
        st.button("Race another optimizer", icon=":material/add:", width="stretch", on_click=_add_runner)


def _add_runner() -> None:
    with current().attempt():
        current().edit(edits.with_another_runner(current().scene))
