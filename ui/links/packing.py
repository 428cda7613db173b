"""A sheet without loss: as the few parameters of built-in data or a sample, or as compact bytes.

One zlib stream holds a line of JSON and then each column. A column of short decimals is stored as small whole
numbers, any other as doubles. Either way its first bytes come first, then its second bytes, and so on,
because those compress far better side by side.
"""

import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import InputError
from core.numerics.arrays import Array
from core.samples import Sample
from ui.links import version
from ui.links.spelling import Query, read_choice, read_settings, spell_settings
from ui.scene.data_sets import DATA_SETS, built_in
from ui.scene.points import Points, sampled
from ui.scene.sheet import MAX_POINTS, Column, Sheet

PRESET_NAMES = {"data", *(f"sample.{name}" for name in Sample.settings())}
MAX_CELLS = 20_000_000
_MAX_HEADER = 2**18
_MAX_COLUMNS = 1000
_MAX_DECIMALS = 15
_EXACT = 2**52
"""Whole numbers up to this size, and their differences, fit a double."""
_BLANK, _MINUS_ZERO, _LOWEST = range(3)
"""The codes of a column of decimals. Higher ones count up from its lowest value."""
_DAMAGED = "The points are damaged or cut off."

_Codes = NDArray[np.uint64]


def spell_preset(sheet: Sheet) -> dict[str, str] | None:
    """None if only the rows themselves will do."""
    if isinstance(sheet.preset, Sample):
        return {"data": "sample"} | spell_settings(sheet.preset, "sample.", version.SAMPLE)
    if sheet.preset is None:
        return None
    return {} if sheet.preset == version.DATA else {"data": sheet.preset}


def read_preset(query: Query) -> Points:
    name = query.get("data", version.DATA)
    read_choice("data", name, dict.fromkeys([*DATA_SETS, "sample"]))
    if name == "sample":
        return sampled(Sample(**read_settings(Sample, query, "sample.", version.SAMPLE)))
    return built_in(name)


def pack_sheet(sheet: Sheet) -> bytes:
    header: dict[str, Any] = {"v": version.VERSION}
    planes: list[bytes] = []
    if (preset := spell_preset(sheet)) is not None:
        header["recipe"] = preset
    else:
        _check_cells(len(sheet) * len(sheet.columns), MAX_CELLS)
        header |= {"names": sheet.names, "dates": [column.date for column in sheet.columns]}
        if any(column.labels for column in sheet.columns):
            header["labels"] = [column.labels for column in sheet.columns]
        header |= {"uploaded": sheet.uploaded, "rows": len(sheet), "columns": []}
        for column in sheet.columns:
            codes, decimals, lowest = _encode(column.values)
            width = max((int(codes.max(initial=0)).bit_length() + 7) // 8, 1)
            header["columns"].append([width, decimals, lowest])
            planes.append(codes.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :width].T.tobytes())
    # Looking for repeats pays in a link; on a big table it would take seconds.
    packer = zlib.compressobj(9, strategy=zlib.Z_RLE if len(sheet) > 5000 else zlib.Z_DEFAULT_STRATEGY)
    parts = [json.dumps(header, separators=(",", ":")).encode() + b"\n", *planes]
    return b"".join(map(packer.compress, parts)) + packer.flush()


def unpack_sheet(data: bytes, max_cells: int = MAX_CELLS) -> Sheet:
    """Never inflates more than the header has declared, and checks that first."""
    try:
        stream = _Stream(data)
        header = json.loads(stream.line())
        version.check_version(str(header["v"]))
        if "recipe" in header:
            stream.finish()
            return read_preset({name: str(text) for name, text in header["recipe"].items()}).sheet
        return _unpack_table(header, stream, max_cells)
    except InputError:
        raise
    except (zlib.error, ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise InputError(_DAMAGED) from None


class _Stream:
    """Inflates on demand."""

    def __init__(self, data: bytes) -> None:
        self._inflater = zlib.decompressobj()
        self._ready = self._inflater.decompress(data, _MAX_HEADER)

    def line(self) -> bytes:
        line, self._ready = self._ready.split(b"\n", 1)
        return line

    def read(self, size: int) -> bytes:
        if size > len(self._ready):
            self._ready += self._inflater.decompress(self._inflater.unconsumed_tail, size - len(self._ready))
        taken, self._ready = self._ready[:size], self._ready[size:]
        return taken

    def finish(self) -> None:
        """Reaching the end is what makes zlib compare its checksum."""
        if self.read(1) or not self._inflater.eof or self._inflater.unused_data:
            raise InputError(_DAMAGED)


def _unpack_table(header: Any, stream: _Stream, max_cells: int) -> Sheet:
    rows, names, codings = header["rows"], header["names"], header["columns"]
    dates = header["dates"] + [False] * (str(header["v"]) == "1")  # Version 1 marked only the inputs.
    labels = header.get("labels", [[]] * len(names))
    texts = [*names, *(label for some in labels for label in some)]
    if not (
        0 <= rows <= MAX_POINTS and 0 < len(names) <= _MAX_COLUMNS and all(type(t) is str for t in texts)
    ):
        raise InputError(_DAMAGED)
    _check_cells(rows * len(names), max_cells)
    columns = []
    for name, date, some, (width, decimals, lowest) in zip(names, dates, labels, codings, strict=True):
        if not (1 <= width <= 8 and (decimals is None or 0 <= decimals <= _MAX_DECIMALS)):
            raise InputError(_DAMAGED)
        codes = np.zeros((rows, 8), np.uint8)
        codes[:, :width] = np.frombuffer(stream.read(width * rows), np.uint8).reshape(width, rows).T
        columns.append(
            Column(name, _decode(codes.view("<u8")[:, 0], decimals, lowest), bool(date), tuple(some))
        )
    stream.finish()
    return Sheet(tuple(columns), uploaded=bool(header["uploaded"]))


def _check_cells(cells: int, most: int) -> None:
    if cells > most:
        raise InputError(f"The points have {cells:,} cells, and the limit is {most:,}.")


def _encode(column: Array) -> tuple[_Codes, int | None, int]:
    """Codes, with the decimals and the lowest value that `_decode` needs."""
    blank = np.isnan(column)
    known = np.where(blank, column[blank.argmin()], column) if not blank.all() else np.zeros(len(column))
    for decimals in range(_MAX_DECIMALS + 1):
        # A few rows rule out most counts of decimals at no cost.
        if _whole(known[:200], decimals) is not None and (whole := _whole(known, decimals)) is not None:
            lowest = int(whole.min()) if len(whole) else 0
            codes = (whole - lowest).astype(np.uint64) + np.uint64(_LOWEST)
            codes[(known == 0) & np.signbit(known)] = _MINUS_ZERO
            codes[blank] = _BLANK
            return codes, decimals, lowest
    return column.view(np.uint64), None, 0


def _whole(values: Array, decimals: int) -> Array | None:
    """The values without their decimal point, if that loses nothing."""
    whole = np.rint(values * 10**decimals)
    return whole if np.all((np.abs(whole) < _EXACT) & (whole / 10**decimals == values)) else None


def _decode(codes: _Codes, decimals: int | None, lowest: int) -> Array:
    if decimals is None:
        return codes.view("<f8")
    values: Array = (codes.astype(np.float64) - _LOWEST + float(lowest)) / 10**decimals
    values[codes == _MINUS_ZERO] = -0.0
    values[codes == _BLANK] = np.nan
    return values
