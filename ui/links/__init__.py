"""A Scene as a link or a file, and back. Whatever comes back is untrusted."""

import json
import re
from urllib.parse import urlencode

from core import InputError
from ui.links.choices import OPEN_GROUPS, choice_names, read_choices, spell_scene
from ui.links.migrations import migrated
from ui.links.packing import PRESET_NAMES, pack_sheet, read_preset, spell_preset, unpack_sheet
from ui.links.picks import PICK_NAMES, only_what_is_used, read_pick, read_points
from ui.links.rows import COLUMNS, MAX_CELLS, ROW_NAMES, read_columns, read_packed, spell_rows
from ui.links.spelling import Query, refusing
from ui.links.version import VERSION
from ui.scene.pick import Pick
from ui.scene.points import Awaited, Points, awaiting
from ui.scene.scene import Scene
from ui.scene.table_edits import left_side_of, with_equation

MAX_LINK = 8000
MAX_QUERY = MAX_LINK - 500
"""Leaves room for the host, a base path and the parameters of an embed."""
SCENE_SUFFIX = ".fitscape"
MAX_BYTES = 100_000_000
"""What the uploader is sure to take."""
_TITLE = b"Fitscape scene\n"
_MAX_CHOICES = 2**16


def to_query(scene: Scene, with_rows: bool = False) -> dict[str, str]:
    """Points that are private or too many are left out, and named by their fingerprint."""
    points = scene.points
    if (preset := spell_preset(points.sheet)) is not None:
        return preset | spell_scene(scene)
    wanted = (with_rows or not points.uploaded) and not points.awaited
    if wanted and len(points) * len(points.pick.columns) <= MAX_CELLS:
        used = only_what_is_used(scene)
        query = spell_rows(used.points) | spell_scene(used)
        if len(urlencode(query)) <= MAX_QUERY:
            return query
    return {"rows": points.fingerprint} | spell_scene(scene, Pick())


def holds_points(query: Query) -> bool:
    """Whether a link from `to_query` opens with its points."""
    return "rows" not in query


def from_query(params: Query) -> Scene | None:
    """None if no parameter is ours."""
    names = choice_names() | PRESET_NAMES | ROW_NAMES | PICK_NAMES | {"rows", "v"}
    query = {name: params[name] for name in params if name in names or name.startswith(OPEN_GROUPS)}
    if not query and not _is_stump(params, names):
        return None
    with refusing("This link cannot be opened."):
        if sum(len(name) + len(text) for name, text in query.items()) > MAX_LINK:
            raise InputError(f"It is longer than {MAX_LINK:,} characters. Ask for a scene file instead.")
        if not query.get("v"):
            raise InputError(f"It is cut off: a whole link ends in v={VERSION}. Ask for it again.")
        query = migrated(query)
        scene = read_choices(query, _read_points(query))
        is_equation = scene.kind == "model" and not scene.points.awaited and left_side_of(scene, scene.model)
        return with_equation(scene, scene.model) if is_equation else scene


def _is_stump(params: Query, names: set[str]) -> bool:
    """Whether the link was cut inside its very first name."""
    stump = next(iter(params), "")
    return len(params) == 1 and bool(stump) and not params[stump] and any(n.startswith(stump) for n in names)


def _read_points(query: Query) -> Points:
    has_columns = any(column in query for column in COLUMNS)
    if has_columns + sum(name in query for name in ("points", "data", "rows")) > 1:
        raise InputError("It gives its points twice. Keep one of data, x and y, points, and rows.")
    if "rows" in query:
        if not re.fullmatch("[0-9a-f]{16}", query["rows"]):
            raise InputError("rows must be 16 hexadecimal digits.")
        return awaiting(Awaited(query["rows"], read_pick(query, Pick())))
    if "points" in query:
        return read_points(query, read_packed(query["points"]))
    return read_points(query, read_columns(query) if has_columns else read_preset(query).sheet)


def scene_to_file(scene: Scene) -> bytes:
    """A title line, a line of JSON with a link's parameters, then the packed points."""
    if scene.points.awaited:
        raise InputError("There is nothing to save until the points are here.")
    with refusing("This scene is too large to save.", "Use fewer rows or inputs."):
        scene = only_what_is_used(scene)
        choices = json.dumps(spell_scene(scene)).encode()
        data = b"".join([_TITLE, choices, b"\n", pack_sheet(scene.points.sheet)])
        check_size(data)
    return data


def scene_from_file(data: bytes) -> Scene:
    with refusing("This scene file cannot be opened."):
        check_size(data)
        if not data.startswith(_TITLE):
            raise InputError("It is not a Fitscape scene.")
        end = data.find(b"\n", len(_TITLE), _MAX_CHOICES)
        choices = migrated(_read_json(data[len(_TITLE) : max(end, 0)]))
        return read_choices(choices, read_points(choices, unpack_sheet(data[end + 1 :])))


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
