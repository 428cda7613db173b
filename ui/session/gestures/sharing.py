"""The Share dialog, and files to take away."""

from dataclasses import dataclass

from ui.experiment.experiment import Experiment
from ui.session.gesture import Gesture
from ui.session.session import Session
from ui.session.sharing import ShareRequest, export


@dataclass(frozen=True)
class Share(Gesture):
    key = "share"
    base: str
    step: int
    paused: bool
    rows: bool

    def apply(self, session: Session) -> None:
        session.opened["share"] = ShareRequest(self.base, self.step, self.paused, self.rows)


@dataclass(frozen=True)
class Unshare(Gesture):
    key = "unshare"

    def apply(self, session: Session) -> None:
        session.opened.pop("share", None)


@dataclass(frozen=True)
class Download(Gesture):
    key = "download"
    kind: str

    def apply(self, session: Session) -> None:
        # Later pieces are made during later replies, whose progress is not this one's.
        session.outbox.add(*export(Experiment(session.scene, session.memo), self.kind))
