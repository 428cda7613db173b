"""The site's own files: the page, the app's Python, and the shows that play while that loads."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

from core import InputError
from tools.site.files import ROOT, Files, version_of, zipped
from tools.site.runtime import runtime_files
from ui.lessons import LESSONS
from ui.lessons.lesson_file import lesson_from_file
from ui.links import SCENE_SUFFIX
from ui.session.reply import reply
from ui.session.session import Session
from ui.show.web_files import ICON, WEB, plotly_file, script, style_sheet

_NOT_IN_A_BROWSER = (ROOT / "ui" / "server", ROOT / "ui" / "tables")
_MARK = "offline.js"
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'">
<title>Fitscape</title>
<link rel="icon" href="{app}icon.svg">
<link rel="license" href="{runtime}licences/NOTICE.txt">
<style>
:root {{ color-scheme: light dark; background: light-dark(#fff, #11161d); }}
body {{ margin: 0.6rem 1rem 1.5rem; font: 15px system-ui, sans-serif; }}
</style>
<link rel="stylesheet" href="{app}stage.css">
<main><noscript>Fitscape needs JavaScript.</noscript></main>
<script type="module">
import site from "./{app}stage.js";
site.start(document.querySelector("main"), {build});
</script>
</html>
"""


def build(target: Path, lessons: Path | None = None) -> None:
    if target.exists() and any(target.iterdir()) and not (target / _MARK).exists():
        raise InputError(f"{target} holds other files than a site's, so it was left alone.")
    gallery = _gallery(lessons) if lessons else {}
    app = {
        "stage.js": f"export default {script('hosts/site.js')};".encode(),
        "stage.css": style_sheet().encode(),
        "worker.js": (WEB / "hosts" / "worker.js").read_bytes(),
        "icon.svg": ICON.read_bytes(),
        "python.zip": zipped(_sources() | gallery),
    }
    runtime = runtime_files()
    # Each folder is named for what is in it, so no cache can mix two builds.
    here, there = f"app-{version_of(app)}/", f"runtime-{version_of(runtime)}/"
    queries = [{}, *({"lesson": name} for name in LESSONS)]
    shows = {urlencode(query): f"shows/{query.get('lesson', '_first')}.bin" for query in queries}
    app |= {path: _show(query) for query, path in zip(queries, shows.values(), strict=True)}
    fetched = [runtime[name] for name in runtime if name.endswith((".zip", ".wasm", ".json"))]
    described = {
        "worker": f"{here}worker.js",
        "runtime": there,
        "archives": [f"{there}libraries.zip", f"{here}python.zip"],
        "bytes": sum(map(len, [*fetched, app["python.zip"]])),
        "plotly": there + plotly_file().name,
        "shows": {query: here + path for query, path in shows.items()},
    }
    files = {here + path: data for path, data in app.items()} | {
        there + p: data for p, data in runtime.items()
    }
    kept = json.dumps([path for path in files if "/licences/" not in path])
    files[_MARK] = (
        f"{script('hosts/offline_cache.js')}.serve(self, {json.dumps(here + there)}, {kept});".encode()
    )
    files["index.html"] = _PAGE.format(app=here, runtime=there, build=json.dumps(described)).encode()
    files[".nojekyll"] = b""
    shutil.rmtree(target, ignore_errors=True)
    for path, data in files.items():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_bytes(data)


def _sources() -> Files:
    found = (file for package in ("core", "ui") for file in (ROOT / package).rglob("*") if file.is_file())
    return {
        file.relative_to(ROOT).as_posix(): file.read_bytes()
        for file in found
        if file.suffix not in (".pyc", ".ts") and not any(map(file.is_relative_to, _NOT_IN_A_BROWSER))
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
