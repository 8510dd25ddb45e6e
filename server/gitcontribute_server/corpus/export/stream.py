"""A snapshot as a set of files, streamed. The server writes the bytes, so that every client gets the same ones."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from itertools import batched
from typing import Any

from sqlalchemy import func, select

from gitcontribute import InvalidArgumentError, PermissionDeniedError, SnapshotExpiredError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.export.choice import Choice, identity_of
from gitcontribute_server.corpus.export.columns import Column
from gitcontribute_server.corpus.export.privacy import Pseudonyms, Redaction
from gitcontribute_server.corpus.export.tables import ACTOR_TABLES, PROJECT_COVERAGE, ExportTable, Source
from gitcontribute_server.corpus.export.text_formats import Csv, JsonLines, Piece
from gitcontribute_server.corpus.history.snapshots import get_snapshot
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.actors import load_actors
from gitcontribute_server.corpus.read.paging import Position, in_order, keyset
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import actor_versions, at_snapshot
from gitcontribute_server.corpus.sql import Query, Row, one_of
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model.cells import nullable, spellings
lazy from gitcontribute_server.corpus.export.parquet import WRITER_VERSION, Parquet

type Encoder = JsonLines | Csv | Parquet

FORMAT_VERSION = 2
_ACTORS_AT_ONCE = 500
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


class _File:
    """One table, with the count and the hash of what went out."""

    def __init__(self, table: ExportTable, suffix: str, redaction: Redaction) -> None:
        self.table, self.name, self._redaction = table, f"{table.name}.{suffix}", redaction
        self._encoder = _encoder_of(suffix)(redaction.columns)
        self._rows = self._bytes = 0
        self._hash = hashlib.sha256()

    def opening(self) -> Iterator[pb.ExportResponse]:
        return self._sent(self._encoder.opening())

    def pieces(self, rows: Iterable[Row]) -> Iterator[pb.ExportResponse]:
        return self._sent(self._encoder.pieces(self._redaction.rows(rows)))

    def closing(self) -> Iterator[pb.ExportResponse]:
        return self._sent(self._encoder.closing())

    def description(self) -> dict[str, Any]:
        measures = {"rows": self._rows, "bytes": self._bytes, "sha256": self._hash.hexdigest()}
        return {"name": self.name, **measures, "columns": [column.name for column in self._redaction.columns]}

    def column_descriptions(self) -> dict[str, Any]:
        columns = [column.description() for column in self._redaction.columns]
        return {"columns": columns, "left_out": self._redaction.left_out}

    def _sent(self, pieces: Iterable[Piece]) -> Iterator[pb.ExportResponse]:
        for data, rows in pieces:
            self._hash.update(data)
            self._rows += rows
            self._bytes += len(data)
            yield pb.ExportResponse(file=self.name, data=data, rows=rows)


def _encoder_of(suffix: str) -> Callable[[Sequence[Column]], Encoder]:
    if suffix != "parquet":
        return Csv if suffix == "csv" else JsonLines
    try:
        return Parquet
    except ModuleNotFoundError:
        raise InvalidArgumentError(
            "Parquet needs pyarrow. Install GitContribute with its extra `parquet` where the corpus is served, "
            "or choose another format."
        ) from None


class _Export:
    """Reads in short transactions, and sends between them: a slow client must not hold the database's log open."""

    def __init__(self, corpus: Corpus, request: pb.ExportRequest, sees_viewer_scope: bool) -> None:
        self._corpus, self._sees_viewer_scope, self._private = corpus, sees_viewer_scope, request.include_private
        suffix = spellings(pb.ExportFormat)[request.format] or "jsonl"
        with corpus.view(sees_viewer_scope=sees_viewer_scope, snapshot=request.snapshot) as view:
            self.snapshot = view.token
            self._erasures = view.scalar(_ERASURES)
            self._pseudonyms = Pseudonyms(view.tokens.secret, identity_of(request)) if request.pseudonymize else None
            self._choice = Choice(self._named(view), view, request, self._pseudonyms)
            about = get_snapshot(view, pb.GetSnapshotRequest())
            host = view.github_host

        def file(table: ExportTable) -> _File:
            columns = [Column(*each) for each in table.columns.items()]
            redaction = Redaction(columns, include_email=request.include_email, pseudonyms=self._pseudonyms)
            return _File(table, suffix, redaction)

        self._of_actors, self._of_owners = [file(table) for table in ACTOR_TABLES], [file(PROJECT_COVERAGE)]
        libraries = {"pyarrow": WRITER_VERSION} if suffix == "parquet" else {}
        self._manifest = {
            "snapshot": self.snapshot,
            "snapshot_names": None if request.pseudonymize else list(about.names),  # a name may be someone's login
            "committed_at": nullable(about, "committed_at")[0],
            "github_host": host,
            "versions": {"export": FORMAT_VERSION, "gitcontribute": version("gitcontribute"), **libraries},
            "format": suffix,
            "chosen_by": self._choice.description,
            "include_private": request.include_private,
            "include_email": request.include_email,
            "pseudonymized": request.pseudonymize,
            "contributions_withheld": not sees_viewer_scope,
        }

    def pieces(self) -> Iterator[pb.ExportResponse]:
        files = [*self._of_actors, *self._of_owners]
        for file in files:
            yield from file.opening()
        for page in self._in_order(self._choice.actor_ids):
            for run in self._runs(page):
                yield from self._rows_of(run, self._of_actors)
        for page in self._in_order(self._choice.owners):
            yield from self._rows_of(page, self._of_owners)
        for file in files:
            yield from file.closing()
        columns = _json_file("columns.json", {file.name: file.column_descriptions() for file in files})
        yield columns
        described = {"name": columns.file, "sha256": hashlib.sha256(columns.data).hexdigest()}
        listed = [file.description() for file in files]
        yield _json_file("manifest.json", {**self._manifest, "files": listed, "columns_file": described})

    def _rows_of(self, ids: Sequence[int], files: Sequence[_File]) -> Iterator[pb.ExportResponse]:
        with self._reading() as (named, caller):
            found = load_actors(named, ids)
            actors = {actor_id: found[actor_id] for actor_id in ids}
            source = Source(actors, named, caller, self._choice.repository_ids, self._choice.owners)
            pieces = [piece for file in files for piece in file.pieces(file.table.rows(source))]
        yield from pieces

    def _in_order(self, ids: Iterable[int] | None) -> Iterable[Sequence[int]]:
        """Pages of those of these actors that the export may name. None stands for all."""
        if ids is None and not self._pseudonyms:
            return self._pages_of_everyone()
        ranked: list[tuple[Any, int]] = []
        for page in self._pages_of_everyone() if ids is None else batched(ids, _ACTORS_AT_ONCE, strict=False):
            with self._reading() as (named, _):
                ranked += ((self._rank(actor), actor_id) for actor_id, actor in names.summaries(named, page).items())
        ranked.sort()
        return batched((actor_id for _, actor_id in ranked), _ACTORS_AT_ONCE, strict=False)

    def _rank(self, actor: pb.ActorSummary) -> Any:
        if self._pseudonyms:
            return self._pseudonyms.of("actor", actor.key)
        return (0, actor.database_id.value) if actor.HasField("database_id") else (1, actor.key)

    def _pages_of_everyone(self) -> Iterator[Sequence[int]]:
        for walk in _WALKS:
            after: Position | None = None
            while True:
                with self._reading() as (named, _):
                    page = named.rows(walk[after is not None], **keyset(after, _ACTORS_AT_ONCE))
                if not page:
                    break
                yield [actor_id for actor_id, _ in page]
                after = page[-1][1:]

    def _runs(self, page: Sequence[int]) -> Iterator[list[int]]:
        """Cuts a page of actors so that each part's rows fit in memory."""
        sizes: Counter[int] = Counter()
        with self._reading() as (named, _):
            for query in _SIZES:
                sizes.update(dict(named.rows(query, ids=list(page))))
        run: list[int] = []
        rows = 0
        for actor_id in page:
            if run and rows + sizes[actor_id] > _ROWS_IN_MEMORY:
                yield run
                run, rows = [], 0
            run.append(actor_id)
            rows += sizes[actor_id]
        yield run

    def _named(self, caller: View) -> View:
        return caller if self._private else caller.as_public()

    @contextmanager
    def _reading(self) -> Iterator[tuple[View, View]]:
        """Opening the view fails if the snapshot was pruned meanwhile."""
        with self._corpus.view(sees_viewer_scope=self._sees_viewer_scope, snapshot=self.snapshot) as caller:
            if caller.scalar(_ERASURES) != self._erasures:
                raise SnapshotExpiredError("An actor was forgotten during the export, which may hold it. Export again.")
            named = self._named(caller)
            caller.hides_private_names = not self._private
            yield named, caller


def _json_file(name: str, content: Any) -> pb.ExportResponse:
    return pb.ExportResponse(file=name, data=f"{json.dumps(content, indent=2)}\n".encode())


def export(corpus: Corpus, request: pb.ExportRequest, *, sees_viewer_scope: bool) -> Iterator[pb.ExportResponse]:
    if request.include_private and not sees_viewer_scope:
        raise PermissionDeniedError("This key sees only public facts. Export without private names, or use another.")
    if request.include_email and request.pseudonymize:
        raise InvalidArgumentError("An e-mail address names its owner. Ask for addresses or for pseudonyms, not both.")
    running = _Export(corpus, request, sees_viewer_scope)
    for piece in running.pieces():
        piece.snapshot = running.snapshot
        yield piece
