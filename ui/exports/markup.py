"""Plain text and tables in Markdown and in LaTeX. Nothing in a visitor's text is ever read as markup."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

_BREAK = "\N{ZERO WIDTH SPACE}"
_LATEX = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    **{letter: "{" + letter + "}" for letter in "[]*-`"},  # After \\ or each other, these would mean more.
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "\u00a0": "~",
    "−": "$-$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≈": r"$\approx$",
    "∞": r"$\infty$",
    "√": r"$\surd$",
    "′": "$'$",
    "⁻": "$^{-}$",
    "λ": r"$\lambda$",
    "Λ": r"$\Lambda$",
    "ο": "o",
    _BREAK: r"\allowbreak{}",
}
_IN_T1 = {"Þ": "TH", "þ": "th", "Ð": "DH", "ð": "dh", "Đ": "DJ", "đ": "dj", "Ŋ": "NG", "ŋ": "ng"}
_IN_T1 |= {"«": "guillemotleft", "»": "guillemotright", "„": "quotedblbase", "‚": "quotesinglbase"}
_IN_T1 |= {letter: f"k{{{base}}}" for letter, base in zip("ĄąĘęĮįŲų", "AaEeIiUu", strict=True)}
"""LaTeX's default font lacks these, but its kernel has the encoding T1, which needs no package."""
_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"
_WESTERN = re.compile("(?:(?![ĦħĸĿŀŉŦŧſ])[\x00-\u017f–—‘’“”…€])*")
"""What pdfLaTeX reads with no package."""
_POWER_OF_TEN = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e(-?\d+)\b")
_LINE_EMS, _GAP_EMS, _NAME_EMS = 36.5, 0.9, 14
"""An article's 345 points at the size \\small, the room between columns, and the widest name."""
_MOST_LINES = 38
"""A float cannot break across pages."""


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[list[str]]
    """Each is a name and then numbers, as text."""


@dataclass(frozen=True)
class Document:
    title: str
    before: list[str]
    """Paragraphs."""
    tables: list[Table]
    after: list[str]


