"""A workbook's sheet as text. Another process opens it, since a small workbook can expand without bound."""

import json
import sys
from pathlib import Path
from typing import Any

from core import InputError
from ui.tables.report import Report
from ui.tables.text import Limits
from ui.text.writing import numbered, quoted

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MEMORY = 250 * 2**20
UNPACKED = 400 * 2**20
TEXT = 20 * 2**20


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def export_apart(data: bytes, request: dict[str, Any]) -> tuple[bytes, dict[str, Any]] | None:
    """`sheet_export.exported`, or None if it ran out of memory. The static site has its own way to run it."""
    import subprocess

    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_export.py")), json.dumps(request)]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    return None if done.returncode else (done.stdout, json.loads(done.stderr.splitlines()[-1]))


def sheet_text(data: bytes, limits: Limits, report: Report) -> bytes:
    """A line for each row of the chosen sheet, with tabs between its cells."""
    request = {
        "sheet": report.answers.get("sheet"),
        "memory": MEMORY + 4 * len(data),
        "unpacked": limits.scaled(UNPACKED),
        "text": min(limits.most_bytes, TEXT + 3 * len(data)),
    }
    if not (exported := export_apart(data, request)):
        raise InputError(
            "The workbook expands to more cells or text than fit in memory. "
            "Save the rows and columns that you need as CSV."
        )
    text, found = exported
    if len(sheets := found.get("sheets", ())) > 1:
        report.ask("sheet", "Which sheet holds the data?", sheets, found["sheet"])
        report.note(f"Read the sheet {quoted(found['sheet'])}, one of {len(sheets)}.")
        report.left_out.append(f"Only the sheet {quoted(found['sheet'])} was read, of {len(sheets)}.")
    if "refusal" in found:
        raise InputError(found["refusal"])
    if hidden := found.get("hidden"):
        report.note(f"Hidden rows were read like the others: {numbered('row', hidden)}.")
    if formula := found.get("formula"):
        report.warning = (
            f"Formulas such as the one in {formula} have no stored value. "
            "Open the workbook in a spreadsheet program and save it."
        )
        report.note(report.warning)
    if not text.strip():
        raise InputError(f"The sheet {quoted(found['sheet'])} is empty.")
    return text
