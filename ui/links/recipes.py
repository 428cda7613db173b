"""Points that a few parameters stand for: built-in data, a sample, or rows that were left out."""

import re

from core import InputError
from core.samples import Sample
from ui.links import version
from ui.links.spelling import Query, read_choice, read_settings, spell_settings
from ui.scene.data_sets import DATA_SETS, built_in
from ui.scene.points import Points, awaiting, sampled

RECIPE_NAMES = {"data", "rows", *(f"sample.{name}" for name in Sample.settings())}


def spell_recipe(points: Points) -> dict[str, str] | None:
    """None if only the rows themselves will do."""
    if points.awaited:
        return {"rows": points.awaited}
    if isinstance(points.recipe, Sample):
        return {"data": "sample"} | spell_settings(points.recipe, "sample.", version.SAMPLE)
    if points.recipe is None:
        return None
    return {} if points.recipe == version.DATA else {"data": points.recipe}


def read_recipe(query: Query) -> Points:
    if "rows" in query:
        if not re.fullmatch("[0-9a-f]{16}", query["rows"]):
            raise InputError("rows must be 16 hexadecimal digits.")
        return awaiting(query["rows"])
    name = query.get("data", version.DATA)
    read_choice("data", name, dict.fromkeys([*DATA_SETS, "sample"]))
    if name == "sample":
        return sampled(Sample(**read_settings(Sample, query, "sample.", version.SAMPLE)))
    return built_in(name)
