"""Replies that hold only what changed, through the browser's own reader."""

import base64
import json
import random

import numpy as np

from ui.show.web_files import script
from ui.show.wire import Wire

READ = """(replies) => {
  const wire = new (%s.Wire)();
  const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
  return replies.map((reply) => JSON.stringify(wire.decode(Uint8Array.fromBase64(reply)), plain));
}"""


def anything(rng, depth=0):
    match rng.randrange(6 if depth < 4 else 3):
        case 0:
            return rng.choice([None, 2, 2.5, "a", "", [], {}])
        case 1 | 2:
            return np.arange(rng.randrange(3)) * rng.choice([1.5, 2.5])
        case 3:
            return [anything(rng, depth + 1) for _ in range(2)]
    return {key: anything(rng, depth + 1) for key in rng.sample("abc", rng.randrange(2, 4))}


def test_every_show_arrives_whole_whichever_replies_are_lost_or_late(browser):
    rng, wire, show, arrived = random.Random(0), Wire(), {}, []
    for number in range(1, 400):
        show = show | {rng.choice("abcd"): anything(rng)}
        if rng.random() < 0.5:  # Traces are kept one by one.
            traces = [anything(rng) for _ in range(rng.choice([2, 2, 3]))]
            show["charts"] = [{"traces": traces, "layout": show.get("a")}] * rng.choice([1, 1, 2])
        reply = wire.encode(show)
        if rng.random() < 0.8:
            arrived.append((number, reply, show))
            wire.seen = rng.choice(arrived[-4:])[0]
    with browser.new_page() as page:
        read = page.evaluate(
            READ % script("common/wire.js"), [base64.b64encode(r).decode() for _, r, _ in arrived]
        )
    assert list(map(json.loads, read)) == [json.loads(json.dumps(s, default=list)) for _, _, s in arrived]


def test_what_the_page_has_is_not_sent_again():
    wire, show = Wire(), {"columns": np.arange(10_000.0), "words": "long " * 1000, "step": 1}
    assert len(wire.encode(show)) > 85_000
    wire.seen = 1
    assert len(wire.encode(show | {"step": 2})) < 50
