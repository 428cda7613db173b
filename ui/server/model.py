"""What is fitted: the basis or formula, and the loss."""

import streamlit as st

from core import BASES
from ui.scene import edits
from ui.scene.scene import Scene
from ui.server.state import session as current
from ui.server.widgets import choice, fields, section
from ui.session.session import Session

_KINDS = {key: name for key, name in (Scene.settings()["kind"].choices or {}).items() if key != "basis"}
_CHOICES = {key: basis.name for key, basis in BASES.items()} | _KINDS


def panel(session: Session) -> None:
    scene = session.scene
    section("Model")
    idea = (
        scene.basis.idea if scene.kind == "basis" else "A loss that is no bowl, and may have several minima."
    )
    chosen = scene.basis.key if scene.kind == "basis" else scene.kind
    choice(
        "Basis",
        "basis",
        chosen,
        _CHOICES,
        lambda key: current().edit(edits.with_model(current().scene, key)),
        help=idea,
    )
    if scene.kind == "landscape":
        fields(scene, names=["landscape", "box", "ascend"])
    elif scene.kind == "model":
        fields(scene, names=["model", "box", "average"])
    else:
        fields(scene.basis, "basis.")
        fields(scene, names=["standardize"])
        with st.expander("Intercept, loss and penalties"):
            fields(scene, names=["intercept", "average", "ridge", "lasso", "test"])
