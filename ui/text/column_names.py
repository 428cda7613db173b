"""Names for a table's columns."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, count

from ui.text.writing import listed, quoted

NO_NAMES = "No row of column names was found, so the columns are numbered."


def placeholder(position: int) -> str:
    return f"Column {position}"


def unique_names(typed: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names as typed, on one line, with a stand-in for an empty one and a number on a repeat.

    They come with any note on what was changed.
    """
    typed = [unicodedata.normalize("NFC", re.sub(r"\s*\n\s*|\u00a0", " ", name)) for name in typed]
    names: list[str] = []
    taken = set(typed)
    for position, name in enumerate(typed, 1):
        if not name or name in names:
            base = name or placeholder(position)
            choices = chain([base], (f"{base} ({number})" for number in count(2)))
            name = next(choice for choice in choices if choice not in taken)
        taken.add(name)
        names.append(name)
    changed = [quoted(new) for new, old in zip(names, typed, strict=True) if new != old]
    if not any(typed):
        return names, [NO_NAMES]
    return names, [f"Empty or repeated column names became {listed(changed)}."] if changed else []


REPEAT = r"(?i:rep(?:licate|eat)?|trial|well|run)"
_MARK = r"[\s_.:#-]"
_NUMBERING = re.compile(
    rf" \(\d\d?\)$|^{REPEAT}{_MARK}+[A-Za-z]$"
    rf"|(?:(?:^|{_MARK}+)(?:{REPEAT}|[RYry]){_MARK}*|{_MARK}+|(?<!\d))\d\d?(?=\s*(?:[(\[]\D[^()]*[)\]])?$)"
)


_SERIES = r"(?i)drug|compound|group|treatment|condition|strain|series|sensor|channel|subject|patient"


def stem(name: str) -> str:
    """Without what tells replicates apart: "OD_2 (nm)" is "OD (nm)", "A:Y1" is "A", and "rep1" is ""."""
    return _NUMBERING.sub("", name, count=1).strip()


def families(names: Sequence[str]) -> list[str]:
    """Each column's set of replicates. One without replicates, such as "Drug 2", keeps its whole name."""
    stems = list(map(stem, names))
    stems = [
        name if name in stems or re.fullmatch(_SERIES, own) else own
        for own, name in zip(stems, names, strict=True)
    ]
    return [own or "y" if stems.count(own) > 1 else name for own, name in zip(stems, names, strict=True)]
