"""A program that writes one sheet of a workbook as a spreadsheet would save it as text, in bounded memory.

It takes a request as JSON in its argument and the workbook on standard input. The sheet goes to standard
output, and its findings, as JSON, to standard error. It imports nothing of the project, to start quickly.
"""

import csv
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

CELLS_TO_SEARCH = 5_000_000
BUILT_IN_FORMATS = {"9": "0%", "10": "0%", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss", "46": "h:mm"}
_CELL = rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")'
_VALUE = rb"(?:<f[^>]*>(?:[^<]*</f>)?)?<(?:\w+:)?v>([^<]+)"
FORMATTED = _CELL + rb'(?=[^>]*\bs="(%s)")(?![^>]*\bt="[^n])[^>]*(?<!/)>' + _VALUE
HIDDEN = rb'row (?=[^>]*\bhidden="[1t])[^>]*?\br="(\d+)"'
UNCOMPUTED = _CELL + rb'(?![^>]*\bt="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
OPEN_PERCENTAGE = rb'office:value-type="percentage"([^>]*?) office:value="([^"]+)"'


class Refusal(Exception):
    pass


def export(data: bytes, request: dict[str, Any], found: dict[str, Any]) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    parts = {member.filename: member.file_size for member in archive.infolist()} if archive else {}
    if (size := sum(parts.values())) > request["unpacked"]:
        sizes = f"{size / 2**20:,.0f} MB, and the limit is {request['unpacked'] // 2**20} MB"
        raise Refusal(f"The workbook unpacks to {sizes}. Save the sheet as CSV.")
    is_excel = "content.xml" not in parts
    data = _with_open_percentages(archive) if archive and not is_excel else data
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    if not (names := [sheet.name for sheet in sheets if sheet.typ == SheetTypeEnum.WorkSheet]):
        raise Refusal("The workbook has no sheet with cells.")
    sheet = _first_with_numbers(book, [request["sheet"]] if request["sheet"] in names else names, is_excel)
    found.update(sheets=names, sheet=sheet.name)
    book.close()
    if sheet.start is None:
        return
    shown = _formatted(archive, sheet.name, found) if archive and "xl/workbook.xml" in parts else iter(())
    merged = {start: end[0] for start, end in (sheet.merged_cell_ranges if is_excel else ())}
    writer, room = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n"), request["text"]
    left, due, repeated = sheet.start[1], next(shown, None), dict[int, tuple[int, str]]()
    rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
    for row, values in enumerate(rows):
        cells = ["" if value == "" else _spelled(value) for value in values]
        while due and due[0] <= row:
            if due[0] == row and 0 <= due[1] - left < len(cells):
                cells[due[1] - left] = due[2]
            due = next(shown, None)
        # A cell that is merged downwards stands for each of its rows.
        for column in range(len(cells)) if merged else ():
            if (row, column + left) in merged:
                repeated[column] = merged[row, column + left], cells[column]
            elif row <= repeated.get(column, (-1, ""))[0]:
                cells[column] = repeated[column][1]
        if (room := room - writer.writerow(cells if any(cells) else ())) < 0:
            raise Refusal(f"The sheet holds over {request['text'] // 2**20} MB of text. Save it as CSV.")


def _first_with_numbers(book: CalamineWorkbook, names: list[str], merges: bool) -> CalamineSheet:
    """Notes often come before the data."""
    searched, best = 0, (-1, names[0])
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        rows = islice(sheet.iter_rows(), 2_000) if sheet.start else ()
        counts = [sum(bool(re.match(r"\W?\d", str(cell)[:2])) for cell in row[:50]) for row in rows]
        searched += sheet.height * sheet.width + CELLS_TO_SEARCH // 50
        if len(names) == 1 or sum(count > 1 for count in counts) > 1:
            return sheet
        best = max(best, (sum(counts), name), key=lambda pair: pair[0])
        del sheet, rows
        if searched > CELLS_TO_SEARCH:
            break
    return book.get_sheet_by_name(best[1], load_merged_cells=merges)


def _spelled(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A stored number is in no doubt, but the text 1.234 would be.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    text = " ".join(str(getattr(cell, "value", cell)).split())
    return re.sub(r"^(-?)PT(\d+)H(\d\d)M([\d.]+)S$", r"\1\2:\3:\4", text) if "PT" in text else text


def _percentage(stored: bytes) -> str:
    return _spelled(float(Decimal(repr(float(stored))) * 100)) + "%"


def _with_open_percentages(archive: zipfile.ZipFile) -> bytes:
    def as_text(cell: re.Match[bytes]) -> bytes:
        text = _percentage(cell[2]).encode()
        return b'office:value-type="string"%s office:string-value="%s"' % (cell[1], text)

    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name in {"mimetype", "META-INF/manifest.xml", "content.xml"} & set(archive.namelist()):
            packed.writestr(name, re.sub(OPEN_PERCENTAGE, as_text, archive.read(name)))
    return copy.getvalue()


def _formatted(archive: zipfile.ZipFile, sheet: str, found: dict[str, Any]) -> Iterator[tuple[int, int, str]]:
    """Row, column and text of percentages and times, whose formats calamine does not pass on."""

    def elements(part: str, path: str) -> list[dict[str, str]]:
        if f"xl/{part}" not in archive.namelist():
            return []
        matches = ElementTree.fromstring(archive.read(f"xl/{part}")).iterfind(path)
        return [{key.split("}")[-1]: value for key, value in match.items()} for match in matches]

    link = next(item["id"] for item in elements("workbook.xml", ".//{*}sheet") if item["name"] == sheet)
    target = next(item["Target"] for item in elements("_rels/workbook.xml.rels", "*") if item["Id"] == link)
    codes = {item["numFmtId"]: item["formatCode"] for item in elements("styles.xml", "{*}numFmts/*")}
    is_percentage = {}
    for style, item in enumerate(elements("styles.xml", "{*}cellXfs/*")):
        code = (BUILT_IN_FORMATS | codes).get(item.get("numFmtId", ""), "")
        code = re.sub(r'"[^"]*"|\\.|\[[^hms][^\]]*\]', "", code).lower()
        if "%" in code or (":" in code and not re.search("[dy]|am/", code)):
            is_percentage[b"%d" % style] = "%" in code
    found["hidden"], rest = [], b""
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as stream:
        while block := stream.read(2**20):
            rows, _, rest = (rest + block).rpartition(b"row>")
            found["hidden"] += map(int, re.findall(HIDDEN, rows) if b"hidden=" in rows else ())
            if b"<f" in rows and (formula := re.search(UNCOMPUTED, rows)):
                found.setdefault("formula", (formula[1] + formula[2]).decode())
            cells = re.findall(FORMATTED % b"|".join(is_percentage), rows) if is_percentage else ()
            for letters, row, style, stored in cells:
                column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                # A date that only shows its time of day stays a date.
                if is_percentage[style] or abs(float(stored)) < 400:
                    text = _percentage(stored) if is_percentage[style] else _spelled(timedelta(float(stored)))
                    yield int(row) - 1, column - 1, text


def main() -> None:
    request, found = json.loads(sys.argv[1]), dict[str, Any]()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS refuses the limit, and so does a stricter host.
            resource.setrlimit(resource.RLIMIT_DATA, (request["memory"], request["memory"]))
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", newline="")
    try:
        export(sys.stdin.buffer.read(), request, found)
    except Refusal as refusal:
        found["refusal"] = str(refusal)
    except PasswordError:
        found["refusal"] = "The workbook is protected by a password. Save a copy without one."
    except BaseException as error:  # A panic in calamine's Rust is no Exception.
        if isinstance(error, MemoryError) or "Cell limit" in str(error):
            raise
        found["refusal"] = "The file is damaged, or is an archive or document and not a workbook."
    print("\n" + json.dumps(found), file=sys.stderr)


if __name__ == "__main__":
    main()
