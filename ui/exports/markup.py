"""Plain text and tables in Markdown and in LaTeX. Nothing in a visitor's text is ever read as markup."""

import re
import unicodedata
from dataclasses import dataclass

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
}
_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"
_WESTERN = re.compile("[\x00-\u017f–—‘’“”…€]*")
"""What pdfLaTeX reads with no package."""
_POWER_OF_TEN = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e(-?\d+)\b")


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


def as_latex(document: Document) -> str:
    """A float to paste or \\input into a document."""

    def table(each: Table) -> str:
        rows = [[latex_text(name), *map(_latex_number, numbers)] for name, *numbers in each.rows]
        head, *body = (f"  {' & '.join(cells)} \\\\" for cells in [list(map(latex_text, each.head)), *rows])
        start = rf"\begin{{tabular}}{{{'l'.ljust(len(each.head), 'r')}}}"
        return "\n".join([start, r"  \hline", head, r"  \hline", *body, r"  \hline", r"\end{tabular}"])

    parts = [
        *map(latex_text, document.before),
        *map(table, document.tables),
        *(rf"{{\footnotesize {latex_text(words)}\par}}" for words in document.after),
    ]
    body = "\n\n\\medskip\\noindent{}\n".join(parts)
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{latex_text(document.title)}}}",
        body,
        r"\end{table}",
    ]
    text = "\n".join(lines) + "\n"
    if _WESTERN.fullmatch(text):
        return text
    return f"% Some letters here need XeLaTeX or LuaLaTeX, and a font that has them.\n{text}"
