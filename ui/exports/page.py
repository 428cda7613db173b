"""One HTML file that plays the run with no server and no network: the stage's own modules, inlined."""

import base64
import json

from ui.experiment.experiment import Experiment
from ui.show.playable import playable
from ui.show.web_files import PLOTLY, WEB, style_sheet
from ui.show.wire import encode

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fitscape</title>
<link rel="icon" href="data:,">
<style>:root {{ color-scheme: light dark; }} body {{ margin: 1rem; font: 15px system-ui, sans-serif; }}
{style}</style>
<main></main>
<script src="{plotly}"></script>
<script type="importmap">{modules}</script>
<script type="module">
import {{ Stage }} from "fitscape/stage/stage.js";
const show = Uint8Array.from(atob("{show}"), (letter) => letter.charCodeAt(0));
new Stage(document.querySelector("main"), window.Plotly, null).receive(show);
</script>
</html>
"""


def _script_address(source: str) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"


def offline_page(experiment: Experiment) -> bytes:
    """The show travels as base64, so nothing that a user typed is ever read as markup."""
    show = playable(experiment) | {"take": 0, "cue": "play"}
    # A module at a data address has no folder for "./" to mean.
    modules = {
        f"fitscape/{file.parent.name}/{file.name}": _script_address(
            file.read_text("utf-8")
            .replace('from "./', f'from "fitscape/{file.parent.name}/')
            .replace('from "../', 'from "fitscape/')
        )
        for file in sorted(WEB.glob("*/*.js"))
    }
    return _PAGE.format(
        style=style_sheet(),
        plotly=_script_address(PLOTLY.read_text("utf-8")),
        modules=json.dumps({"imports": modules}),
        show=base64.b64encode(encode(show)).decode(),
    ).encode()
