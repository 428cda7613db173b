"""Sheets that a few parameters stand for: built-in data, or a sample."""

from core.samples import Sample
from ui.links import version
from ui.links.spelling import Query, read_choice, read_settings, spell_settings
from ui.scene.data_sets import DATA_SETS, built_in
from ui.scene.points import Points, sampled
from ui.scene.sheet import Sheet

PRESET_NAMES = {"data", *(f"sample.{name}" for name in Sample.settings())}


def spell_preset(sheet: Sheet) -> dict[str, str] | None:
    """None if only the rows themselves will do."""
    if isinstance(sheet.preset, Sample):
        return {"data": "sample"} | spell_settings(sheet.preset, "sample.", version.SAMPLE)
    if sheet.preset is None:
        return None
    return {} if sheet.preset == version.DATA else {"data": sheet.preset}


def read_preset(query: Query) -> Points:
    name = query.get("data", version.DATA)
    read_choice("data", name, dict.fromkeys([*DATA_SETS, "sample"]))
    if name == "sample":
        return sampled(Sample(**read_settings(Sample, query, "sample.", version.SAMPLE)))
    return built_in(name)
