"""What the server holds for one open page: its session, and the messages on their way to it."""

import threading
from dataclasses import dataclass, field
from typing import Any

from ui.session.reply import reply
from ui.session.session import Session
from ui.show.figures.chart import Spec


@dataclass
class Visitor:
    session: Session
    lock: threading.Lock = field(default_factory=threading.Lock)
    """For the drag line and the script's runs, which overlap if a host forces `runner.fastReruns` on."""
    from_stage: Any = None
    from_sidebar: list[Spec] = field(default_factory=list)
    sent: int = 0
    answer: bytes = b""
    drawn: list[Spec] = field(default_factory=list)
    """The description that the sidebar shows."""
    drawing: bool = False

    def send(self, gesture: Spec) -> None:
        self.sent += 1
        self.from_sidebar.append(gesture | {"number": self.sent})

    def catch_up(self) -> None:
        """Work that Streamlit interrupts is still waiting at the next run."""
        if message := self.from_stage:
            self.answer = reply(self.session, message)
            if self.from_stage is message:
                self.from_stage = None
        if gestures := list(self.from_sidebar):
            self.answer = reply(self.session, {"sender": "host", "gestures": gestures})
            del self.from_sidebar[: len(gestures)]
