"""Pages of jobs and of their results. They show the present: jobs are no part of a snapshot."""

from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Table, func, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.schema import job_accounts, jobs
from gitcontribute_server.corpus.jobs.store import PUBLIC_PREFIX, StoredJob
from gitcontribute_server.corpus.read.paging import Page, in_order
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import Query, Session, one_of, string
from gitcontribute_server.corpus.tokens import Commit, Tokens


class Present(View):
    """Its cursors name no revision, so that pruning expires none of them."""

    def __init__(self, session: Session, tokens: Tokens, cursor: str) -> None:
        Session.__init__(self, session.cursor, session.dialect)
        self.tokens = tokens
        self.commit = Commit(0, 0)
        self.bookmark = tokens.read_cursor(cursor) if cursor else None


def list_jobs(
    session: Session, tokens: Tokens, request: pb.ListJobsRequest, *, public_only: bool
) -> pb.ListJobsResponse:
    response = pb.ListJobsResponse()
    states = [request.state] if request.state else pb.JobState.values()
    _fill(
        Present(session, tokens, request.cursor),
        request,
        response,
        jobs,
        among=states,
        ids=f"{PUBLIC_PREFIX * public_only}%",
    )
    return response


def list_results(session: Session, tokens: Tokens, request: pb.ListJobResultsRequest) -> pb.ListJobResultsResponse:
    response = pb.ListJobResultsResponse()
    job_id, statuses = StoredJob(session, request.id).job.id, list(request.statuses) or pb.SyncStatus.values()
    _fill(Present(session, tokens, request.cursor), request, response, job_accounts, among=statuses, job=job_id)
    return response


def _fill(view: View, request: Any, response: Any, table: Table, **values: Any) -> None:
    page = Page(view, request)
    in_page, count = _queries(table, resumed=bool(page.after))
    rows = view.rows(in_page, **values, **page.keyset)
    response.next_cursor = page.fill(response.items, [row[1:] for row in rows], (row[0] for row in rows))
    if request.include_total:
        response.total.value = view.scalar(count, **values)


@cache
def _queries(table: Table, *, resumed: bool) -> tuple[Query, Query]:
    where: list[ColumnElement[bool]]
    if table is jobs:
        keys, where = [jobs.c.started_at, jobs.c.id], [one_of(jobs.c.state, "among"), jobs.c.id.like(string("ids"))]
    else:
        keys, where = [table.c.position], [table.c.job_id == string("job"), one_of(table.c.status, "among")]
    in_page = in_order(select(table.c.facts, *keys).where(*where), keys, resumed=resumed, descending=table is jobs)
    return Query(in_page), Query(select(func.count()).select_from(table).where(*where))
