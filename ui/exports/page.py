"""One HTML file that shows a view with no server and no network: the stage's own modules, inlined."""

import base64
import html
import json
import posixpath
import re
from collections.abc import Iterator

from ui.experiment.experiment import Experiment
from ui.exports.markup import one_line
from ui.show import web_files
from ui.show.figures.chart import Chart, Spec
from ui.show.stage import stage_show
from ui.show.tabs import details
from ui.show.wire import encode

_ENTRY = "stage/stage.js"
_IMPORT = re.compile(r'(?<=from ")\.[^"]*(?=")')
_NEED_PYTHON = ("advice", "stepSize", "sliders", "fitSliders", "challenge")
_STILL_BLOCKS = ("chart", "coefficients", "figures", "table", "text")
"""The parts of a tab that only show something."""
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>:root {{ color-scheme: light dark; }} body {{ margin: 1rem; font: 15px system-ui, sans-serif; }}
h1 {{ margin: 0; font-size: 1.3em; }} header p {{ margin: 0.2em 0 0.6em; }}
.fs-tabs {{ pointer-events: none; }}
{style}</style>
<header>{heading}</header>
<main></main>
{plotly}
<script type="importmap">{modules}</script>
<script type="module">
import {{ Stage }} from "fitscape/{entry}";
const show = Uint8Array.from(atob("{show}"), (letter) => letter.charCodeAt(0));
new Stage(document.querySelector("main"), async () => window.Plotly, null).receive(show);
</script>
</html>
"""


def offline_page(experiment: Experiment) -> list[bytes]:
    """The show travels as base64, so nothing in it that a visitor typed is ever read as markup."""
    scene, show = experiment.scene, _still_show(experiment)
    title, note = (html.escape(one_line(words)) for words in (scene.title, scene.note))
    plotly = ""
    if any(trace["type"] != "scatter" for chart in _charts(show) for trace in chart.traces):
        plotly = f'<script src="{_script_address(web_files.PLOTLY.read_text("utf-8"))}"></script>'
    page = _PAGE.format(
        title=title or "Fitscape",
        heading=(f"<h1>{title}</h1>" if title else "") + (f"<p>{note}</p>" if note else ""),
        style=web_files.style_sheet(),
        plotly=plotly,
        modules=json.dumps({"imports": _modules()}),
        entry=_ENTRY,
        show=base64.b64encode(encode(show)).decode(),
    )
    return [page.encode()]


def _still_show(experiment: Experiment) -> Spec:
    """The view with its open tab, less all that would need an answer from Python."""
    show = {
        key: part for key, part in stage_show(experiment, advised=False).items() if key not in _NEED_PYTHON
    }
    pause = experiment.scene.view.pause
    show |= {"take": 0, "cue": "play" if pause is None else pause}
    for scene in (experiment.scene, experiment.scene.viewed(panel="none")):
        tabs = details(Experiment(scene, experiment.memo), True, 0)
        if blocks := list(_still_blocks(tabs["blocks"])):
            own = [tab for tab in tabs["tabs"] if tab[0] == tabs["open"]]
            return show | {"details": tabs | {"tabs": own, "blocks": blocks}}
    return show


def _still_blocks(blocks: list[Spec | Chart]) -> Iterator[Spec | Chart]:
    for block in blocks:
        if isinstance(block, Chart):
            yield block
        elif block["type"] in _STILL_BLOCKS:
            yield block | {"switch": None}


def _charts(show: Spec) -> list[Chart]:
    in_tab = show["details"]["blocks"] if "details" in show else []
    return [each for each in [*show["charts"], *in_tab] if isinstance(each, Chart)]


def _modules() -> dict[str, str]:
    """Those that the stage imports. At a data address a module has no folder, so each gets a whole name."""
    addresses, names = {}, [_ENTRY]
    for name in names:

        def whole_name(found: re.Match[str], folder: str = posixpath.dirname(name)) -> str:
            imported = posixpath.normpath(posixpath.join(folder, found[0]))
            if imported not in names:
                names.append(imported)
            return f"fitscape/{imported}"

        source = _IMPORT.sub(whole_name, (web_files.WEB / name).read_text("utf-8"))
        addresses[f"fitscape/{name}"] = _script_address(source)
    return addresses


def _script_address(source: str) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"
