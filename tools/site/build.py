"""The site's own files: the page, the app's Python, and the shows that play while that loads."""

import json
import re
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from core import InputError
from core.samples import Sample
from tools.site.bundles import bundles
from tools.site.files import ROOT, Files, version_of
from tools.site.runtime import CORE, about_pyodide, font_faces, library_files, runtime_files, stdlib_files
from ui.lessons import LESSONS
from ui.lessons.lesson_file import lesson_from_file
from ui.links import SCENE_SUFFIX, to_query
from ui.links.packing import read_preset, spell_preset
from ui.scene.data_sets import DATA_SETS, built_in
from ui.scene.examples import EXAMPLES
from ui.scene.points import sampled
from ui.session.reply import reply
from ui.session.session import Session
from ui.show.galleries import GALLERIES, your_data
from ui.show.web_files import ICON, script, style_sheet
from ui.worker.host import MOST_FILE_BYTES

_SERVICE_WORKER = "offline.js"
_MOST_PREVIEWED = 600
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'">
<title>Fitscape</title>
<link rel="icon" href="{app}icon.svg">
<link rel="preload" as="font" crossorigin href="{runtime}latin.woff2">
<link rel="license" href="{runtime}licences/NOTICE.txt">
<style>
{faces}
:root {{ color-scheme: light dark; background: light-dark(#fff, #11161d); }}
body {{ margin: 0.6rem 1rem 1.5rem; font: 15px "Source Sans", system-ui, sans-serif; }}
</style>
<link rel="stylesheet" href="{app}stage.css">
<main>
<noscript>Fitscape needs JavaScript.</noscript>
<p role="alert" hidden>Fitscape could not start: its script or its styles did not arrive, or this browser
is too old (it needs one from mid-2024 or later).
<button onclick="location.reload()">Try again</button></p>
</main>
<script src="{app}stage.js"></script>
<script>
var main = document.querySelector("main");
if (window.site && getComputedStyle(main).getPropertyValue("--fs-styled")) site.start(main, {build});
else main.lastElementChild.hidden = false;
</script>
</html>
"""


def build(target: Path, lessons: Path | None = None) -> None:
    is_site = (target / _SERVICE_WORKER).exists() and any(target.glob("runtime-*"))
    if target.exists() and any(target.iterdir()) and not is_site:
        raise InputError(f"{target} holds other files than a site's, so it was left alone.")
    gallery = _gallery(lessons) if lessons else {}
    libraries, licences = library_files()
    python = bundles(stdlib_files(), libraries | _sources() | gallery)
    app = {f"python/{name}.bin": data for name, data in python.items()} | {
        "stage.js": f"var site = {script('hosts/site.js')};".encode(),
        "stage.css": f"{style_sheet()}\nmain {{ --fs-styled: 1; }}".encode(),
        "worker.js": f"{script('hosts/worker.js')};".encode(),
        "icon.svg": ICON.read_bytes(),
        "known.json": json.dumps(_known(), separators=(",", ":")).encode(),
    }
    ways_in = {name: make() for name, make in GALLERIES.items()} | {"data": your_data(MOST_FILE_BYTES)}
    galleries = {name: f"galleries/{name}.json" for name in ways_in}
    app |= {path: json.dumps(ways_in[name]).encode() for name, path in galleries.items()}
    runtime = runtime_files() | licences
    # Each folder is named for what is in it, so no cache can mix two builds.
    here, there = f"app-{version_of(app)}/", f"runtime-{version_of(runtime)}/"
    queries = [{}, *({"lesson": name} for name in LESSONS)]
    shows = {urlencode(query): f"shows/{query.get('lesson', '_first')}.bin" for query in queries}
    app |= {path: _show(query) for query, path in zip(queries, shows.values(), strict=True)}
    files = {here + path: data for path, data in app.items()}
    files |= {there + path: data for path, data in runtime.items()}

    def download(path: str) -> dict[str, Any]:
        return {"url": path, "bytes": len(files[path])}

    later = {name: download(f"{here}python/{name}.bin") for name in python}
    core = {part: download(f"{there}{name}.bin") for part, name in CORE.items()}
    described = {
        "worker": download(f"{here}worker.js"),
        "python": {
            "core": core | {"stdlib": later.pop("stdlib")},
            "bundles": later,
            "lock": {"info": about_pyodide(), "packages": {}},
        },
        "plotly": f"{there}plotly.min.js",
        "shows": {query: here + path for query, path in shows.items()},
        "galleries": {name: here + path for name, path in galleries.items()},
        "known": f"{here}known.json",
    }
    kept = json.dumps([path for path in files if "/licences/" not in path])
    files[_SERVICE_WORKER] = (
        f"{script('hosts/offline_cache.js')}.serve(self, {json.dumps(here + there)}, {kept});".encode()
    )
    files["index.html"] = _PAGE.format(
        app=here, runtime=there, faces=font_faces(there), build=json.dumps(described)
    ).encode()
    files[".nojekyll"] = b""
    shutil.rmtree(target, ignore_errors=True)
    for path, data in files.items():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_bytes(data)


def _known() -> dict[str, Any]:
    """For ui/web/hosts/preview.js: each beat's link, and the points that links name without holding them."""
    lessons = {
        name: [to_query(beat.scene, with_rows=True) | {"title": lesson.title} for beat in lesson.beats]
        for name, lesson in LESSONS.items()
    }
    scenes = [*EXAMPLES.values(), *(beat.scene for lesson in LESSONS.values() for beat in lesson.beats)]
    samples = (sampled(Sample(shape)) for shape in Sample.settings()["shape"].choices or ())
    sheets = {}
    for each in (*map(built_in, DATA_SETS), *samples, *(scene.points for scene in scenes)):
        if (preset := spell_preset(each.sheet)) is not None:
            points = read_preset(preset)
            columns = [column.values[:_MOST_PREVIEWED] for column in points.sheet.columns]
            sheets[urlencode(sorted(preset.items()))] = {
                "names": points.sheet.names,
                "columns": [[float(f"{value:.5g}") for value in values] for values in columns],
                "x": points.pick.x,
                "y": points.pick.y,
            }
    return {"sheets": sheets, "lessons": lessons}


def _sources() -> Files:
    found = (file for package in ("core", "ui") for file in (ROOT / package).rglob("*") if file.is_file())
    return {
        file.relative_to(ROOT).as_posix(): file.read_bytes()
        for file in found
        if file.suffix not in (".pyc", ".ts") and not file.is_relative_to(ROOT / "ui" / "server")
    }


def _gallery(folder: Path) -> Files:
    """The lessons join this process's gallery too, so that they get their shows."""
    files = {}
    for file in sorted(folder.glob(f"*{SCENE_SUFFIX}")):
        name = re.sub(r"[\W_]+", "-", file.stem.lower()).strip("-")
        if not name or name in LESSONS:
            raise InputError(f"{file.name} needs another name: the gallery has a lesson called “{name}”.")
        try:
            LESSONS[name] = lesson_from_file(file.read_bytes())
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
        if LESSONS[name].uploaded:
            print(f"{file.name} holds uploaded rows. Whoever can open the site can read them.")
        files[f"gallery/{name}{SCENE_SUFFIX}"] = file.read_bytes()
    if not files:
        raise InputError(f"There is no {SCENE_SUFFIX} file in {folder}.")
    return files


def _show(query: dict[str, str]) -> bytes:
    gestures = [
        {"type": "address", "query": query, "number": 1},
        {"type": "drawer", "open": True, "number": 2},
    ]
    return reply(Session(), {"sender": "host", "gestures": gestures})
