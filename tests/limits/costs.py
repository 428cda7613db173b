"""What a visit costs in memory and processor time, each in a process of its own, under a cap. Linux only."""

import json
import logging
import os
import resource
import subprocess
import sys
import time
import traceback
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl

from tests.stage import decode
from ui.session.reply import reply, sidebar_of
from ui.session.session import Session

_CAP_BYTES, _CAP_SECONDS = 1_500_000_000, 60


class Cost(NamedTuple):
    megabytes: float
    seconds: float
    said: str = ""
    """A refusal, or why the scene has no picture."""
    error: str = ""
    """A fault of ours."""


@contextmanager
def meter():
    """Gives a function from a visit to its Cost. A visit has a link, and may have a snapshot and gestures."""
    with subprocess.Popen(
        [sys.executable, "-W", "error::RuntimeWarning", "-m", "tests.limits.costs"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    ) as child:

        def cost_of(visit):
            print(json.dumps(visit), file=child.stdin, flush=True)
            return Cost(*json.loads(child.stdout.readline()))

        yield cost_of


def open_visit(visit):
    """As a server and a page do, until the best curves and all files have gone out. Gives what was said."""
    session = Session()
    address = {"type": "address", "query": dict(parse_qsl(visit["link"], keep_blank_values=True))}
    gestures = [each | {"number": at} for at, each in enumerate([address, *visit.get("gestures", [])], 1)]
    message = {"sender": "page", "gestures": gestures}
    if "snapshot" in visit:
        message = {"sender": "page", "snapshot": visit["snapshot"]}
    show = decode(reply(session, message))
    sidebar_of(session)
    if any(block.get("state") == "wanted" for block in show.get("details", {}).get("blocks", [])):
        reply(session, {"sender": "page", "gestures": [{"type": "rank", "number": len(gestures) + 1}]})
    while session.outbox.waiting:
        received = max((piece.serial for piece in session.outbox.unconfirmed), default=0)
        reply(session, {"sender": "page", "received": received})
    return session.notice or show.get("fault", "")


def _bytes(name):
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[name].split()[0]) * 1024


def _measured(visit):
    errors = []

    class Noting(logging.Handler):
        def emit(self, record):
            errors.append(self.format(record))

    logging.getLogger("fitscape").addHandler(Noting())
    resource.setrlimit(resource.RLIMIT_AS, (_bytes("VmSize") + _CAP_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (_CAP_SECONDS,) * 2)
    before, began, said = _bytes("VmRSS"), time.process_time(), ""
    try:
        said = open_visit(visit)
    except Exception:
        errors.append(traceback.format_exc())
    return Cost((_bytes("VmHWM") - before) / 1e6, time.process_time() - began, said, "\n".join(errors))


def _serve():
    open_visit({"link": ""})
    for line in sys.stdin:
        if not (child := os.fork()):
            print(json.dumps(_measured(json.loads(line))), flush=True)
            os._exit(0)
        _, status, used = os.wait4(child, 0)
        if status:
            cost = Cost(
                used.ru_maxrss / 1000, used.ru_utime + used.ru_stime, error="It was stopped at a cap."
            )
            print(json.dumps(cost), flush=True)


if __name__ == "__main__":
    _serve()
