"""The page, and `plot`, which gives its charts to a notebook."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


def __getattr__(name: str) -> Any:
    """`plot` is imported when it is first asked for, since it brings plotly and every chart."""
    if name != "plot":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    notebook = import_module("ui.notebook") if __name__ == "ui" else _installed_notebook()
    return globals().setdefault("plot", notebook.plot)


def _installed_notebook() -> ModuleType:
    """The page's modules import `core` and `ui` by those names, which in an installed Fitscape stand for
    `fitscape.core` and `fitscape.ui`. They are lent for the import, so a program keeps any of its own."""

    def under(prefix: str) -> list[str]:
        return [name for name in sys.modules if f"{name}.".startswith((f"{prefix}core.", f"{prefix}ui."))]

    prefix = __name__.removesuffix("ui")
    import_module(f"{prefix}core")
    others = {name: sys.modules.pop(name) for name in under("")}
    sys.modules.update({name.removeprefix(prefix): sys.modules[name] for name in under(prefix)})
    try:
        return import_module("ui.notebook")
    finally:
        sys.modules.update({prefix + name: sys.modules.pop(name) for name in under("")} | others)
