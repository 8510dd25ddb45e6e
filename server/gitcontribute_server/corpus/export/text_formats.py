"""Rows as JSON Lines or CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import islice

from pydantic_core import to_json

from gitcontribute_server.corpus.export.columns import Column
from gitcontribute_server.corpus.sql import Row
from gitcontribute_server.model.spreadsheets import inert

type Piece = tuple[bytes, int]
"""Bytes of a file, and how many rows they complete."""

PIECE_BYTES = 2**20
_PIECE_ROWS = 500


class JsonLines:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._names = [column.name for column in columns]

    def opening(self) -> Iterator[Piece]:
        yield b"", 0

    def pieces(self, rows: Sequence[Row]) -> Iterator[Piece]:
        return _in_pieces(to_json(dict(zip(self._names, row, strict=True))) + b"\n" for row in rows)

    def closing(self) -> Iterable[Piece]:
        return ()


class Csv:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._header = ",".join(column.name for column in columns)

    def opening(self) -> Iterator[Piece]:
        # Without the byte-order mark, Excel reads UTF-8 as another encoding.
        yield f"\ufeff{self._header}\n".encode(), 0

    def pieces(self, rows: Sequence[Row]) -> Iterator[Piece]:
        return _in_pieces(_csv_lines(rows))

    def closing(self) -> Iterable[Piece]:
        return ()


def _in_pieces(lines: Iterator[bytes]) -> Iterator[Piece]:
    while run := list(islice(lines, _PIECE_ROWS)):
        # So many rows of the longest text would pass the limit on a message.
        step = len(run) if sum(map(len, run)) <= PIECE_BYTES else 1
        for start in range(0, len(run), step):
            yield b"".join(run[start : start + step]), step


class _Echo:
    """A file whose `write` gives the text back, so that `writerow` returns its line."""

    write = staticmethod(str)


class _Flag(IntEnum):
    """Numbers that print as JSON's booleans do, since CSV leaves only numbers unquoted."""

    false = 0
    true = 1

    def __str__(self) -> str:
        return self.name


def _csv_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    """Text is quoted and null is not, so that null and empty text differ."""
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_STRINGS, lineterminator="\n")
    for row in rows:
        cells = [inert(cell) if type(cell) is str else _Flag(cell) if type(cell) is bool else cell for cell in row]
        yield writer.writerow(cells).encode()
