"""A Scene as a file: a title line, a line of JSON with a link's parameters, then the packed points."""

import json

from core import InputError
from ui.links.choices import read_choices, spell_choices
from ui.links.packing import pack_points, unpack_points
from ui.links.version import VERSION, check_version
from ui.scene.scene import Scene

SCENE_SUFFIX = ".fitscape"
MAX_BYTES = 100_000_000
"""What the uploader is sure to take."""
_TITLE = b"Fitscape scene\n"
_MAX_CHOICES = 2**16


def scene_to_file(scene: Scene) -> bytes:
    try:
        choices = json.dumps(spell_choices(scene) | {"v": VERSION}).encode()
        data = b"".join([_TITLE, choices, b"\n", pack_points(scene.points)])
        _check_size(data)
    except InputError as error:
        raise InputError(f"This scene is too large to save. {error} Use fewer rows or inputs.") from None
    return data


def scene_from_file(data: bytes) -> Scene:
    try:
        _check_size(data)
        if not data.startswith(_TITLE):
            raise InputError("It is not a Fitscape scene.")
        end = data.find(b"\n", len(_TITLE), _MAX_CHOICES)
        choices = _read_json(data[len(_TITLE) : max(end, 0)])
        check_version(choices.get("v", ""))
        return read_choices(choices, unpack_points(data[end + 1 :]))
    except InputError as error:
        raise InputError(f"This scene file cannot be opened. {error}") from None


def _check_size(data: bytes) -> None:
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
