"""The manual is true: its examples give what they show, and what it names or links to exists."""

import doctest
import re

import numpy as np
import pytest
from scipy.optimize import curve_fit

import core
from core.formula.tree import TYPED
from core.models.named_curves import NAMED_CURVES
from tests.harness import ROOT
from tests.stage import Page, grid

DOCS = ROOT / "docs"
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
TABLE = re.compile(r"^```text\n(.*?)^```", re.DOTALL | re.MULTILINE)
CODE = re.compile(r"^```.*?^```|``.*?``|`[^`\n]*`", re.DOTALL | re.MULTILINE)
PAGES = {path.name: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}
EVERY_PAGE = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


@pytest.fixture
def registries_restored():
    """An example that defines an optimizer, basis or loss must not leave it in the picker."""
    saved = [(registry, dict(registry)) for registry in (core.OPTIMIZERS, core.BASES, core.LOSSES)]
    yield
    for registry, entries in saved:
        registry.clear()
        registry.update(entries)


@pytest.mark.usefixtures("registries_restored")
@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if EXAMPLE.search(text)])
def test_examples_print_what_they_show(name):
    blocks = EXAMPLE.findall(PAGES[name])
    assert all(block.startswith(">>> ") for block in blocks), "Write examples as >>> sessions."
    session = doctest.DocTestParser().get_doctest("\n".join(blocks), {"__name__": "__main__"}, name, name, 0)
    assert doctest.DocTestRunner(verbose=False).run(session).failed == 0


def quoted_words(name):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGES[name]))))


def test_methods_names_everything_that_can_be_chosen():
    for kind in (*core.OPTIMIZERS.values(), *core.BASES.values(), *core.LOSSES.values()):
        assert {kind.__name__, *kind.settings()} <= quoted_words("methods.md")
    assert TYPED.keys() <= quoted_words("formulas.md")
    assert all(f"`{outcome}`" in PAGES["methods.md"] for outcome in core.Outcome)
    for curve in NAMED_CURVES.values():
        assert f"| {curve.name} | `{curve.formula}` |" in PAGES["formulas.md"]


@pytest.mark.parametrize("path", EVERY_PAGE, ids=lambda path: path.name)
def test_links_and_paths_lead_somewhere(path):
    text = path.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", CODE.sub("", text)):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
    for named in re.findall(r"`((?:core|ui|tests|tools|benchmarks|deploy)/[\w./]*)`", text):
        assert (ROOT / named).exists(), named


def test_bold_words_are_the_pages_own():
    """Bold is for the names of controls, so a control that is renamed fails here."""
    files = [path for folder in ("core", "ui") for path in (ROOT / folder).rglob("*.[pj][ys]")]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    prose = CODE.sub("", "\n".join(text for name, text in PAGES.items() if name != "performance.md"))
    bold = {" ".join(each.split()) for each in re.findall(r"\*\*([^*]+)\*\*", prose)}
    assert [each for each in bold if not each[0].isdigit() and f'"{each}' not in source] == []


def pasted(name, header):
    """The page with that table of the manual pasted into it, and the manual's words on one line."""
    (table,) = [each for each in TABLE.findall(PAGES[name]) if each.startswith(header)]
    page = Page()
    page.send({"type": "paste", "text": table})
    return page, " ".join(PAGES[name].split())


def test_the_first_fit_gives_the_km_that_it_quotes():
    page, words = pasted("fitting.md", "conc,rate")
    first = page.send({"type": "rank"})["bestCurves"][0]["cards"][0]
    km = grid(page.send(first["gesture"]))["Km"]
    assert f"Km is {km['Value']}, with a 95% interval of {km['95% interval']}." in words
    x, y = page.session.scene.points.table.T
    assert curve_fit(lambda x, top, km: top * x / (km + x), x, y)[0][1] == pytest.approx(
        float(km["Value"]), abs=5e-4
    )


def test_the_plate_gives_the_ec50s_that_it_quotes():
    page, words = pasted("laboratory.md", "dose,A1")
    page.send({"type": "curve", "name": "dose-response"})
    cells = grid(page.set("parameter.Emax.shared", True))["EC50"]
    assert " and ".join("{} ({})".format(*cells[group].split("\n")) for group in "AB") in words


def test_the_pendulum_gives_the_g_that_it_quotes():
    page, words = pasted("laboratory.md", "length,time")
    length, time = page.session.scene.points.table.T
    page.set("pick.computed", "(time/10)^2")
    g = grid(page.set("view.derived", "g = 4*pi^2/slope"))["g"]
    assert f"{g['Value']} ({g['95% interval']})" in words
    assert g["Value"] == f"{4 * np.pi**2 / np.polyfit(length, (time / 10) ** 2, 1)[0]:.3f}"


def test_the_standards_give_the_unknown_that_they_quote():
    page, words = pasted("laboratory.md", "Sample,Conc")
    sample = grid(page.show, "Unknowns")["Patient 1"]
    assert f"Patient 1 is {sample['Conc']} ({sample['95% interval']})" in words


def test_the_first_screen_takes_the_steps_that_it_quotes():
    page, words = Page(), " ".join(PAGES["descent.md"].split())
    assert f"takes {page.show['runners'][0]['steps']} steps" in words
    assert page.set("runner.step_size", 0.04)["runners"][0]["outcome"] == "diverged"
    assert page.send({"type": "cure"})["advice"]["button"] in words
    assert f"{page.send({'type': 'cure'})['runners'][0]['steps']} steps are enough" in words
