"""`reply` and the exports run where only numpy is installed, as in a browser."""

import subprocess
import sys

from tests.harness import ROOT

PROGRAM = """
import sys

sys.modules.update(dict.fromkeys(["streamlit", "pandas", "pyarrow", "scipy", "bs4"]))
from tests.exports.scenes import measured
from tests.stage import Page
from ui.experiment.experiment import Experiment
from ui.exports.catalogue import EXPORTS, export
from ui.scene.scene import Scene

page = Page("lesson=zigzag")
show = page.send({"type": "paste", "text": "hours,mark\\n1,3\\n2,5\\n3,8"})
assert show["points"] == 3, show["notice"]
page.set("view.editing", True)
page.send({"type": "cells", "row": 2, "column": 1, "text": "7,0"}, {"type": "drawer", "open": True})
page.reload()
print(page.session.experiment().problem.solve().coefficients.round(9))
print(page.upload("t.csv", b"Title\\nday;y\\n1.2.2024;52%\\n13.2.2024;7%")["points"])
page.send({"type": "download", "kind": "predictions"})
print(len(*page.saved.values()) > 50)

for key, each in EXPORTS.items():
    if each.parts and key != "unknowns":
        scene = Scene(measured(group=3)).viewed(mode=each.views[0], regions=True)
        assert b"".join(export(Experiment(scene), key)[1])
"""


def test_numpy_is_enough():
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", PROGRAM], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    fit, points, exported = done.stdout.splitlines()
    assert fit == "[1. 2.]" and points == "2" and exported == "True"
