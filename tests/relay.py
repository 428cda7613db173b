"""A relay on loopback that can delay, slow down or cut what passes through it."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests.harness import free_port


class Relay:
    def __init__(self, port, round_trip, bits_a_second):
        self.target, self.delay, self.rate = port, round_trip / 2, bits_a_second / 8
        self.port, self.up, self.writers = free_port(), True, set()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.loop = asyncio.new_event_loop()
        self.line_free = 0.0

    def cut(self):
        self.up = False
        for writer in list(self.writers):
            self.loop.call_soon_threadsafe(writer.transport.abort)

    def mend(self):
        self.up = True

    async def serve(self, reader, writer):
        ends = {writer}
        with suppress(OSError):
            if self.up:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
                ends.add(far_writer)
                self.writers |= ends
                await asyncio.gather(self.pipe(reader, far_writer), self.pipe(far_reader, writer))
        self.writers -= ends
        for end in ends:
            end.close()

    async def pipe(self, reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while True:
                due, data = await queue.get()
                await asyncio.sleep(due - time.monotonic())
                if not data or writer.is_closing():
                    return writer.close()
                writer.write(data)

        delivering = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(16_384):
                # All connections share one line.
                self.line_free = max(self.line_free, time.monotonic()) + len(data) / self.rate
                queue.put_nowait((self.line_free + self.delay, data))
        queue.put_nowait((0, b""))
        await delivering


@contextmanager
def relay(url, round_trip=0.0, bits_a_second=1e12):
    made = Relay(urlsplit(url).port, round_trip, bits_a_second)
    thread = threading.Thread(target=made.loop.run_forever, daemon=True)
    thread.start()
    listening = asyncio.start_server(made.serve, "127.0.0.1", made.port)
    server = asyncio.run_coroutine_threadsafe(listening, made.loop).result()

    async def finish():
        server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        if others:
            await asyncio.wait(others, timeout=2)

    try:
        yield made
    finally:
        made.cut()
        asyncio.run_coroutine_threadsafe(finish(), made.loop).result()
        made.loop.call_soon_threadsafe(made.loop.stop)
        thread.join()
