"""The one way in."""

from ui.experiment.experiment import Experiment
from ui.session.session import Cue, Session
from ui.show.figures.chart import Spec
from ui.show.lesson import lesson_show
from ui.show.stage import stage_show
from ui.show.tabs import details


def whole_show(session: Session, experiment: Experiment) -> Spec:
    lesson = lesson_show(session.lesson, session.scene)
    # A lesson has its own point to make, until the student changes something.
    show = stage_show(experiment, session.dragging, advised=not lesson or lesson["edited"])
    solved = "fault" not in show
    return show | {
        "take": session.take,
        "cue": _cue(session),
        "details": details(experiment, solved, session.table_page),
        "lesson": lesson,
        "notice": session.notice,
        "canUndo": bool(session.past),
        "canRedo": bool(session.future),
    }


def _cue(session: Session) -> Cue | int:
    """How a new run opens, or the step at which it does."""
    view = session.scene.view
    if view.panel == "hand":  # The weights set by hand are the start.
        return 0
    return session.cue if view.pause is None else view.pause
