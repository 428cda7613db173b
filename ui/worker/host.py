"""Carries messages between web/hosts/worker.js and `reply`."""

import json
from collections.abc import Callable
from pathlib import Path

from ui.lessons import LESSONS
from ui.lessons.lesson_file import lesson_from_file
from ui.links import SCENE_SUFFIX
from ui.session.progress import now_and_then
from ui.session.reply import reply
from ui.session.session import Session, Setup


class _Overtaken(BaseException):
    """A newer message is waiting, and it repeats whatever this one has not done."""


def add_to_gallery(folder: Path) -> None:
    for file in sorted(folder.glob(f"*{SCENE_SUFFIX}")):
        LESSONS[file.stem] = lesson_from_file(file.read_bytes())


class Host:
    def __init__(self, embedded: bool, tell: Callable[[str, float], bool]) -> None:
        """`tell` shows progress, and answers whether a newer message should take over."""
        self.session, self._tell = Session(setup=Setup(embedded=embedded)), tell

    def answer(self, message: str) -> bytes | None:
        self.session.report = now_and_then(self._progress)
        try:
            return reply(self.session, json.loads(message))
        except _Overtaken:
            return None

    def _progress(self, work: str, share: float) -> None:
        if self._tell(work, share):
            raise _Overtaken
