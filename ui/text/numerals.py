"""The grammar of a number as people write it: (1,234.50), −1 234,5 €, 8,73%, 29.86K, 12 kg."""

import re
from typing import NamedTuple

MISSING = (
    r"^(?i:[-–—−.…*?_/:]*|n[./]? ?[ad]\.?|[-+]?nan|nat|<na>|null|\(null\)|\\n|nil|none|missing|unknown"
    r"|undefined|not available|no data|k\.? ?a\.?|[-+−]?(?:inf|infinity|∞)|#+|#n/?[avd]|#[a-z/0]+[!?])$"
)
PLUS_MINUS = r"(?:±|\+/-)"
POWERS = {"k": 3, "K": 3, "M": 6, "mn": 6, "B": 9, "bn": 9, "T": 12}
CURRENCY = (
    r"(?:[A-Z]{0,3}[$€£¥₹₩₽₺₪฿₫₱₦¢]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|Rs\.?|kr\.?|zł)"
)
_LETTERS = "A-Za-zµμΩ°º℃℉А-я一-龥"
# Only digits and the marks between them are kept in `digits`; which mark is the decimal one is settled later.
NUMBER = (
    rf"^(?P<bracket>\()?(?P<sign>[-+])? ?(?P<currency>{CURRENCY})? ?(?P<inner_sign>[-+(])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '_][0-9]{3})*)"
    r"(?:(?:[eEdD]| ?[x×*] ?10\^)(?P<exponent>[-+]?[0-9]{1,4}))?"
    rf"(?P<suffix> ?(?:{CURRENCY}|[%‰]|[{_LETTERS}][{_LETTERS}/·²³€$]{{0,11}}(?:\^?[23])?))?"
    r"(?P<end>[-)])?$"
)
# All the signs of a cell, joined. Accountants write a negative amount as (5) or 5-.
POSITIVE, NEGATIVE = ("", "+"), ("-", "()")
# Thousands come in threes, or in India in twos before the last three.
_WITH_MARKS = (
    r"^(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{0} '_][0-9]{{3}})+|[1-9][0-9]?(?:[{0}][0-9]{{2}})+[{0}][0-9]{{3}})"
    r"(?:[{1}][0-9]*)?$"
)
DECIMAL_POINT = _WITH_MARKS.format(",", ".")
DECIMAL_COMMA = _WITH_MARKS.format(".", ",")
PLAIN_NUMBER = r"^-?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?$"
EITHER_MARK = r"^[1-9][0-9]{0,2}[.,][0-9]{3}$"

# Unicode's own compatibility mapping will not do: it turns 10² into 102.
PLAIN_CHARACTERS = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "−–‒‑"), "-"),
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"), ""),
    ord("’"): "'",
    ord("￥"): "¥",
}


def plain_text(text: str) -> str:
    """Typographic signs, spaces and full-width digits as their keyboard equivalents."""
    return text if text.isascii() else text.translate(PLAIN_CHARACTERS)


class Numeral(NamedTuple):
    """A number taken apart."""

    found: re.Match[str]
    negative: bool
    marks: str
    """The decimal marks under which it makes sense."""

    @property
    def suffix(self) -> str:
        return (self.found["suffix"] or "").strip()

    @property
    def is_ambiguous(self) -> bool:
        return len(self.marks) == 2 and re.match(EITHER_MARK, self.found["digits"]) is not None

    def decimals(self, mark: str) -> int:
        """How many digits follow the decimal mark, which is `mark` if that makes sense."""
        return len(self.found["digits"].partition(mark if mark in self.marks else self.marks)[2])

    def value(self, mark: str, power: int = 0) -> float:
        exponent = int(self.found["exponent"] or 0) + power - self.decimals(mark)
        return float(f"{'-' * self.negative}{re.sub('[^0-9]', '', self.found['digits'])}e{exponent}")


def numeral(text: str) -> Numeral | None:
    if not (found := re.match(NUMBER, plain_text(text))):
        return None
    digits = found["digits"]
    signs = "".join(filter(None, found.group("bracket", "sign", "inner_sign", "end")))
    marks = "." * bool(re.match(DECIMAL_POINT, digits)) + "," * bool(re.match(DECIMAL_COMMA, digits))
    if found["exponent"] and re.match(EITHER_MARK, digits):  # Nobody marks thousands before an exponent.
        marks = digits[-4]
    return Numeral(found, signs in NEGATIVE, marks) if marks and signs in POSITIVE + NEGATIVE else None
