"""Finds a job's accounts, a page at a time, on GitHub or in the corpus."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.erasure import forgotten_among
from gitcontribute_server.corpus.jobs.schema import MAX_ACCOUNTS
from gitcontribute_server.corpus.jobs.store import StoredJob, is_public
from gitcontribute_server.corpus.read.actor_search import search_actors
from gitcontribute_server.corpus.read.paging import MAX_SIZE
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.tokens import Tokens
from gitcontribute_server.github.search import RESULT_CAP
from gitcontribute_server.jobs import slicing
from gitcontribute_server.jobs.slicing import Slice
from gitcontribute_server.model.refs import parse_ref

_TRIES = 4

Search = Callable[[pb.SearchUsersRequest], pb.SearchUsersResponse]


@dataclass
class Found:
    """One page."""

    actors: Sequence[pb.Actor | pb.ActorSummary]
    cursor: str
    """Where to go on. Empty at the end."""
    matches: int | None = None
    doubt: str = ""
    """Why some matches may be missing."""
    usage: pb.Usage = field(default_factory=pb.Usage)
    reason: pb.ErrorReason.ValueType = pb.ERROR_REASON_COUNT_MISMATCH
    """For the doubt."""


def query_corpus(corpus: Corpus, job: pb.Job, cursor: str) -> Found:
    query = job.request.corpus_query
    request = pb.SearchActorsRequest()
    request.CopyFrom(query)
    request.page_size, request.include_total = MAX_SIZE, not cursor
    with corpus.view(sees_viewer_scope=not is_public(job.id), snapshot=query.snapshot, cursor=cursor) as view:
        page = search_actors(view, request)
    return Found(page.items, page.next_cursor, None if cursor else page.total.value)


def search_github(search: Search, job: pb.Job, cursor: str) -> Found:
    query = job.request.github_search
    part, *later = map(Slice._make, json.loads(cursor)) if cursor else [slicing.whole(query, job.started_at.seconds)]
    page = search(
        pb.SearchUsersRequest(
            query=slicing.query_of(query, part),
            page=part.page,
            page_size=100,
            sort=pb.USER_SEARCH_SORT_JOINED,  # the one order that does not move
            order=pb.SORT_ORDER_ASCENDING,
        )
    )
    left, doubt = _after(part, page)
    matches = page.total_count if part.is_whole else None
    return Found(page.actors, json.dumps(left + later) if left + later else "", matches, doubt, page.usage)


def _result(actor: pb.Actor | pb.ActorSummary, request: pb.StartJobRequest) -> pb.JobResult:
    result = pb.JobResult(ref=actor.key, actor_key=actor.key, login=actor.login)
    if request.github_search and not (request.facets or request.default_facets):  # GitHub has just said who it is
        result.status = result.reads.add(status=pb.SYNC_STATUS_COMPLETE).status
    return result


def _after(part: Slice, page: pb.SearchUsersResponse) -> tuple[list[Slice], str]:
    """What is left of a slice once this page is read, and any doubt about it."""
    total, doubt = page.total_count, ""
    if total > RESULT_CAP:
        if parts := slicing.split(part, total):
            return parts, ""
        doubt = f"More than {RESULT_CAP:,} matches were made in the same second, and GitHub serves no more of them."
    # If the count has moved, so have the matches between the pages.
    has_moved = part.page > 1 and total != part.total
    if page.incomplete_results or has_moved:
        if part.tries + 1 < _TRIES:
            return [part._replace(tries=part.tries + 1, page=1 if has_moved else part.page)], ""
        doubt = "GitHub kept giving incomplete or shifting results for part of the search."
    return [part._replace(page=page.next_page.value, total=total)] if page.HasField("next_page") else [], doubt


def add_found(stored: StoredJob, found: Found, tokens: Tokens) -> None:
    job = stored.job
    actors = {parse_ref(actor.key).identity: actor for actor in found.actors}
    ids = {f"github:id:{actor.database_id.value}": identity for identity, actor in actors.items()}
    for each in forgotten_among(stored.session, tokens, ids):  # since the page was read
        del actors[ids[each]]
    # Slices overlap, and so do groups.
    missing = set(actors) if job.request.HasField("corpus_query") else stored.missing(actors)
    if job.request.members:  # the job's `accounts` may name them by login
        unnamed = stored.missing(actor.login.lower() for actor in actors.values())
        missing = {identity for identity in missing if actors[identity].login.lower() in unnamed}
    new = [(identity, _result(actor, job.request)) for identity, actor in actors.items() if identity in missing]
    stored.add_accounts(new[: MAX_ACCOUNTS - job.accounts])
    stored.listing_cursor = found.cursor
    if found.matches is not None:
        job.matches.value = found.matches
    is_full = job.accounts >= MAX_ACCOUNTS
    job.is_listed = is_full or not found.cursor
    if found.doubt:
        job.reason, job.detail = found.reason, found.doubt
    if job.is_listed and job.accounts < job.matches.value:
        if is_full:
            job.reason, job.detail = pb.ERROR_REASON_MAX_ITEMS, f"A job takes at most {MAX_ACCOUNTS:,} accounts."
        elif job.request.github_search and not job.reason:
            job.reason = pb.ERROR_REASON_COUNT_MISMATCH
            job.detail = (
                f"GitHub counted {job.matches.value:,} matches, and {job.accounts:,} were found. "
                "The rest left the search while it ran, are forgotten, or were never served."
            )
