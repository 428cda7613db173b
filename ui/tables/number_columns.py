"""Read a column as numbers: its decimal mark, its unit and its codes for a missing value."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ui.tables.cells import Cells, Floats, Mask, cast_whole, distinct, matching
from ui.tables.numerals import Numerals, take_apart
from ui.tables.report import Report
from ui.text.counts import counted
from ui.text.numerals import CURRENCY, EITHER_MARK, PLAIN_NUMBER, POWERS
from ui.text.quoting import excerpt, quoted

MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}
BEFORE = ("BC", "BCE")
SHORT_UNITS = {"second": "s", "sec": "s", "minute": "min", "hour": "h", "hr": "h", "day": "d", "year": "yr"}
NINES = r"-(?:9{2,}(?:\.9+)?|9\.99+)"


@dataclass(frozen=True)
class Style:
    """What a file as a whole says of how its numbers are written."""

    separator: str
    # The decimal marks of those cells that can be read in one way only.
    decimals: frozenset[str]


def decimal_marks(numerals: Numerals) -> frozenset[str]:
    seen = {".": numerals.with_point & ~numerals.with_comma, ",": numerals.with_comma & ~numerals.with_point}
    return frozenset(mark for mark, cells in seen.items() if cells.any())


def plain_numbers(cells: Cells, style: Style) -> Floats | None:
    """Numbers as programs write them, or None if anything in the column needs a closer look."""
    values = cast_whole(cells, pa.float64())
    if values is None:
        return None
    if style.separator == "," or style.decimals == {"."}:
        return values
    return None if matching(pc.utf8_ltrim(cells, "+-"), EITHER_MARK).any() else values


def comma_numbers(name: str, cells: Cells, style: Style, report: Report) -> Floats | None:
    """The same quick way, in a file that has shown its decimal mark to be the comma."""
    if style.decimals != {","} or pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    values = cast_whole(pc.replace_substring(cells, ",", "."), pa.float64())
    if values is not None:
        report.remark(name, "the comma was read as the decimal mark")
    return values


def written_numbers(name: str, cells: Cells, present: Mask, style: Style, report: Report) -> Floats | None:
    """The column's numbers, with NaN for other cells, or None if most of what is `present` is no number."""
    plain = matching(cells, PLAIN_NUMBER)
    # A few words among plain numbers need not send the whole column through the grammar.
    if 2 * plain.sum() > present.sum() and not take_apart(cells.filter(~plain)).valid.any():
        values = plain_numbers(pc.if_else(plain, cells, None), style)
        if values is not None:
            return values
    numerals = take_apart(cells)
    if 2 * numerals.valid.sum() <= present.sum():
        return None
    marks, which = distinct(pc.binary_join_element_wise(numerals.currency, numerals.suffix, "|"))
    counts = np.bincount(which[numerals.valid], minlength=len(marks))
    affixes = [_Affix(*mark.split("|")) for mark in marks]
    used = Counter({affix: int(count) for affix, count in zip(affixes, counts, strict=True) if count})
    unit = _main_unit(used)
    agrees = np.array([affix.suits(unit) for affix in affixes])[which] & numerals.valid
    if 2 * agrees.sum() <= present.sum():
        return None
    if unit:
        written = next(affix.currency or affix.suffix.strip() for affix in used if affix.unit == unit)
        report.remark(name, f"the numbers were read as written, without their {quoted(written)}")
    decimal = _decimal_mark(name, cells, numerals, style, report)
    values = numerals.values(decimal)
    powers = np.array([POWERS.get(affix.letter, 0) for affix in affixes], dtype=float)[which]
    suited = [affix for affix in used if affix.suits(unit)]
    if _letters_multiply(name, suited, values[agrees & (powers > 0)], values[agrees & (powers == 0)], report):
        values = numerals.values(decimal, powers)
    if (before := np.array([affix.suffix.strip() in BEFORE for affix in affixes])[which]).any():
        report.remark(name, "years BC were read as negative")
        values = np.where(before, -values, values)
    return np.where(agrees, values, np.nan)


@dataclass(frozen=True)
class _Affix:
    """What stands before and after the digits of a cell."""

    currency: str
    suffix: str

    @property
    def letter(self) -> str:
        return self.suffix.strip() if self.suffix.strip() in POWERS else ""

    @property
    def unit(self) -> str:
        """One spelling for day and Days, or ml and mL. Case stays where it tells mW from MW."""
        unit = "" if self.letter or self.suffix.strip() in (*BEFORE, "AD", "CE") else self.suffix.strip()
        if len(unit) > 1 and not re.fullmatch(rf"{CURRENCY}|.M|M.|M[A-Z].|M.*[^A-Za-z].*", unit):
            unit = re.sub(r"(?<=...)s$|(?<=[hy]r|lb)s$", "", unit.lower())
        return self.currency + SHORT_UNITS.get(unit, unit)

    def suits(self, unit: str) -> bool:
        # 3M among dollars is three million, but 2B among 1A and 3A is a label.
        return self.unit in ("", unit) and not (
            self.letter and unit.isalpha() and not re.fullmatch(CURRENCY, unit)
        )


