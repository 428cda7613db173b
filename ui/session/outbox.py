"""Files on their way to the browser, in pieces, so that no reply is large and none of them is held whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_PIECE_BYTES = 2_000_000


@dataclass(frozen=True)
class Piece:
    serial: int
    name: str
    keep: bool
    """Whether the file is a sheet for the snapshot, and not a download."""
    data: bytes
    first: bool
    last: bool


@dataclass
class _Transfer:
    name: str
    keep: bool
    parts: Iterator[bytes]
    rest: memoryview = memoryview(b"")  # noqa: RUF009 (immutable)
    first: bool = True


class Outbox:
    """A queue of files. Each piece is sent with every reply until the browser confirms it."""

    def __init__(self) -> None:
        self._transfers: list[_Transfer] = []
        self._unconfirmed: list[Piece] = []
        self._serial = 0
        self.kept: set[str] = set()
        """The names of the files that the browser keeps, or is being sent to keep."""

    def add(self, name: str, parts: Iterable[bytes], keep: bool = False) -> None:
        """`parts` is read lazily, as the browser confirms pieces. An empty part waits for the next reply."""
        self._transfers.append(_Transfer(name, keep, iter(parts)))

    def keep_only(self, names: Iterable[str]) -> None:
        self.kept &= set(names)
        self._transfers = [
            transfer for transfer in self._transfers if not transfer.keep or transfer.name in self.kept
        ]

    def confirm(self, serial: int) -> None:
        self._unconfirmed = [piece for piece in self._unconfirmed if piece.serial > serial]

    @property
    def waiting(self) -> bool:
        return bool(self._transfers)

    @property
    def unconfirmed(self) -> list[Piece]:
        return list(self._unconfirmed)

    def top_up(self) -> None:
        while self._transfers and (room := _PIECE_BYTES - sum(len(p.data) for p in self._unconfirmed)) > 0:
            transfer = self._transfers.pop(0)  # One that fails is gone.
            part: bytes | memoryview | None = transfer.rest or next(transfer.parts, None)
            if part is not None:
                self._transfers.insert(0, transfer)
                if not part:
                    return
            view = memoryview(part or b"")
            self._serial += 1
            data, transfer.rest = bytes(view[:room]), view[room:]
            self._unconfirmed.append(
                Piece(self._serial, transfer.name, transfer.keep, data, transfer.first, part is None)
            )
            transfer.first = False