def one_line(text: str) -> str:
    """With a space for each line break or other control character."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]", " ", text)


def markdown_text(text: str) -> str:
    inline = re.sub(r"[\\`*_\[\]<>|~&$#^{}@]|:(?=//)|(?<=www)\.", r"\\\g<0>", one_line(text).strip())
    return re.sub(r"^(\d*)([-+=.)])(?=\s|$|[-=])", r"\1\\\2", inline)  # Or it could start a list.


def as_markdown(document: Document) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(map(markdown_text, cells))} |"

    def table(each: Table) -> str:
        rule = f"| {' | '.join([':--', *('--:' for _ in each.head[1:])])} |"
        return "\n".join([line(each.head), rule, *map(line, each.rows)])

    parts = [
        f"## {markdown_text(document.title)}",
        *map(markdown_text, document.before),
        *map(table, document.tables),
        *map(markdown_text, document.after),
    ]
    return "\n\n".join(parts) + "\n"


def _latex_letter(letter: str) -> str:
    if letter in _LATEX:
        return _LATEX[letter]
    if letter in _IN_T1:
        return rf"{{\fontencoding{{T1}}\selectfont\{_IN_T1[letter]}}}"
    if letter in _GREEK:
        name = unicodedata.name(letter).split()[-1]
        return f"$\\{name.lower() if letter.islower() else name.capitalize()}$"
    command = {"<super>": "textsuperscript", "<sub>": "textsubscript"}.get(
        unicodedata.decomposition(letter).partition(" ")[0]
    )
    return f"\\{command}{{{latex_text(unicodedata.normalize('NFKC', letter))}}}" if command else letter


def latex_text(text: str) -> str:
    return "".join(map(_latex_letter, unicodedata.normalize("NFC", one_line(text))))


def _latex_number(text: str) -> str:
    parts = _POWER_OF_TEN.split(text)
    powers = [
        rf"${digits}\times10^{{{power}}}$" for digits, power in zip(parts[1::3], parts[2::3], strict=True)
    ]
    return "".join(latex_text(words) + power for words, power in zip(parts[::3], [*powers, ""], strict=True))


def _ems(text: str) -> float:
    """A little more than its width in Computer Modern."""
    widths = {" ,.:;'()iljtfr": 0.39, "0123456789abcdeghknopqsuvxyz": 0.54, "MW@": 1.05}
    powers = 2 * len(_POWER_OF_TEN.findall(text))
    return powers + sum(next((w for some, w in widths.items() if letter in some), 0.84) for letter in text)


def _wrapping(text: str, ems: float) -> str:
    """A word that is wider than a line may break anywhere."""
    return latex_text(" ".join(_BREAK.join(word) if _ems(word) > ems else word for word in text.split(" ")))


def _cell(text: str, ems: float, is_name: bool) -> str:
    if _ems(text) <= ems:
        return latex_text(text) if is_name else _latex_number(text)
    return rf"\parbox[t]{{{ems:.1f}em}}{{\raggedright {_wrapping(text, ems)}\strut}}"


def _tabulars(table: Table) -> Iterator[tuple[str, int]]:
    """Each with its height in lines. Columns that do not fit go on in another, under the same names."""
    names, *columns = zip(table.head, *table.rows, strict=True)
    widths = [max(min(_ems(head), _NAME_EMS / 2), *map(_ems, cells), 1) for head, *cells in columns]
    room = max(_LINE_EMS - sum(widths) - _GAP_EMS * (len(widths) + 1), _NAME_EMS / 2)
    widths = [min(max(map(_ems, names)), room if room > _NAME_EMS / 2 else _NAME_EMS * 0.8), *widths]
    bands: list[list[int]] = [[0]]
    for at in range(1, len(widths)):
        if (
            len(bands[-1]) > 1
            and sum(widths[each] + _GAP_EMS for each in [*bands[-1], at]) > _LINE_EMS + 0.01
        ):
            bands.append([0])
        bands[-1].append(at)
    tallest = max(math.ceil(1.2 * _ems(name) / widths[0]) if _ems(name) > widths[0] else 1 for name in names)
    most = max((_MOST_LINES - 4) // tallest, 1)
    for band in bands:
        for first in range(0, len(table.rows), most):
            rows = [table.head, *table.rows[first : first + most]]
            head, *body = (
                f"  {' & '.join(_cell(row[at], widths[at], not at or row is table.head) for at in band)} \\\\"
                for row in rows
            )
            start = rf"\begin{{tabular}}{{{'l'.ljust(len(band), 'r')}}}"
            lines = [start, r"  \hline", head, r"  \hline", *body, r"  \hline", r"\end{tabular}"]
            yield "\n".join(lines), 1 + sum(math.ceil(_ems(row[0]) / widths[0]) or 1 for row in rows)


def as_latex(document: Document) -> str:
    """Floats to paste or \\input into a document: one, unless that would be taller than a page."""

    def paragraph(words: str, size: str = "") -> tuple[str, int]:
        return rf"{{{size}{_wrapping(words, _LINE_EMS)}\par}}", 1 + math.ceil(_ems(words) / _LINE_EMS)

    parts = [
        *map(paragraph, document.before),
        *(tabular for table in document.tables for tabular in _tabulars(table)),
        *(paragraph(words, r"\footnotesize ") for words in document.after),
    ]
    floats: list[list[str]] = [[rf"\caption{{{_wrapping(document.title, _NAME_EMS * 2)}}}"]]
    height = 0
    for part, lines in parts:
        if height and height + lines > _MOST_LINES:
            floats.append([])
            height = 0
        floats[-1].append(part)
        height += lines
    start, between = (
        "\\begin{table}[htbp]\n\\centering\\small\\tabcolsep=4pt\n",
        "\n\n\\medskip\\noindent{}\n",
    )
    text = "".join(f"{start}{between.join(each)}\n\\end{{table}}\n" for each in floats)
    if _WESTERN.fullmatch(text):
        return text
    return f"% Some letters here need XeLaTeX or LuaLaTeX, and a font that has them.\n{text}"
