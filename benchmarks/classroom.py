"""A class on one server process. Visitors speak Streamlit's protocol, on loopback, for a set time."""

import asyncio
import json
import random
import re
import struct
import time
from collections.abc import Iterator
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

import core
from benchmarks.results import Result, within
from core.samples import Sample
from tests import harness
from ui import links
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import sampled
from ui.scene.scene import Runner, Scene
from ui.scene.sheet import MAX_POINTS
from ui.scene.view import MAX_STEPS

_VISITORS, _PAUSE, _SECONDS = 100, 5, 120


class _Visitor:
    def __init__(self, socket: ClientConnection, query: str) -> None:
        self.socket, self.query, self.errors = socket, query, 0
        self.ids: dict[str, str] = {}
        self.states: dict[str, WidgetState] = {}
        self.fragment, self.gestures, self.seen = "", 0, 0
        self.steps = FIRST_VISIT.steps
        self.cached: set[str] = set()

    async def rerun(self, fragment: str = "") -> float:
        """Seconds until the picture has come. It then waits for the rest of the page."""
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.fragment_id = self.query, fragment
        message.rerun_script.widget_states.widgets.extend(self.states.values())
        message.rerun_script.cached_message_hashes.extend(self.cached)
        began, reply = time.perf_counter(), None
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 90))
            if self._is_picture(answer) and reply is None:
                reply = time.perf_counter() - began
            if (
                answer.HasField("script_finished")
                and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                self.errors += reply is None
                return reply or time.perf_counter() - began

    def _is_picture(self, answer: ForwardMsg) -> bool:
        element = answer.delta.new_element
        if answer.metadata.cacheable:  # As a browser does, it tells the server which messages it has.
            self.cached.add(answer.hash)
        self.errors += element.HasField("exception")
        if element.HasField("number_input"):
            self.ids[element.number_input.label] = element.number_input.id
        if not element.bidi_component.component_name.endswith("stage"):
            return False
        self.ids["stage"], self.fragment = element.bidi_component.id, answer.delta.fragment_id
        data = element.bidi_component.bytes
        header = data[4 : 4 + struct.unpack_from("<I", data)[0]]
        self.seen = json.loads(header)[2]
        self.errors += bool(re.search(rb'"(fault|notice)":\[?"[^"]', header))
        return True

    async def gesture(self, made: dict[str, Any]) -> float:
        self.gestures += 1
        state = {
            "message": {"sender": "load", "seen": self.seen, "gestures": [made | {"number": self.gestures}]}
        }
        self.states["stage"] = WidgetState(id=self.ids["stage"], json_value=json.dumps(state))
        return await self.rerun(self.fragment)

    async def change_something(self, rng: random.Random) -> float:
        """A point, the step size, the start or, in the sidebar, the steps."""
        match rng.randrange(4):
            case 0:
                return await self.gesture(
                    {"type": "point", "row": rng.randrange(6), "at": [rng.uniform(0, 5), rng.uniform(0, 99)]}
                )
            case 1:
                return await self.gesture(
                    {"type": "set", "values": {"runner.step_size": rng.uniform(0.005, 0.03)}}
                )
            case 2:
                return await self.gesture({"type": "start", "at": [rng.uniform(-9, 50), rng.uniform(0, 30)]})
        self.steps = 200 + (self.steps + rng.randrange(1, 200)) % 200  # Never the same, which is no change.
        self.states["steps"] = WidgetState(id=self.ids["Steps"], double_value=self.steps)
        return await self.rerun()


def _connect(address: str) -> connect:
    return connect(
        address.replace("http", "ws") + "_stcore/stream", max_size=None, proxy=None, ping_interval=None
    )


async def _student(address: str, seed: int, pause: float, seconds: float) -> tuple[list[float], int]:
    rng, replies = random.Random(seed), []
    await asyncio.sleep(rng.uniform(0, pause))
    async with _connect(address) as socket:
        visitor = _Visitor(socket, "")
        await visitor.rerun()
        for _ in range(int(seconds / pause)):
            # A little jitter, so that the same visitors do not meet, or miss, every time.
            await asyncio.sleep(pause * rng.uniform(0.8, 1.2) - min(replies[-1:] or [0]))
            replies.append(await visitor.change_something(rng))
        return replies, visitor.errors


async def _heavy_visitor(address: str) -> None:
    """The most rows, weights, runners and steps allowed, with the sweeps open, refitted over and over."""
    runners = tuple(Runner(core.Adam(size), batch=32) for size in (1e-4, 2e-4, 3e-4, 4e-4, 5e-4, 6e-4))
    scene = Scene(sampled(Sample(count=MAX_POINTS)), core.Gaussian(63), runners, steps=MAX_STEPS).viewed(
        panel="sweep"
    )
    async with _connect(address) as socket:
        visitor = _Visitor(socket, urlencode(links.to_query(scene)))
        await visitor.rerun()
        for change in range(100):
            await visitor.gesture({"type": "set", "values": {"basis.width": 0.5 + change / 1000}})


async def _lesson(
    address: str, server: psutil.Process, seconds: int, heavy: bool
) -> tuple[list[float], int, list[int]]:
    """Every reply's time, the number of errors, and the server's memory each second."""
    students = asyncio.gather(*(_student(address, seed, _PAUSE, seconds) for seed in range(_VISITORS)))
    burden, memory = asyncio.create_task(_heavy_visitor(address) if heavy else asyncio.sleep(0)), []
    while not students.done():
        await asyncio.sleep(1)
        memory.append(server.memory_info().rss)
    if burden.done():
        burden.result()
    burden.cancel()
    results = students.result()
    return (
        [reply for replies, _ in results for reply in replies],
        sum(errors for _, errors in results),
        memory,
    )


def measure() -> Iterator[Result]:
    with harness.server() as (address, process):
        server = psutil.Process(process.pid)
        lone = median(asyncio.run(_student(address, 0, 1, 40))[0])
        replies, errors, memory = asyncio.run(_lesson(address, server, _SECONDS, heavy=False))
        crowd = f"{_VISITORS} visitors"
        yield f"{crowd}: errors", "0", f"{errors} in {len(replies)} changes", not errors
        yield within(
            f"{crowd}: 95th-percentile reply",
            3,
            "a lone visitor's median",
            quantiles(replies, n=20)[-1],
            lone,
        )
        growth = memory[-1] - memory[len(memory) // 2]
        measured = f"{max(memory) / 1e6:.0f} MB at most, {growth / 1e6:+.0f} MB in the second minute"
        yield (
            f"{crowd}: memory",
            "under 500 MB, growing under 5% in the second minute",
            measured,
            max(memory) < 5e8 and growth < 0.05 * memory[-1],
        )
        replies, errors, memory = asyncio.run(_lesson(address, server, _SECONDS // 2, heavy=True))
        beside = f"{crowd} beside one who runs the heaviest scene"
        yield f"{beside}: errors", "0", f"{errors}, in {max(memory) / 1e6:.0f} MB at most", not errors
        slow = quantiles(replies, n=20)[-1]
        yield within(f"{beside}: 95th-percentile reply", 10, "a lone visitor's median", slow, lone)
