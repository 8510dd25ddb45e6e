"""Rows as Parquet, sent a row group at a time. Only an export in this format imports it, since pyarrow is an extra."""

import io
import json
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from gitcontribute_server.corpus.export.columns import Column, ColumnType
from gitcontribute_server.corpus.export.text_formats import PIECE_BYTES, Piece
from gitcontribute_server.corpus.sql import Row

WRITER_VERSION = pa.__version__
_GROUP_ROWS = 65_536

_TYPES: dict[ColumnType, pa.DataType] = {
    "text": pa.string(),
    "list": pa.list_(pa.string()),
    "integer": pa.int64(),
    "boolean": pa.bool_(),
    "timestamp": pa.timestamp("us", "UTC"),
    "date": pa.date32(),
}
_NULLABLE_IN_PANDAS = {"integer": ("int64", "Int64"), "boolean": ("bool", "boolean")}


class Parquet:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._types = [column.type for column in columns]
        fields = [(column.name, _TYPES[column.type]) for column in columns]
        self._schema = pa.schema(fields, metadata={"pandas": _for_pandas(columns)})
        self._waiting = self._table([])
        self._sink = io.BytesIO()
        self._writer = pq.ParquetWriter(self._sink, self._schema, compression="zstd")

    def opening(self) -> Iterator[Piece]:
        return self._written(0)

    def pieces(self, rows: Sequence[Row]) -> Iterator[Piece]:
        if rows:
            self._waiting = pa.concat_tables([self._waiting, self._table(rows)])
        while len(self._waiting) >= _GROUP_ROWS:
            yield from self._row_group(_GROUP_ROWS)

    def closing(self) -> Iterator[Piece]:
        if len(self._waiting):
            yield from self._row_group(len(self._waiting))
        self._writer.close()
        yield from self._written(0)

    def _table(self, rows: Sequence[Row]) -> pa.Table:
        arrays = [_array([row[place] for row in rows], kind) for place, kind in enumerate(self._types)]
        return pa.Table.from_arrays(arrays, schema=self._schema)

    def _row_group(self, rows: int) -> Iterator[Piece]:
        # As one chunk, so that the bytes do not depend on how the rows came in.
        self._writer.write_table(self._waiting.slice(0, rows).combine_chunks())
        self._waiting = self._waiting.slice(rows)
        return self._written(rows)

    def _written(self, rows: int) -> Iterator[Piece]:
        """Empties the sink. The writer counts its own offsets."""
        data = self._sink.getvalue()
        self._sink.seek(0)
        self._sink.truncate()
        for start in range(0, len(data), PIECE_BYTES):
            yield data[start : start + PIECE_BYTES], rows if start + PIECE_BYTES >= len(data) else 0


def _array(cells: list[Any], kind: ColumnType) -> pa.Array[Any]:
    if kind in ("timestamp", "date"):
        return pa.array(cells, pa.string()).cast(_TYPES[kind])
    if kind == "list":
        cells = [None if cell is None else cell.split() for cell in cells]
    return pa.array(cells, _TYPES[kind])


def _for_pandas(columns: Sequence[Column]) -> str:
    """Without this, pandas reads integers with nulls as floats, and booleans with nulls as objects."""
    described = [
        {"name": column.name, "field_name": column.name, "pandas_type": types[0], "numpy_type": types[1]}
        for column in columns
        if (types := _NULLABLE_IN_PANDAS.get(column.type))
    ]
    return json.dumps({"index_columns": [], "columns": [{**each, "metadata": None} for each in described]})
