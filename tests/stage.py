"""Stands in for the page's end of `reply`, with no browser: web/hosts/connection.js in a few lines."""

import json
import struct
from urllib.parse import parse_qsl, urlencode

import numpy as np

from ui import links
from ui.exports.catalogue import export
from ui.session.reply import reply
from ui.session.session import Session


def decode(data):
    """Reads the wire format, [sizes,[names,body],…], without the code that wrote it."""
    end = 4 + struct.unpack_from("<I", data)[0]
    text, blobs = data[4:end].decode(), {}
    sizes, at = json.JSONDecoder().raw_decode(text, len("["))
    names, at = json.JSONDecoder().raw_decode(text, at + len(",["))
    for name, size in sizes:
        blobs[name], end = data[end : end + size], end + size

    def revived(value):
        if "$" not in value:
            return value
        array = np.frombuffer(blobs[names[value["$"]]], value["dtype"])
        return array.reshape(-1, value["width"]) if value.get("width") else array

    return json.JSONDecoder(object_hook=revived).raw_decode(text, at + len(","))[0]


def setting(values):
    return {"type": "set", "values": values}


def send(session, *gestures):
    """Gestures for a session, as from its host. Gives the show that answers them."""
    last = session.heard.get("test", 0)
    numbered = [gesture | {"number": last + at} for at, gesture in enumerate(gestures, 1)]
    return decode(reply(session, {"sender": "test", "gestures": numbered}))


def session_of(scene):
    session = Session()
    session.open(scene)
    return session


def shown(scene):
    return send(session_of(scene))


def link_to(scene):
    return urlencode(links.to_query(scene, with_rows=True))


def scene_at(query):
    return links.from_query(dict(parse_qsl(query, keep_blank_values=True)))


def page_of(scene):
    return Page(link_to(scene))


def uploaded(table, *gestures, query=""):
    """The page once it has been given a CSV file, and then these gestures."""
    data = table.encode() if isinstance(table, str) else table
    return Page(query, {"type": "file", "name": "table.csv", "data": data}, *gestures)


def exported(experiment, key):
    return b"".join(export(experiment, key)[1]).decode("utf-8-sig")


def script_variables(experiment):
    """Runs the exported script."""
    variables = {}
    with np.errstate(all="ignore"):
        exec(exported(experiment, "script"), variables)
    return variables


def leaves(items):
    """The sidebar's or a dialog's items, out of their sections."""
    return [leaf for item in items for leaf in (leaves(item["items"]) if "items" in item else [item])]


def blocks(show, kind):
    """Those of one type in the open tab, with those that stand side by side."""
    parts = [part for each in show["details"]["blocks"] for part in each.get("blocks", [each])]
    return [part for part in parts if part["type"] == kind]


def chart(show, name):
    return next(each for each in [*show["charts"], *blocks(show, "chart")] if each["id"] == name)


def traces(show, kind):
    """Those of one type in the first chart."""
    return [trace for trace in show["charts"][0]["traces"] if trace["meta"].get("type") == kind]


def number(text):
    """As the page writes it."""
    return float(text.replace(",", "").replace("−", "-"))


def grid(show, title="Values"):
    """A table of results, as {row: {column: cell}}."""
    (block,) = [each for each in blocks(show, "grid") if each["title"] == title]
    rows, columns = ([each["name"] for each in block[side]] for side in ("rows", "columns"))
    return {
        row: dict(zip(columns, cells, strict=True)) for row, cells in zip(rows, block["cells"], strict=True)
    }


class Page:
    """A browser tab, which outlives sessions."""

    def __init__(self, query="", *gestures):
        """Only the scene after the last of the gestures is worked out."""
        self.address, self.snapshot, self.sheets, self.saved = query, None, {}, {}
        self.session, self.loads, self.number, self.received = Session(), 1, 0, 0
        self.send({"type": "address", "query": self._query}, *gestures)

    @property
    def _query(self):
        return dict(parse_qsl(self.address, keep_blank_values=True))

    def reload(self, *gestures):
        self.loads += 1
        self.number = 0
        self._meet(*gestures, address=self._query)

    def reconnect(self, *meanwhile):
        """To a server that has forgotten the page, with the gestures that were made while it was away."""
        self._meet(*meanwhile)

    def _meet(self, *gestures, **more):
        self.session, self.received = Session(), 0
        send(self.session, {"type": "address", "query": self._query})
        kept = {"snapshot": self.snapshot["text"], "sheets": self.sheets, **more} if self.snapshot else {}
        self.send(*gestures, **kept)

    def send(self, *gestures, **envelope):
        numbered = [gesture | {"number": self.number + at} for at, gesture in enumerate(gestures, 1)]
        self.number += len(numbered)
        parts = []
        while True:
            message = {
                "sender": f"page {self.loads}",
                "session": self.session.token,
                "received": self.received,
            }
            self.show = decode(reply(self.session, message | {"gestures": numbered} | envelope))
            for piece in self.show["pieces"]:
                if piece["serial"] > self.received:
                    self.received = piece["serial"]
                    parts = [*([] if piece["first"] else parts), piece["data"].tobytes()]
                    if piece["last"]:
                        (self.sheets if piece["keep"] else self.saved)[piece["name"]] = b"".join(parts)
            if not self.show["morePieces"] or "snapshot" not in self.show:
                break
        if "snapshot" in self.show:
            self.address, self.snapshot = self.show["address"], self.show["snapshot"]
            self.sheets = {
                name: file for name, file in self.sheets.items() if name in self.snapshot["sheets"]
            }
        return self.show

    def set(self, field, value):
        return self.send(setting({field: value}))

    def exported(self, key):
        return exported(self.session.experiment(), key)

    def upload(self, name, data):
        return self.send({"type": "file", "name": name, "data": data})
