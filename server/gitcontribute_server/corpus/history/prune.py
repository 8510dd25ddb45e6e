"""Deletes the history that no kept snapshot can see, and the jobs that had ended by then."""

from sqlalchemy import ColumnElement, Table, and_, except_, exists, or_, select, union_all

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.deleting import TABLES, Deletion, delete_rows, editing
from gitcontribute_server.corpus.history.snapshots import first_snapshot_from
from gitcontribute_server.corpus.jobs import pruning
from gitcontribute_server.corpus.read.schema import snapshot_names
from gitcontribute_server.corpus.schema import coverage, facet_heads, observations, payloads, period_versions, revisions
from gitcontribute_server.corpus.sql import Query, number
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model import times

_FLOOR = number("floor")
"""Every revision from this one on is kept."""

_named, _observation = snapshot_names.c, observations.c


def _is_kept(table: Table) -> ColumnElement[bool]:
    seen_by_name = exists().where(_named.number >= table.c.since, _named.number < table.c.until).correlate(table)
    return or_(table.c.until > _FLOOR, seen_by_name)


_IS_OLD = and_(_observation.revision <= _FLOOR, _observation.observed_at < number("before"))
_EVIDENCE = [
    *(select(table.c.observation_id).where(_is_kept(table)) for table in (coverage, period_versions)),
    select(facet_heads.c.held_id),
    select(facet_heads.c.attempt_id),
]
# EXCEPT, as PostgreSQL runs a large NOT IN row by row.
_SPENT_OBSERVATIONS = except_(select(_observation.id).where(_IS_OLD).correlate(None), *_EVIDENCE)
_SPENT_PAYLOADS = except_(
    select(payloads.c.id).correlate(None),
    select(_observation.payload_id).where(~_IS_OLD),
    select(_observation.payload_id).where(_observation.id.in_(union_all(*_EVIDENCE))),
)
_DELETIONS = [
    Deletion(payloads, payloads.c.id.in_(_SPENT_PAYLOADS)),
    Deletion(observations, _observation.id.in_(_SPENT_OBSERVATIONS)),
    *(Deletion(table, ~_is_kept(table), is_seen=False) for table in TABLES if "until" in table.c),
    *(Deletion(table, doomed) for table, doomed in pruning.DOOMED_ROWS.items()),
    Deletion(revisions, and_(revisions.c.number < _FLOOR, revisions.c.number.not_in(select(_named.number)))),
]
_SPARED = Query(select(_named.name).where(_named.number < _FLOOR).order_by(_named.number, _named.name))


def prune(corpus: Corpus, request: pb.PruneRequest) -> pb.PruneResponse:
    if not request.HasField("before"):
        raise InvalidArgumentError("before is missing. Give the time up to which history may go.")
    before = times.micros(request.before)
    with editing(corpus, dry_run=request.dry_run) as view:
        floor = first_snapshot_from(view, before)[0].revision
        if view.dialect.name == "postgresql":
            # Unlike a read, pruning goes through whole tables. Planned as a read is, it takes quadratic time.
            view.cursor.execute("SET LOCAL enable_seqscan = on; SET LOCAL enable_nestloop = off")
        job_ids = pruning.ended_before(view, before)
        deleted = delete_rows(view, _DELETIONS, dry_run=request.dry_run, floor=floor, before=before, job_ids=job_ids)
        return pb.PruneResponse(
            snapshots=sum(each.rows for each in deleted if each.table == revisions.name),
            deleted=deleted,
            spared_names=[name for (name,) in view.rows(_SPARED, floor=floor)],
        )
