"""Where the browser's files are."""

from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

WEB = Path(__file__).parents[1] / "web"
_FIRST_STYLES, _LAST_STYLES = ("theme", "elements"), ("presenter", "phone")

_plotly = find_spec("plotly")
assert _plotly and _plotly.origin, "Fitscape needs the plotly package."
PLOTLY = Path(_plotly.origin).parent / "package_data" / "plotly.min.js"
PLOTLY_VERSION = version("plotly")


def style_sheet() -> str:
    """Every file in web/styles, each after those whose rules it may override."""
    found = {file.stem: file.read_text("utf-8") for file in sorted((WEB / "styles").glob("*.css"))}
    between = [name for name in found if name not in _FIRST_STYLES + _LAST_STYLES]
    return "\n".join(found[name] for name in (*_FIRST_STYLES, *between, *_LAST_STYLES))
