"""Read a column as numbers: its decimal mark, its unit and its codes for a missing value."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ui.tables.cells import ZERO, Cells, Floats, Shape, integers
from ui.tables.report import Report
from ui.text.numerals import CURRENCY, PLAIN_NUMBER, POWERS, Numeral, numeral
from ui.text.writing import counted, excerpt, quoted

MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}
BEFORE = ("BC", "BCE")
SHORT_UNITS = {"second": "s", "sec": "s", "minute": "min", "hour": "h", "hr": "h", "day": "d", "year": "yr"}
NINES = r"-(?:9{2,}(?:\.9+)?|9\.99+)"
EXACT_POWERS = np.array([float(10**power) for power in range(23)])
Numbers = list[tuple[Shape, Numeral]]


class Style(NamedTuple):
    """What a file as a whole says of how its numbers are written."""

    separator: str
    decimals: frozenset[str] = frozenset()
    """The decimal marks of those cells that can be read in one way only."""


def decimal_marks(numerals: Iterable[Numeral | None]) -> frozenset[str]:
    return frozenset(number.marks for number in numerals if number and len(number.marks) == 1)


def written_numbers(name: str, cells: Cells, shapes: list[Shape], style: Style, report: Report) -> Floats:
    """The column's numbers, with NaN for other cells."""
    numbers = [(shape, number) for shape in shapes if (number := numeral(shape.text))]
    numbers, decimal = _in_one_unit(name, numbers, report), _decimal_mark(name, cells, numbers, style, report)
    values, lettered = np.full(len(cells), np.nan), np.zeros(len(cells), dtype=bool)
    for shape, number in numbers:
        values[shape.rows] = _values(shape, number, decimal) * (-1 if number.suffix in BEFORE else 1)
        lettered[shape.rows] = number.suffix in POWERS
    if lettered.any() and _letters_multiply(name, numbers, values[lettered], values[~lettered], report):
        for shape, number in numbers:
            if number.suffix in POWERS:
                values[shape.rows] = _values(shape, number, decimal, POWERS[number.suffix])
    if any(number.suffix in BEFORE for _, number in numbers):
        report.remark(name, "years BC were read as negative")
    values[np.isinf(values)] = np.nan
    return values


def _values(shape: Shape, number: Numeral, decimal: str, power: int = 0) -> Floats:
    """The nearest doubles to m × 10^e. If both factors are exact, one operation rounds once (Clinger)."""
    found, digits = number.found, shape.digits_of(number.found, "digits")
    exponents = integers(shape.digits_of(found, "exponent")) * (-1 if "-" in (found["exponent"] or "") else 1)
    exponents += power - number.decimals(decimal)
    whole, scales = integers(digits[:18]), EXACT_POWERS.take(abs(exponents), mode="clip")
    values: Floats = np.where(exponents < 0, whole / scales, whole * scales)
    if (hard := (whole > 2**53) | (abs(exponents) >= len(EXACT_POWERS)) | (len(digits) > 18)).any():
        powers, which = np.unique(exponents[hard], return_inverse=True)
        texts = np.ascontiguousarray(digits.T[hard] + ZERO).view(f"S{len(digits)}")[:, 0]
        texts = np.strings.add(texts, np.array([b"e%d" % power for power in powers])[which])
        values[hard] = list(map(float, texts.tolist()))
    return -values if number.negative else values


def _unit(number: Numeral) -> str:
    """One spelling for day and Days, or ml and mL. Case stays where it tells mW from MW."""
    unit = "" if number.suffix in (*POWERS, *BEFORE, "AD", "CE") else number.suffix
    if len(unit) > 1 and not re.fullmatch(rf"{CURRENCY}|.M|M.|M[A-Z].|M.*[^A-Za-z].*", unit):
        unit = re.sub(r"(?<=...)s$|(?<=[hy]r|lb)s$", "", unit.lower())
    return (number.found["currency"] or "") + SHORT_UNITS.get(unit, unit)


