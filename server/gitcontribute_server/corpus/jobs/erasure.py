"""Takes forgotten accounts out of every job. Their rows stay, without names, so that the counts still add up."""

import re
from collections import defaultdict
from collections.abc import Iterable

from google.protobuf.message import Message
from sqlalchemy import or_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.schema import job_accounts, jobs
from gitcontribute_server.corpus.jobs.store import StoredJob
from gitcontribute_server.corpus.schema import forgotten
from gitcontribute_server.corpus.sql import Query, Session, one_of
from gitcontribute_server.corpus.tokens import Tokens
from gitcontribute_server.model.refs import ACCOUNT_TYPES, Ref, number_in

_BLANK = "[forgotten]"
_WORD = re.compile(r"github:id:\d+|[\w-]+(?:=+|\[bot\])?", re.IGNORECASE)
_PADDED_WORD = re.compile(r"[\w+/-]+=*")  # a legacy node ID is base64

_account = job_accounts.c
_LOCK_ALL = Query(select(jobs.c.id, jobs.c.facts).order_by(jobs.c.id).with_for_update())
_TOMBSTONES = Query(select(forgotten.c.digest).where(one_of(forgotten.c.digest, "digests")))
_NAMED = Query(
    select(*_account["job_id", "position", "status", "actor_key"]).where(
        or_(one_of(_account.identity, "identities"), one_of(_account.actor_key, "keys"))
    )
)


def forgotten_result() -> pb.JobResult:
    detail = "This account was forgotten, and is never stored again."
    read = pb.JobRead(status=pb.SYNC_STATUS_FAILED, reason=pb.ERROR_REASON_FORGOTTEN, detail=detail)
    return pb.JobResult(status=pb.SYNC_STATUS_FAILED, reads=[read])


def not_forgotten(
    session: Session, tokens: Tokens, actors: Iterable[pb.Actor | pb.ActorSummary]
) -> list[pb.Actor | pb.ActorSummary]:
    by_digest = {tokens.tombstone(actor.database_id.value or actor.node_id.value): actor for actor in actors}
    for (digest,) in session.rows(_TOMBSTONES, digests=list(by_digest)):
        del by_digest[digest]
    return list(by_digest.values())


def forget_in_jobs(session: Session, actors: list[pb.Actor]) -> None:
    """Call it within a write transaction."""
    logins = {login.lower() for actor in actors for login in (actor.login, *actor.aliases) if login}
    node_ids = {actor.node_id.value for actor in actors if actor.node_id.value}
    refs = [Ref(node_id=node_id, database_id=number_in(node_id, ACCOUNT_TYPES)) for node_id in node_ids]
    refs += [Ref(database_id=actor.database_id.value) for actor in actors if actor.database_id.value]
    identities = logins | {ref.identity for ref in refs}
    keys = {actor.key for actor in actors if actor.key} | {f"github:login:{login}" for login in logins}

    every_job = session.rows(_LOCK_ALL)
    statuses: dict[str, dict[int, int]] = defaultdict(dict)
    for job_id, position, status, actor_key in session.rows(_NAMED, identities=list(identities), keys=list(keys)):
        if not actor_key or actor_key in keys:  # else the login led to another of its holders
            statuses[job_id][position] = status
    names = identities | node_ids
    for job_id, facts in every_job:
        if job_id in statuses or _blank_names(pb.Job.FromString(facts), names):
            stored = StoredJob(session, job_id)
            stored.save_accounts(dict.fromkeys(statuses[job_id], forgotten_result()), statuses[job_id].values())
            _forget_in_request(stored, names)
            stored.save()


def _forget_in_request(stored: StoredJob, names: set[str]) -> None:
    job = stored.job
    scope = job.request.organization_node_id
    was_named = _blank_names(job, names)
    if stored.is_running and (job.request.organization_node_id != scope or (was_named and not job.is_listed)):
        stored.fail(pb.ERROR_REASON_FORGOTTEN, "Its request named an account that was forgotten.")


def _blank_names(job: pb.Job, names: set[str]) -> bool:
    """Returns whether it held any."""

    def blank(word: re.Match[str]) -> str:
        text = word[0].lstrip("-")  # a search negates with it
        is_named = text in names or text.lower() in names or f"github:id:{number_in(text, ACCOUNT_TYPES)}" in names
        return _BLANK if is_named else word[0]

    query = job.request.corpus_query
    texts: list[tuple[Message, str]] = [(job.request, "github_search"), (job.request, "organization_node_id")]
    texts += [(query, name) for name in ("query", "company", "location", "organization", "repository")]
    if job.reason in (pb.ERROR_REASON_ORGANIZATION_NOT_FOUND, pb.ERROR_REASON_INVALID_ARGUMENT):
        texts.append((job, "detail"))  # these quote the request
    found = False
    for message, field in texts:
        text = getattr(message, field)
        if (blanked := _WORD.sub(blank, _PADDED_WORD.sub(blank, text))) != text:
            setattr(message, field, blanked)
            found = True
    return found