def _main_unit(used: Counter[_Affix]) -> str:
    """The unit of the column. Cells in any other unit cannot be set beside the rest."""
    units: Counter[str] = Counter()
    for affix, count in used.items():
        units[affix.unit] += count
    bare = units.pop("", 0)
    for unit, count in units.most_common(1):
        # Accounts put the currency on the first row only, but a rare 12x or 1O is a slip.
        if count >= bare or re.fullmatch(CURRENCY, unit):
            return unit
    return ""


def _letters_multiply(name: str, used: list[_Affix], lettered: Floats, bare: Floats, report: Report) -> bool:
    """Whether K, M and the like are thousands and millions here, rather than kelvin or molar."""
    letters = {affix.letter for affix in used} - {""}
    if not letters:
        return False
    if len(letters) > 1 or any(affix.currency for affix in used):
        for letter in sorted(letters):
            report.remark(name, f"{quoted(letter)} after a number was read as × {10 ** POWERS[letter]:,}")
        return True
    (letter,) = letters
    # Nobody writes 0.1M for 100K, and a bare 350 among 300K and 400K has only lost its unit.
    low, high = abs(lettered).min(), abs(lettered).max()
    is_unit = (low < 1 and letter == "M") or ((bare >= low / 2) & (bare <= 2 * high)).any()
    return report.confirm(
        f"suffix:{name}",
        f"The {quoted(letter)} after the numbers in {quoted(name)} could be a multiplier or a unit.",
        yes=f"Multiply by {10 ** POWERS[letter]:,}",
        no="A unit",
        default=any(affix.suffix == letter for affix in used) and not is_unit,
    )


def _decimal_mark(name: str, cells: Cells, numerals: Numerals, style: Style, report: Report) -> str:
    own = decimal_marks(numerals)
    if len(own) == 2:
        report.remark(name, "some numbers have a decimal point and some a decimal comma, and both were read")
    shown = own or style.decimals
    decimal = "," if shown == {","} else "."
    if numerals.ambiguous.any():
        first = int(numerals.ambiguous.argmax())
        mark = numerals.digits[first].as_py()[-4]
        # Another column's decimal mark is good evidence for this one's, but less so for its thousands mark.
        if len(own) != 1 and shown != {mark}:
            usual = decimal if len(shown) == 1 else mark if style.separator == ";" else "."
            # Whoever writes 987 for 987.000 would not write 1.200 for 1.2.
            if not shown and all(
                matching(numerals.digits, form).any() for form in ("^[0-9]{3}$", "[.,]..0$")
            ):
                usual = OTHER_MARK[mark]
            is_decimal = report.confirm(
                f"decimal:{name}",
                f"Numbers such as {excerpt(cells[first].as_py())} in {quoted(name)} are ambiguous.",
                yes=f"The {MARK_NAMES[mark]} is a decimal mark",
                no=f"The {MARK_NAMES[mark]} marks thousands",
                default=usual == mark,
            )
            return mark if is_decimal else OTHER_MARK[mark]
    elif not own:
        return decimal
    if decimal == ",":
        report.remark(name, "the comma was read as the decimal mark")
    if (
        len(own) < 2
        and pc.any(pc.match_substring(numerals.digits.filter(numerals.valid), OTHER_MARK[decimal])).as_py()
    ):
        report.remark(name, f"the {MARK_NAMES[OTHER_MARK[decimal]]} was read as a thousands mark")
    return decimal


def without_missing_code(name: str, values: Floats, report: Report) -> Floats:
    """Instruments write -999 or the like for no reading, far below every real value."""
    lowest = float(np.fmin.reduce(values))
    code = f"{lowest:.15g}"
    if not re.fullmatch(NINES, code):
        return values
    coded, rest = values == lowest, values[values > lowest]
    if len(rest) < 2 or rest.min() < lowest / 2:
        return values
    is_code = report.confirm(
        f"code:{name}",
        f"{code} in {quoted(name)} ({counted(int(coded.sum()), 'row')}) may be a code for a missing value.",
        yes="A missing value",
        no="A real number",
        default=bool(lowest <= -99 and (coded.sum() > 1 or rest.min() - lowest > np.ptp(rest))),
    )
    return np.where(coded, np.nan, values) if is_code else values