def _in_one_unit(name: str, numbers: Numbers, report: Report) -> Numbers:
    """Those without a unit or in the column's own. Any others cannot be set beside the rest."""
    units, counts = [_unit(number) for _, number in numbers], Counter[str]()
    for (shape, _), own in zip(numbers, units, strict=True):
        counts[own] += len(shape.rows)
    bare = counts.pop("", 0)
    # Accounts put the currency on the first row only, but a rare 12x or 1O is a slip.
    if unit := next((u for u, n in counts.most_common(1) if n >= bare or re.fullmatch(CURRENCY, u)), ""):
        first = numbers[units.index(unit)][1]
        written = quoted(first.found["currency"] or first.suffix)
        report.remark(name, f"the numbers were read as written, without their {written}")
    # 3M among dollars is three million, but 2B among 1A and 3A is a label.
    labels = POWERS if unit.isalpha() and not re.fullmatch(CURRENCY, unit) else ()
    pairs = zip(numbers, units, strict=True)
    return [pair for pair, own in pairs if own in ("", unit) and pair[1].suffix not in labels]


def _letters_multiply(name: str, numbers: Numbers, lettered: Floats, bare: Floats, report: Report) -> bool:
    """Whether K, M and the like are thousands and millions here, rather than kelvin or molar."""
    letters = {number.suffix for _, number in numbers} & POWERS.keys()
    if len(letters) > 1 or any(number.found["currency"] for _, number in numbers):
        for letter in sorted(letters):
            report.remark(name, f"{quoted(letter)} after a number was read as × {10 ** POWERS[letter]:,}")
        return True
    (letter,) = letters
    # Nobody writes 0.1M for 100K, and a bare 350 among 300K and 400K has only lost its unit.
    low, high = abs(lettered).min(), abs(lettered).max()
    is_unit = (low < 1 and letter == "M") or ((bare >= low / 2) & (bare <= 2 * high)).any()
    likely = any(number.found["suffix"] == letter for _, number in numbers) and not is_unit
    doubt = f"The {quoted(letter)} after the numbers in {quoted(name)} could be a multiplier or a unit."
    return report.confirm(f"suffix:{name}", doubt, f"Multiply by {10 ** POWERS[letter]:,}", "A unit", likely)


def _decimal_mark(name: str, cells: Cells, numbers: Numbers, style: Style, report: Report) -> str:
    if style.separator == "," and all(re.match(PLAIN_NUMBER, shape.text.lstrip("+")) for shape, _ in numbers):
        return "."
    own, written = decimal_marks(number for _, number in numbers), {n.found["digits"] for _, n in numbers}
    if len(own) == 2:
        report.remark(name, "some numbers have a decimal point and some a decimal comma, and both were read")
    shown = own or style.decimals
    decimal = "," if shown == {","} else "."
    if ambiguous := [(shape, number) for shape, number in numbers if number.is_ambiguous]:
        first, mark = min((int(shape.rows[0]), number.found["digits"][-4]) for shape, number in ambiguous)
        # Another column's decimal mark is good evidence for this one's, but less so for its thousands mark.
        if len(own) != 1 and shown != {mark}:
            usual = decimal if len(shown) == 1 else mark if style.separator == ";" else "."
            # Whoever writes 987 for 987.000 would not write 1.200 for 1.2.
            ends = (shape.digits_of(number.found, "digits")[-1] for shape, number in ambiguous)
            if not shown and "100" in written and not all(last.all() for last in ends):
                usual = OTHER_MARK[mark]
            doubt = f"Numbers such as {excerpt(cells.text(first))} in {quoted(name)} are ambiguous."
            yes, no = f"The {MARK_NAMES[mark]} is a decimal mark", f"The {MARK_NAMES[mark]} marks thousands"
            is_decimal = report.confirm(f"decimal:{name}", doubt, yes, no, usual == mark)
            return mark if is_decimal else OTHER_MARK[mark]
    elif not own:
        return decimal
    if decimal == ",":
        report.remark(name, "the comma was read as the decimal mark")
    if len(own) < 2 and any(OTHER_MARK[decimal] in digits for digits in written):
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
    likely = bool(lowest <= -99 and (coded.sum() > 1 or rest.min() - lowest > np.ptp(rest)))
    rows = counted(int(coded.sum()), "row")
    doubt = f"{code} in {quoted(name)} ({rows}) may be a code for a missing value."
    is_code = report.confirm(f"code:{name}", doubt, "A missing value", "A real number", likely)
    return np.where(coded, np.nan, values) if is_code else values
