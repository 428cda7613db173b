"""The first choice of x and y."""

import re

import numpy as np

from ui.tables.cells import Floats
from ui.tables.table import Table
from ui.text.column_names import placeholder

# These match a name's words, in lower case with single spaces between.
IDENTIFIER = (
    r"(?:.* )?(?:id|uid|zip|zip ?code|postcode)|id .*|unnamed.*"
    r"|(?:row|serial|sl|sr|s) ?(?:no|num|number|names?|id)"
)
COUNTER = r"(?:.* )?(?:|no|nr|n|num|number|index|idx|i|row|rows|obs|observation|record|case|subject|sample)"
TIME = r"(?:.* )?(?:year|yr|date|time|timestamp|month|week|day|hour|jahr|año|ano|année)(?: .*)?|t"
UNCERTAINTY = r"(?:.* )?(?:unc|uncertainty|err|error|sd|se|sem|std|stdev|sigma|σ)(?: .*)?|d[xy]"
INPUT = r"x(?: .*)?|(?:.* )?(?:dose|conc|concentration|dilution|wavelength|distance)(?: .*)?"
RESPONSE = r"y(?: .*)?|(?:.* )?(?:target|response|rate|output|outcome|price|sales|salary)"
SAMPLE_ROWS = 5_000
FEW_VALUES = 10


def _is_named(name: str, pattern: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()
    return re.fullmatch(pattern, " ".join(re.findall(r"[^\W_]+", spaced))) is not None


def _counts_rows(values: Floats) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((values[1:] == values[:-1] + 1).all())


def _is_identifier(name: str, values: Floats, unnamed: bool) -> bool:
    if (values != np.floor(values)).any():
        return False
    if _is_named(name, IDENTIFIER):
        return True
    # Filtering leaves holes in a row number, but it still rises from near the start.
    rises = bool((values[1:] > values[:-1]).all()) and values[0] >= 0
    if unnamed or _is_named(name, r"|no|nr|index|idx|row|obs"):
        return rises and values[0] < 1_000
    return _is_named(name, COUNTER) and not _is_named(name, "n") and _counts_rows(values)


def suggest_columns(table: Table) -> tuple[str | None, str]:
    """Names for x and y: a time and the first measure after it, or else the first and last measures.

    A lone column of numbers predicts a text of two values, or else has no x but the row number.
    """
    stand_ins = {placeholder(position) for position in range(1, table.frame.shape[1] + 1)}
    has_header = not stand_ins.issuperset(table.frame.columns)
    usable: dict[str, Floats] = {}
    constants, identifiers = [], []
    for name in table.numeric:
        values = table.column(name).values
        values = values[np.isfinite(values)]
        if values.min() == values.max():
            constants.append(name)
        elif _is_identifier(name, values, has_header and name in stand_ins):
            identifiers.append(name)
        else:
            usable[name] = values
    if len(usable) >= 2:
        return _choose(table, usable)
    if len(table.numeric) < 2:
        classes = [name for name, labels in table.groups.items() if len(labels) == 2 < len(table.frame) - 1]
        return (table.numeric[0], classes[-1]) if classes else (None, table.numeric[0])
    # With nothing better, a constant or a row number has to serve; the page says what a constant means.
    x, y = sorted([*usable, *constants, *identifiers][:2], key=table.numeric.index)
    return (y, x) if y in identifiers or _is_named(x, "y") else (x, y)


def suggest_sigma(table: Table, x: str | None, y: str) -> str | None:
    """The only other column of numbers, if its name and values say that it holds the uncertainty of y."""
    others = [name for name in table.numeric if name not in (x, y)]
    if len(others) != 1 or table.numeric.index(others[0]) < table.numeric.index(y):
        return None
    is_named = others[0].startswith("±") or (_is_named(others[0], UNCERTAINTY) and others[0].lower() != "dx")
    values = table.column(others[0]).values[table.frame[y].notna()]
    return others[0] if is_named and (values > 0).all() else None


def _choose(table: Table, usable: dict[str, Floats]) -> tuple[str, str]:
    def is_time(name: str) -> bool:
        return table.frame[name].dtype.kind == "M" or _is_named(name, TIME)

    def weakness(name: str) -> tuple[bool, bool, bool, bool]:
        values = usable[name]
        return (
            _counts_rows(values) and not is_time(name) and not _is_named(name, f"{INPUT}|{RESPONSE}"),
            2 * len(values) < len(table.frame),
            _is_named(name, UNCERTAINTY) or name.startswith("±"),
            variety[name] < min(FEW_VALUES, len(values) / 2),
        )

    samples = {name: values[:: 1 + len(values) // SAMPLE_ROWS] for name, values in usable.items()}
    variety = {name: len(np.unique(values)) for name, values in samples.items()}
    weak = {name: weakness(name) for name in usable}
    named_y = next((name for name in usable if _is_named(name, r"y(?: .*)?")), None)
    inputs = [name for name in usable if name != named_y]
    # A time is the natural x of a series, but not where many rows share each time.
    series = [name for name in inputs if is_time(name) and 5 * variety[name] > len(samples[name])]
    responses = [name for name in usable if _is_named(name, RESPONSE)]
    x = min(
        inputs,
        key=lambda name: (
            not (name == "t" and name in series and named_y),
            not _is_named(name, "x"),
            weak[name][:2],
            name not in series,
            weak[name],
            name in responses,
            is_time(name) and name not in series,
        ),
    )
    outputs = [name for name in usable if name != x]
    if x not in series:
        outputs.reverse()
    y = named_y or min(
        outputs, key=lambda name: (weak[name][:3], name not in responses, is_time(name), weak[name])
    )
    # A column that counts 1, 2, 3 and is all there is besides one measure must be the input.
    return (y, x) if weak[y][0] and not named_y and not _is_named(x, "x") and not weak[x][0] else (x, y)
