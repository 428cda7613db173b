"""A program that writes one sheet of a workbook as a spreadsheet would save it as text, in bounded memory.

It takes a request as JSON in its argument and the workbook on standard input. The sheet goes to standard
output, and its notes on it, as JSON, to standard error. It imports nothing of the project, to start quickly.
"""

import csv
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import islice
from typing import IO, Any
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

CELLS_TO_SEARCH = 5_000_000
BUILT_IN_FORMATS = {"9": "%", "10": "%", "20": "h:m", "21": "h:m:s", "45": "m:s", "46": "h:m", "47": "m:s"}
_CELL = rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")'
_VALUE = rb"(?:<f[^>]*>(?:[^<]*</f>)?)?<(?:\w+:)?v>([^<]+)"
FORMATTED = _CELL + rb'(?=[^>]*\bs="(%s)")(?![^>]*\bt="[^n])[^>]*(?<!/)>' + _VALUE
HIDDEN = rb'row (?=[^>]*\bhidden="[1t])[^>]*?\br="(\d+)"'
UNCOMPUTED = _CELL + rb'(?![^>]*\bt="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
OPEN_PERCENTAGE = rb'office:value-type="percentage"([^>]*?) office:value="([^"]+)"'
OPEN_MINUTES = (
    rb'office:value-type="time"([^>]*?) office:time-value="PT0+H(\d+)M([\d.]+)S"(?=[^>]*><text:p>\2:\d\d[^:])'
)


class Refusal(Exception):
    pass


def exported(data: bytes, request: dict[str, Any]) -> tuple[bytes, dict[str, Any]]:
    """The sheet's text, and the notes on it. Running out of memory is left to the caller."""
    text, found = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", newline=""), dict[str, Any]()
    try:
        _write(data, request, text, found)
    except Refusal as refusal:
        found["refusal"] = str(refusal)
    except PasswordError:
        found["refusal"] = "The workbook is protected by a password. Save a copy without one."
    except BaseException as error:  # A panic in calamine's Rust is no Exception.
        if isinstance(error, MemoryError) or "Cell limit" in str(error):
            raise
        found["refusal"] = "The file is damaged, or is an archive or document and not a workbook."
    return text.detach().getvalue().replace(b"\0", b""), found


def _write(data: bytes, request: dict[str, Any], text: IO[str], found: dict[str, Any]) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    parts = {member.filename: member.file_size for member in archive.infolist()} if archive else {}
    if (size := sum(parts.values())) > request["unpacked"]:
        sizes = f"{size / 2**20:,.0f} MB, and the limit is {request['unpacked'] // 2**20} MB"
        raise Refusal(f"The workbook unpacks to {sizes}. Save the sheet as CSV.")
    is_excel = "content.xml" not in parts
    data = _open_document_as_shown(archive) if archive and not is_excel else data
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
    shown = shown if archive else _old_minutes(data, sheet)
    merged = {start: end[0] for start, end in (sheet.merged_cell_ranges if is_excel else ())}
    writer, room = csv.writer(text, delimiter="\t", lineterminator="\n"), request["text"]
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
    if isinstance(cell, date) and cell.year <= 1900 and (span := _since_day_zero(cell)).days < 59:
        cell = span  # A time past 24:00, which calamine takes for a day in January 1900.
    if isinstance(cell, timedelta):
        return _duration(cell.total_seconds())
    text = " ".join(str(getattr(cell, "value", cell)).split())
    return re.sub(r"^(-?)PT(\d+)H(\d\d)M([\d.]+)S$", r"\1\2:\3:\4", text) if "PT" in text else text


def _since_day_zero(day: date) -> timedelta:
    return datetime.fromisoformat(day.isoformat()) - datetime(1899, 12, 31)


def _duration(seconds: float, has_hours: bool = True) -> str:
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    lead = f"{minutes // 60:.0f}:{minutes % 60:02.0f}" if has_hours else f"{minutes:.0f}"
    return f"{'-' * (seconds < 0)}{lead}:{rest:06.3f}"


def _percentage(stored: bytes) -> str:
    return _spelled(float(Decimal(repr(float(stored))) * 100)) + "%"


def _open_document_as_shown(archive: zipfile.ZipFile) -> bytes:
    def as_text(attributes: bytes, text: bytes) -> bytes:
        return b'office:value-type="string"%s office:string-value="%s"' % (attributes, text)

    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name in {"mimetype", "META-INF/manifest.xml", "content.xml"} & set(archive.namelist()):
            part = archive.read(name)
            part = re.sub(OPEN_PERCENTAGE, lambda cell: as_text(cell[1], _percentage(cell[2]).encode()), part)
            part = re.sub(OPEN_MINUTES, lambda cell: as_text(cell[1], b"%s:%s" % (cell[2], cell[3])), part)
            packed.writestr(name, part)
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
    formats = {}
    for style, item in enumerate(elements("styles.xml", "{*}cellXfs/*")):
        code = (BUILT_IN_FORMATS | codes).get(item.get("numFmtId", ""), "")
        code = re.sub(r'"[^"]*"|\\.|\[[^hms][^\]]*\]', "", code).lower()
        if "%" in code or (":" in code and not re.search("[dy]|am/", code)):
            formats[b"%d" % style] = code
    found["hidden"], rest = [], b""
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as stream:
        while block := stream.read(2**20):
            rows, _, rest = (rest + block).rpartition(b"row>")
            found["hidden"] += map(int, re.findall(HIDDEN, rows) if b"hidden=" in rows else ())
            if b"<f" in rows and (formula := re.search(UNCOMPUTED, rows)):
                found.setdefault("formula", (formula[1] + formula[2]).decode())
            cells = re.findall(FORMATTED % b"|".join(formats), rows) if formats else ()
            for letters, row, style, stored in cells:
                column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                if "%" in formats[style]:
                    yield int(row) - 1, column - 1, _percentage(stored)
                elif abs(days := float(stored)) < 400:  # A date that only shows its time of day stays a date.
                    yield int(row) - 1, column - 1, _duration(86_400 * days, "h" in formats[style])


def _old_minutes(data: bytes, sheet: CalamineSheet) -> Iterator[tuple[int, int, str]]:
    """The cells of an .xls that show minutes and seconds: those that change once such formats are erased."""
    own = re.findall(rb"(?s)\x1e\x04.\0(..).\0[\0\1](?:\[\0?)?(?:m\0?)+(?:\]\0?)?(?:\\\0?)?:", data, re.I)
    style = rb"(?s)(\xe0\0\x14\0..)(?:%s)" % b"|".join(map(re.escape, [b"\x2d\0", b"\x2f\0", *own]))
    if (plain := re.sub(style, lambda found: found[1] + bytes(2), data)) == data or not sheet.start:
        return
    bare = CalamineWorkbook.from_filelike(io.BytesIO(plain)).get_sheet_by_name(sheet.name)
    for row, cells in enumerate(zip(sheet.iter_rows(), bare.iter_rows(), strict=True)):
        for column, (cell, days) in enumerate(zip(*cells, strict=True), sheet.start[1]):
            if isinstance(days, int | float) and not isinstance(cell, int | float) and abs(days) < 400:
                yield row, column, _duration(86_400 * days, has_hours=False)


def main() -> None:
    request = json.loads(sys.argv[1])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS refuses the limit, and so does a stricter host.
            resource.setrlimit(resource.RLIMIT_DATA, (request["memory"], request["memory"]))
    text, found = exported(sys.stdin.buffer.read(), request)
    sys.stdout.buffer.write(text)
    print("\n" + json.dumps(found), file=sys.stderr)


if __name__ == "__main__":
    main()
