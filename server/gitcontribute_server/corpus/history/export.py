"""A snapshot as a set of files, streamed. The server writes the bytes, so that every client gets the same ones."""

import csv
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from importlib.metadata import version
from itertools import islice
from typing import Any

from pydantic_core import to_json
from sqlalchemy import func, select

from gitcontribute import PermissionDeniedError, SnapshotExpiredError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.history.export_tables import TABLES, ExportTable, Source
from gitcontribute_server.corpus.history.snapshots import committed_at
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.read.actors import load_actors
from gitcontribute_server.corpus.read.paging import Position, in_order, keyset
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import actor_versions, at_snapshot
from gitcontribute_server.corpus.sql import Query, Row, one_of
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model.cells import spelt_time
from gitcontribute_server.model.spreadsheets import inert

FORMAT_VERSION = 1
_PIECE_ROWS, _PIECE_BYTES = 500, 2**20
_ROWS_IN_MEMORY = 20_000
"""Of sets and contributions. Only one actor with more than this takes more."""

_actor = actor_versions.c
# By GitHub's numeric ID, and then the few actors that have none.
_WALKS = [
    {
        resumed: Query(
            in_order(select(_actor.actor_id, key).where(among, at_snapshot(actor_versions)), [key], resumed=resumed)
        )
        for resumed in (False, True)
    }
    for key, among in (
        (_actor.database_id, _actor.database_id.is_not(None)),
        (_actor.key, _actor.database_id.is_(None)),
    )
]
_SIZES = [
    Query(
        select(table.c.actor_id, func.count())
        .where(one_of(table.c.actor_id, "ids"), at_snapshot(table))
        .group_by(table.c.actor_id)
    )
    for table in (schema.set_members, schema.day_versions, schema.item_versions, project_items)
]
_ERASURES = Query(select(func.count()).select_from(schema.forgotten))
_HOST = Query(select(schema.corpus.c.github_host))


class _File:
    """One table's rows as text, with the count and the hash of what went out."""

    def __init__(self, table: ExportTable, suffix: str) -> None:
        self.table = table
        self.name = f"{table.name}.{suffix}"
        self._is_csv = suffix == "csv"
        self._rows = self._bytes = 0
        self._hash = hashlib.sha256()

    def opening(self) -> pb.ExportResponse:
        # Without the byte-order mark, Excel reads UTF-8 as another encoding.
        return self._piece([f"\ufeff{','.join(self.table.columns)}\n".encode()] if self._is_csv else [], 0)

    def pieces(self, rows: Iterable[Row]) -> Iterator[pb.ExportResponse]:
        lines = self._lines(rows)
        while run := list(islice(lines, _PIECE_ROWS)):
            # So many rows of the longest text would pass the limit on a message.
            step = len(run) if sum(map(len, run)) <= _PIECE_BYTES else 1
            for start in range(0, len(run), step):
                yield self._piece(run[start : start + step], step)

    def description(self) -> dict[str, Any]:
        measures = {"rows": self._rows, "bytes": self._bytes, "sha256": self._hash.hexdigest()}
        return {"name": self.name, **measures, "columns": self.table.columns}

    def _lines(self, rows: Iterable[Row]) -> Iterator[bytes]:
        if self._is_csv:
            return _csv_lines(rows)
        columns = self.table.columns
        return (to_json(dict(zip(columns, row, strict=True))) + b"\n" for row in rows)

    def _piece(self, lines: list[bytes], rows: int) -> pb.ExportResponse:
        data = b"".join(lines)
        self._hash.update(data)
        self._rows += rows
        self._bytes += len(data)
        return pb.ExportResponse(file=self.name, data=data, rows=rows)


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


class _Export:
    """Reads in short transactions, and sends between them: a slow client must not hold the database's log open."""

    def __init__(self, corpus: Corpus, request: pb.ExportRequest, sees_viewer_scope: bool) -> None:
        self._corpus, self._sees_viewer_scope, self._private = corpus, sees_viewer_scope, request.include_private
        suffix = "csv" if request.format == pb.EXPORT_FORMAT_CSV else "jsonl"
        self._files = [_File(table, suffix) for table in TABLES]
        with corpus.view(sees_viewer_scope=sees_viewer_scope, snapshot=request.snapshot) as view:
            self.snapshot = view.token
            self._erasures = view.scalar(_ERASURES)
            self._manifest = {
                "snapshot": view.token,
                "committed_at": spelt_time(committed_at(view, view.commit)),
                "github_host": view.scalar(_HOST) if view.commit.revision else None,
                "versions": {"export": FORMAT_VERSION, "gitcontribute": version("gitcontribute")},
                "format": suffix,
                "include_private": request.include_private,
                "contributions_withheld": not sees_viewer_scope,
            }

    def pieces(self) -> Iterator[pb.ExportResponse]:
        yield from (file.opening() for file in self._files)
        for ids in self._runs_of_actors():
            with self._reading() as (named, caller):
                actors = load_actors(named, ids)
                source = Source({actor_id: actors[actor_id] for actor_id in ids}, named, caller)
                pieces = [piece for file in self._files for piece in file.pieces(file.table.rows(source))]
            yield from pieces
        manifest = {**self._manifest, "files": [file.description() for file in self._files]}
        yield pb.ExportResponse(file="manifest.json", data=f"{json.dumps(manifest, indent=2)}\n".encode())

    def _runs_of_actors(self) -> Iterator[list[int]]:
        for walk in _WALKS:
            after: Position | None = None
            while True:
                with self._reading() as (named, _):
                    page = named.rows(walk[after is not None], **keyset(after, _PIECE_ROWS))
                    ids = [actor_id for actor_id, _ in page]
                    sizes: Counter[int] = Counter()
                    for query in _SIZES:
                        sizes.update(dict(named.rows(query, ids=ids)))
                if not page:
                    break
                yield from _runs(ids, sizes)
                after = page[-1][1:]

    @contextmanager
    def _reading(self) -> Iterator[tuple[View, View]]:
        """Opening the view fails if the snapshot was pruned meanwhile."""
        with self._corpus.view(sees_viewer_scope=self._sees_viewer_scope, snapshot=self.snapshot) as caller:
            caller.hides_private_names = not self._private
            if caller.scalar(_ERASURES) != self._erasures:
                raise SnapshotExpiredError("An actor was forgotten during the export, which may hold it. Export again.")
            yield View(caller, caller.tokens, sees_viewer_scope=self._private, snapshot=self.snapshot), caller


def _runs(ids: list[int], sizes: Counter[int]) -> Iterator[list[int]]:
    run: list[int] = []
    rows = 0
    for actor_id in ids:
        if run and rows + sizes[actor_id] > _ROWS_IN_MEMORY:
            yield run
            run, rows = [], 0
        run.append(actor_id)
        rows += sizes[actor_id]
    yield run


def export(corpus: Corpus, request: pb.ExportRequest, *, sees_viewer_scope: bool) -> Iterator[pb.ExportResponse]:
    if request.include_private and not sees_viewer_scope:
        raise PermissionDeniedError("This key sees only public facts. Export without private names, or use another.")
    running = _Export(corpus, request, sees_viewer_scope)
    for piece in running.pieces():
        piece.snapshot = running.snapshot
        yield piece
