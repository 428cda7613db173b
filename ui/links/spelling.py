"""Values as short text that needs no escaping in a URL, and back."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from core import InputError
from core.settings import Configurable, Setting
from ui.links.version import Defaults

T = TypeVar("T")
Query = Mapping[str, str]

_AUTOMATIC = "auto"
_SWITCH = {"0": False, "1": True, "false": False, "true": True}


@contextmanager
def refusing(before: str, after: str = "") -> Iterator[None]:
    """Puts the cause of a refusal between two sentences."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{before} {error} {after}".strip()) from None


def spell_bytes(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def read_bytes(text: str) -> bytes:
    """Raises ValueError."""
    return base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)


def spell_number(number: float) -> str:
    """The fewest digits that give back the same double."""
    return repr(float(number)).removesuffix(".0").replace("e+", "e")


def spell_numbers(numbers: Iterable[float]) -> str:
    """A URL would turn each comma into %2C."""
    return "_".join(map(spell_number, numbers))


def read_numbers(name: str, text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.replace(",", "_").split("_"))) if text else ()
    except ValueError:
        raise InputError(f"{name} must hold only numbers, with _ between them.") from None


def read_switch(name: str, text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise InputError(f"{name} must be 0 or 1.")
    return _SWITCH[text.lower()]


def read_choice(name: str, text: str, choices: Mapping[str, T]) -> T:
    if text not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}.")
    return choices[text]


def spell_settings(owner: Configurable, prefix: str, defaults: Defaults) -> dict[str, str]:
    """The settings that differ from `defaults`, or are not among them."""
    values = vars(owner)
    return {prefix + n: _spell(values[n]) for n in owner.settings() if values[n] != defaults.get(n, ...)}


def read_settings(kind: type[Configurable], query: Query, prefix: str, defaults: Defaults) -> dict[str, Any]:
    """Checked arguments for `kind`."""
    return {
        name: _read(prefix + name, query[prefix + name], spec)
        if prefix + name in query
        else defaults.get(name, spec.default)
        for name, spec in kind.settings().items()
    }


def _spell(value: Any) -> str:
    if value is None:
        return _AUTOMATIC
    if isinstance(value, str):
        return value
    return spell_numbers(value) if isinstance(value, tuple) else spell_number(value)


def _read(name: str, text: str, spec: Setting) -> Any:
    if spec.kind is bool:
        return read_switch(name, text)
    value: Any = text
    if spec.default is None and spec.kind is not str and text == _AUTOMATIC:
        value = None
    elif spec.kind is not str:
        numbers = read_numbers(name, text)
        value = numbers[0] if spec.kind is not tuple and len(numbers) == 1 else numbers
    try:
        return spec.check(value)
    except InputError as error:
        raise InputError(f"{str(error).removesuffix('.')} (see {name}=).") from None
