"""A whole column of numbers as people write them, taken apart at once."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ui.tables.cells import Cells, Floats, Mask, as_mask, column_of, filled, matching
from ui.text.numerals import (
    DECIMAL_COMMA,
    DECIMAL_POINT,
    EITHER_MARK,
    NEGATIVE,
    NUMBER,
    PLAIN_CHARACTERS,
    POSITIVE,
)

# The commonest shapes of NUMBER. Arrow takes these apart twenty times faster, as it need never step back.
_SIMPLE_NUMBER = (
    r"^(?P<sign>[-+]?)(?P<currency>[$€£]?)(?P<digits>[0-9][0-9., ]*)(?P<suffix>[%€]|[a-z]{2,5}|)$"
)


def plain_cells(cells: Cells) -> Cells:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    unusual = f"[{''.join(map(chr, PLAIN_CHARACTERS))}]"
    for character in set("".join(cells.filter(matching(cells, unusual)).to_pylist())):
        if ord(character) in PLAIN_CHARACTERS:
            cells = pc.replace_substring(cells, character, PLAIN_CHARACTERS[ord(character)])
    return cells


@dataclass(frozen=True)
class Numerals:
    """A column's cells taken apart. The parts of a cell that is no number are empty."""

    digits: Cells
    exponent: Cells
    currency: Cells
    suffix: Cells
    negative: Mask
    # Whether each cell makes sense with a decimal point, with a decimal comma, and as two different numbers.
    with_point: Mask
    with_comma: Mask
    ambiguous: Mask

    @property
    def valid(self) -> Mask:
        return self.with_point | self.with_comma

    def values(self, decimal: str, powers: Floats | None = None) -> Floats:
        """The numbers, times 10 to the `powers`. `decimal` settles the cells that could go either way."""
        comma = self.with_comma if decimal == "," else self.with_comma & ~self.with_point
        text = self.digits
        if not comma.all():
            text = pc.if_else(comma, text, pc.replace_substring(text, ",", ""))
        if comma.any():
            text = pc.if_else(
                comma, pc.replace_substring(pc.replace_substring(text, ".", ""), ",", "."), text
            )
        if matching(text, "[ '_]").any():
            text = pc.replace_substring_regex(text, "[ '_]", "")
        # Scaling the text, not the float, leaves a single rounding.
        exponents = np.zeros(len(text), dtype=np.int64) if powers is None else powers.astype(np.int64)
        written = filled(self.exponent)
        exponents[written] += np.asarray(pc.cast(self.exponent.filter(written), pa.float64()), dtype=np.int64)
        if exponents.any():
            text = pc.binary_join_element_wise(text, pc.cast(pa.array(exponents), pa.string()), "e")
        sizes = np.asarray(pc.cast(pc.if_else(self.valid, text, "nan"), pa.float64()))
        return np.where(self.negative, -sizes, sizes)


def take_apart(cells: Cells) -> Numerals:
    part = _parts(plain_cells(cells))

    signs = pc.binary_join_element_wise(part["bracket"], part["sign"], part["inner_sign"], part["end"], "")
    sound = filled(part["digits"]) & as_mask(pc.is_in(signs, column_of([*POSITIVE, *NEGATIVE])))
    with_point = sound & matching(part["digits"], DECIMAL_POINT)
    with_comma = sound & matching(part["digits"], DECIMAL_COMMA)
    either = sound & matching(part["digits"], EITHER_MARK)
    # Nobody marks thousands in front of an exponent.
    scientific = either & filled(part["exponent"])
    if scientific.any():
        has_comma = matching(part["digits"], ",")
        with_point &= ~(scientific & has_comma)
        with_comma &= ~(scientific & ~has_comma)
    return Numerals(
        part["digits"],
        part["exponent"],
        part["currency"],
        part["suffix"],
        negative=as_mask(pc.is_in(signs, column_of([*NEGATIVE]))),
        with_point=with_point,
        with_comma=with_comma,
        ambiguous=either & ~scientific,
    )


def _parts(cells: Cells) -> dict[str, Cells]:
    """What each group of NUMBER captures in each cell."""
    simple = pc.extract_regex(cells, _SIMPLE_NUMBER)
    is_other = simple.is_null()
    others = pc.extract_regex(cells.filter(is_other), NUMBER)
    parts = {}
    for name in re.compile(NUMBER).groupindex:
        part = pc.struct_field(simple, name) if name in simple.type.names else pa.repeat("", len(cells))
        if len(others):
            part = pc.replace_with_mask(part, is_other, pc.struct_field(others, name).fill_null(""))
        parts[name] = part
    parts["digits"] = pc.ascii_rtrim(parts["digits"], " ")
    return parts
