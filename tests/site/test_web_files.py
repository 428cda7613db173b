"""Joined modules do what Node does with the modules themselves, or are refused."""

import json
import shutil
import subprocess

import pytest

from tests.harness import require
from ui.show.web_files import script

AWKWARD = r"""
import { one as first, twice } from "./other.js";
import * as other from "./other.js";

// export const commented = 1;
export const text = `a
// kept
/** kept too */
export const inside = 1, other = 2;
import { nothing } from "./nowhere.js";
${[first].map((n) => `${n}\`}`)} ${{ export: 1 }.export}`;
export const address = "http://127.0.0.1/*"; // A quote: "
export const marks = ["a`b", "a/b"].map((each) => each.replace(/[`"/]|\/\/ /g, "-"));
export const half = twice(other.one) / 4 / /* between */ 1;
export const listed = [1, 2];
const [hidden, too] = [1, 2], more = hidden + too;
export function* counted() {
  yield more;
}
"""


def node(source):
    require(shutil.which("node"), "needs Node: apt-get install nodejs")
    done = subprocess.run(["node", "--input-type=module"], input=source, capture_output=True, text=True)
    assert not done.stderr
    return json.loads(done.stdout)


def test_text_that_looks_like_code_stays_text(tmp_path):
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "other.js").write_text("export const one = 1;\nexport const twice = (n) => 2 * n;")
    (entry := tmp_path / "entry.js").write_text(AWKWARD)
    real, joined = node(f"""
        const described = (module) => [Object.keys(module).sort(), {{ ...module }}];
        console.log(JSON.stringify([await import("{entry.as_uri()}"), {script(entry)}].map(described)));""")
    assert joined == real and "// kept" in joined[1]["text"]


@pytest.mark.parametrize(
    "source",
    [
        "export const a=1, b=2;",
        "export const a = [1, 2],\n  b = 2;",
        "export const a = () => { f(); }, b = 2;",
        "export const { a, b } = {};",
        "export let a = 1;",
        "export default 1;",
        "const a = 1;\nexport { a };",
        'export * from "./entry.js";',
        'import a from "./entry.js";',
        'import "./entry.js";',
        'import { a } from "./entry.js";',
        'import { a } from "a-package";',
        'export const a = () => import("./entry.js");',
        "export const a = import.meta.url;",
        "export const a = `open",
        'if (a) /"/.test(b);',
    ],
)
def test_what_cannot_be_joined_is_refused(tmp_path, source):
    (entry := tmp_path / "entry.js").write_text(source)
    with pytest.raises(ImportError, match=r"entry\.js"):
        script(entry)


@pytest.mark.parametrize("entry", ["hosts/site.js", "hosts/streamlit.js"])
def test_each_host_joins_into_a_script_that_parses(entry):
    assert node(f"console.log(new Function({json.dumps(script(entry))}).length)") == 0
