import ast
import sys
from pathlib import Path

import pytest

import core


@pytest.fixture(scope="module")
def nodes():
    paths = Path(core.__file__).parent.rglob("*.py")
    return [node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def test_core_imports_only_numpy_and_the_standard_library(nodes):
    imported = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module)
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"numpy"}


def test_core_never_runs_text_as_code(nodes):
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert "len" in used
    assert not used & {"eval", "exec", "compile", "__import__"}


def test_every_optimizer_and_basis_is_a_public_name():
    for kind in (*core.OPTIMIZERS.values(), *core.BASES.values()):
        assert kind.__name__ in core.__all__
