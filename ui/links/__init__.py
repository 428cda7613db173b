"""A Scene as a link or a file, and back. Whatever comes back is untrusted."""

from ui.links.query import MAX_LINK, from_query, holds_points, to_query
from ui.links.scene_file import SCENE_SUFFIX, scene_from_file, scene_to_file

__all__ = [
    "MAX_LINK",
    "SCENE_SUFFIX",
    "from_query",
    "holds_points",
    "scene_from_file",
    "scene_to_file",
    "to_query",
]
