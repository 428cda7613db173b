"""The docs' Python examples run, and print what they show."""

import doctest
import re
from pathlib import Path

import pytest

import core
from core.formula.tree import TYPED

DOCS = Path(__file__).resolve().parents[1] / "docs"
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = {path.name: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}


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


def test_methods_names_everything_that_can_be_chosen():
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGES["methods.md"]))))
    for kind in (*core.OPTIMIZERS.values(), *core.BASES.values(), *core.LOSSES.values()):
        assert {kind.__name__, *kind.settings()} <= quoted
    assert TYPED.keys() <= set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGES["formulas.md"]))))
    assert all(f"`{outcome}`" in PAGES["methods.md"] for outcome in core.Outcome)
