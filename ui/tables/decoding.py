"""From a file's bytes to its text, or a refusal of what is no table at all."""

import codecs
import re

from core import InputError
from ui.tables.report import Report

# A table of numbers has too few letters for a library to tell these apart, so the user is asked.
CODE_PAGES = {
    "Western European": "cp1252",
    "Western European (Mac)": "mac_roman",
    "Western European (DOS)": "cp850",
    "Central European": "cp1250",
    "Baltic": "cp1257",
    "Turkish": "cp1254",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Thai": "cp874",
    "Vietnamese": "cp1258",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "cp950",
}
MARKED = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
MARKUP = re.compile(rb'(?i)\s*(?:<(?:\?xml|!doctype|html|table)|\{\s*"|\[\s*[{\[]|\{\\rtf)')


def decode(data: bytes, report: Report) -> bytes:
    """The text in UTF-8, with every line ended by a line feed."""
    encoding = next((name for name, marks in MARKED.items() if data.startswith(marks)), "utf-8")
    try:
        text = data if data.isascii() else data.decode(encoding).encode()
    except UnicodeDecodeError:
        prompt = "The file does not say which alphabet it uses. If letters look wrong, choose it."
        alphabet = report.ask("alphabet", prompt, tuple(CODE_PAGES), "Western European")
        report.note(f"The file is not UTF-8. Its letters were read as {alphabet}.")
        text = data.decode(CODE_PAGES[alphabet], "replace").encode()
    # Fixed-width exports pad their cells with NULs.
    text = text.replace(b"\0", b"").removeprefix("\ufeff".encode()).rstrip(b"\x1a")
    start = text[:4096]
    is_binary = 4 * len(text) + 8 < len(data) or len(CONTROLS.findall(start)) > 1 + len(start) / 25
    if is_binary or start.startswith(b"%PDF"):
        raise InputError("This is a binary file, not a table. Use CSV, TSV, plain text or a workbook.")
    if MARKUP.match(start):
        raise InputError("This is JSON or markup, not a table in rows and columns. Save it as CSV.")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not re.search(rb"[^\s,;|]", text):
        raise InputError("There is only white space or empty cells, and no table.")
    return text if text.endswith(b"\n") else text + b"\n"
