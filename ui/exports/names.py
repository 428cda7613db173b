"""File names that come from the data."""

import re
import unicodedata

from ui.scene.scene import Scene

_LONGEST_PART = 32


def file_stem(text: str, longest: int = 2 * _LONGEST_PART) -> str:
    """Letters and digits of any alphabet, with hyphens between the words: safe on every system."""
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in text.lower())
    return "-".join(spaced.split())[:longest].strip("-")


def stem_of(scene: Scene) -> str:
    """The scene's title, or else its file and columns: "auto-mpg-vs-horsepower"."""
    if stem := file_stem(scene.title):
        return stem
    if not scene.uses_points:
        return "landscape"
    sheet = scene.points.sheet
    source = sheet.reading.name.rpartition(".")[0] if sheet.reading else sheet.preset
    *inputs, y = (file_stem(_without_units(name), _LONGEST_PART) for name in scene.points.names)
    x = inputs[0] if len(inputs) == 1 else f"{len(inputs)}-inputs"
    named = file_stem(source, _LONGEST_PART) if isinstance(source, str) else ""
    return "-".join(filter(None, [named, y or "y", "vs", x or "x"]))


def _without_units(name: str) -> str:
    return re.sub(r"(?<=\S)\s*(\(.*\)|\[.*\])$", "", name)
