"""One declaration per adjustable value: its name, type, range and default."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from .errors import InputError
from .numerics.arrays import LARGEST


@dataclass(frozen=True)
class Setting:
    """`low` and `high` bound a number, or the length of a text or a tuple of numbers."""

    default: Any
    label: str
    help: str
    kind: type
    low: float = 0
    high: float = LARGEST
    choices: Mapping[str, str] | None = None
    """Each allowed text, with the words to show for it."""

    def check(self, value: Any) -> Any:
        """`value` as this setting's type. None is allowed where it is the default."""
        if value is self.default and (value is None or type(value) is self.kind):
            return value
        if self.kind is bool:
            self._require(isinstance(value, bool | np.bool_), "on or off")
            return bool(value)
        if self.choices is not None:
            self._require(
                isinstance(value, str) and value in self.choices, f"one of {', '.join(self.choices)}"
            )
            return value
        if self.kind is str:
            fits = isinstance(value, str) and len(value) <= self.high
            self._require(fits, f"text of at most {self.high:g} characters")
            return value
        if self.kind is tuple:
            return self._check_numbers(value)
        whole = self.kind is int
        fits = _is_number(value) and self.low <= value <= self.high and (not whole or value == int(value))
        low, high = (f"{bound:,.0f}" if whole else f"{bound:g}" for bound in (self.low, self.high))
        self._require(fits, f"a {'whole ' if whole else ''}number from {low} to {high}")
        return self.kind(value)

    def _check_numbers(self, value: Any) -> tuple[float, ...]:
        fits = isinstance(value, tuple | list | np.ndarray) and self.low <= len(value) <= self.high
        count = f"{self.high:g}" if self.low == self.high else f"{self.low:g} to {self.high:g}"
        fits = fits and all(_is_number(item) and abs(item) <= LARGEST for item in value)
        self._require(fits, f"{count} numbers, none larger than {LARGEST:g}")
        return tuple(float(item) for item in value)

    def _require(self, holds: bool, what: str) -> None:
        if not holds:
            raise InputError(f"{self.label} must be {what}.")


def _is_number(value: Any) -> bool:
    return isinstance(value, float | Integral | Real) and not isinstance(value, bool)


def setting(default: Any, label: str, help: str, kind: type | None = None, **bounds: Any) -> Any:
    """A dataclass field that describes itself."""
    return declared(Setting(default, label, help, kind or type(default), **bounds))


def declared(spec: Setting, **changes: Any) -> Any:
    """A dataclass field for a setting that is described elsewhere."""
    spec = replace(spec, **changes)
    return field(default=spec.default, metadata={"setting": spec})


@dataclass(frozen=True)
class Configurable:
    """A frozen value whose declared settings are checked when it is made."""

    def __post_init__(self) -> None:
        values = vars(self)
        for name, spec in self.settings().items():
            if values[name] is not spec.default:
                values[name] = spec.check(values[name])

    @classmethod
    @cache
    def settings(cls) -> Mapping[str, Setting]:
        return {f.name: f.metadata["setting"] for f in fields(cls) if "setting" in f.metadata}
