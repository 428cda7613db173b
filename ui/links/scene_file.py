"""A Scene as a file: a title line, a line of JSON with a link's parameters, then the packed points."""

import json

from core import InputError
from ui.links.choices import read_choices, spell_choices
from ui.links.migrations import migrated
from ui.links.packing import pack_sheet, unpack_sheet
from ui.links.picks import only_what_is_used, read_points, spell_pick
from ui.links.version import VERSION
from ui.scene.scene import Scene

SCENE_SUFFIX = ".fitscape"
MAX_BYTES = 100_000_000
"""What the uploader is sure to take."""
_TITLE = b"Fitscape scene\n"
_MAX_CHOICES = 2**16


def scene_to_file(scene: Scene) -> bytes:
    if scene.points.awaited:
        raise InputError("There is nothing to save until the points are here.")
    try:
        scene = only_what_is_used(scene)
        choices = json.dumps(spell_pick(scene.points) | spell_choices(scene) | {"v": VERSION}).encode()
        data = b"".join([_TITLE, choices, b"\n", pack_sheet(scene.points.sheet)])
        check_size(data)
    except InputError as error:
        raise InputError(f"This scene is too large to save. {error} Use fewer rows or inputs.") from None
    return data


def scene_from_file(data: bytes) -> Scene:
    try:
        check_size(data)
        if not data.startswith(_TITLE):
            raise InputError("It is not a Fitscape scene.")
        end = data.find(b"\n", len(_TITLE), _MAX_CHOICES)
        choices = migrated(_read_json(data[len(_TITLE) : max(end, 0)]))
        return read_choices(choices, read_points(choices, unpack_sheet(data[end + 1 :])))
    except InputError as error:
        raise InputError(f"This scene file cannot be opened. {error}") from None


def check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise InputError(f"It takes {len(data) / 1e6:,.1f} MB, and the limit is {MAX_BYTES / 1e6:g} MB.")


def _read_json(line: bytes) -> dict[str, str]:
    try:
        choices = json.loads(line)
    except (ValueError, RecursionError):
        choices = None
    if not isinstance(choices, dict) or not all(isinstance(text, str) for text in choices.values()):
        raise InputError("Its settings are damaged or cut off.")
    return choices
