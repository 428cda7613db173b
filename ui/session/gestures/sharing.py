"""The Share and Export dialogs, and files to take away."""

from ui.experiment.experiment import Experiment
from ui.exports.catalogue import export
from ui.scene.scene import Scene
from ui.session.dialogs import ShareRequest
from ui.session.gesture import Gesture
from ui.session.session import Session


def _paused(scene: Scene, step: int | None) -> Scene:
    return scene.viewed(pause=step if Experiment(scene).mode == "descent" else None)


class Share(Gesture):
    key = "share"
    base: str
    pause: int | None = None
    rows: bool = False

    def apply(self, session: Session) -> None:
        pause = _paused(session.scene, self.pause).view.pause
        session.opened["share"] = ShareRequest(self.base, pause, self.rows)


class Unshare(Gesture):
    key, quiet = "unshare", True

    def apply(self, session: Session) -> None:
        session.opened.pop("share", None)


class Exports(Gesture):
    key = "exports"
    open: bool

    def apply(self, session: Session) -> None:
        session.opened["export"] = self.open


class Download(Gesture):
    key = "download"
    kind: str
    pause: int | None = None
    """The step at which a scene file or an offline page opens."""

    def apply(self, session: Session) -> None:
        # Later pieces are made during later replies, whose progress is not this one's.
        session.outbox.add(*export(Experiment(_paused(session.scene, self.pause), session.memo), self.kind))
