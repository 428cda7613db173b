"""One HTML file that shows a view with no server and no network: the stage's own modules, inlined."""

import base64
import html

from ui.experiment.experiment import Experiment
from ui.exports.markup import one_line
from ui.show import web_files
from ui.show.figures.chart import Chart, Spec
from ui.show.lesson import caption_show
from ui.show.stage import stage_show
from ui.show.tabs import details
from ui.show.wire import encode

_NEED_PYTHON = ("advice", "stepSize", "sliders", "fitSliders", "choices", "bestCurves", "challenge")
_STILL_BLOCKS = ("grid", "table", "text", "formulas")
"""The parts of a tab that only show something."""
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>:root {{ color-scheme: light dark; }} body {{ margin: 1rem; font: 15px system-ui, sans-serif; }}
.fs-tabs {{ pointer-events: none; }} main .fs-panel .fs-control {{ display: none; }}
{style}</style>
<main></main>
{scripts}
<script>
const show = Uint8Array.from(atob("{show}"), (letter) => letter.charCodeAt(0));
new Stage(document.querySelector("main"), async () => window.Plotly, null).receive(show);
</script>
</html>
"""


def offline_page(experiment: Experiment) -> list[bytes]:
    """The show travels as base64, so nothing in it that a visitor typed is ever read as markup."""
    show = _still_show(experiment)
    plotly = web_files.plotly_file().read_text("utf-8")  # On the static site, the stage's files come with it.
    sources = [f"const {{ Stage }} = {web_files.script('stage/stage.js')};", plotly]
    page = _PAGE.format(
        title=html.escape(one_line(experiment.scene.title)) or "Fitscape",
        style=web_files.style_sheet(),
        scripts="\n".join(f'<script src="{_script_address(source)}"></script>' for source in sources),
        show=base64.b64encode(encode(show)).decode(),
    )
    return [page.encode()]


def _still_show(experiment: Experiment) -> Spec:
    """The view with its open tab, less all that would need an answer from Python."""
    show = {
        key: part for key, part in stage_show(experiment, advised=False).items() if key not in _NEED_PYTHON
    }
    pause = experiment.scene.view.pause
    show |= {"take": 0, "cue": "play" if pause is None else pause, "caption": caption_show(experiment.scene)}
    for scene in (experiment.scene, experiment.scene.viewed(panel="none")):
        tabs = details(Experiment(scene.viewed(statistics=True), experiment.memo), True, 0)
        if blocks := list(filter(_is_still, tabs["blocks"])):
            own = [tab for tab in tabs["tabs"] if tab[0] == tabs["open"]]
            return show | {"details": tabs | {"tabs": own, "parts": [], "blocks": blocks}}
    return show


def _is_still(block: Spec | Chart) -> bool:
    return isinstance(block, Chart) or block["type"] in _STILL_BLOCKS


def _script_address(source: str) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"
