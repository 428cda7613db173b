"""Carries messages between web/hosts/worker.js and `reply`."""

import json
import pickle
from typing import Any, Protocol

from core import InputError
from ui.lessons import LESSONS
from ui.lessons.lesson_file import lesson_from_file
from ui.links import SCENE_SUFFIX
from ui.session.reply import reply
from ui.session.session import Session, Setup, now_and_then
from ui.worker.bundles import FOLDER, Bundles

MOST_FILE_BYTES = 50_000_000
"""Half of a server's, since a tab on a phone has little memory. The reader's limits scale with it."""


class Worker(Protocol):
    def tell(self, work: str, share: float) -> bool:
        """Shows progress, and answers whether a newer message should take over."""

    def install(self, bundle: str) -> None:
        """Raises if the download fails."""

    def export(self, job: bytes) -> None:
        """Starts workbook.py in another worker. No message comes until `Host.exported` has been called."""


class _Postponed(BaseException):
    """The next message repeats whatever this one has not done."""


class Host:
    def __init__(self, worker: Worker, embedded: bool, site: str) -> None:
        self.session, self._worker = Session(setup=Setup(MOST_FILE_BYTES, embedded, site)), worker
        self._job, self._result, self._failure = b"", b"", ""
        for file in sorted((FOLDER / "gallery").glob(f"*{SCENE_SUFFIX}")):
            LESSONS[file.stem] = lesson_from_file(file.read_bytes())
        Bundles(self._install).after_import["ui.tables.workbooks"] = lambda module: setattr(
            module, "export_apart", self._export_apart
        )

    def answer(self, message: str) -> bytes | None:
        self.session.report = now_and_then(self._progress)
        try:
            answer = reply(self.session, json.loads(message))
        except _Postponed:
            return None
        self._job = self._result = b""
        return answer

    def exported(self, result: Any, failure: str) -> None:
        """`result` is a JavaScript buffer, which is empty if the other Python ran out of memory."""
        self._result, self._failure = result.to_bytes(), failure

    def _progress(self, work: str, share: float) -> None:
        if self._worker.tell(work, share):
            raise _Postponed

    def _install(self, bundle: str) -> None:
        try:
            self._worker.install(bundle)
        except Exception as error:
            raise _not_loaded(getattr(error, "message", "")) from None

    def _export_apart(self, data: bytes, request: dict[str, Any]) -> Any:
        """A worker cannot wait for another, so the gesture is made again when the result is here."""
        if not self._job or pickle.loads(self._job) != (data, request):
            self._job = pickle.dumps((data, request))
            self._worker.export(self._job)
            raise _Postponed
        if self._failure:
            raise _not_loaded(self._failure)
        return pickle.loads(self._result) if self._result else None


def _not_loaded(cause: str) -> InputError:
    return InputError(f"That needs a part of Fitscape that did not load. {cause} Try it again.")
