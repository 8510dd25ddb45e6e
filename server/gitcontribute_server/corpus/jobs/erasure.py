"""Takes forgotten accounts out of every schedule and job. In a job their rows stay, nameless, so that counts add up."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import batched

from sqlalchemy import or_, select

from gitcontribute import InvalidRefError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.schedules import StoredSchedule, lock_every_schedule
from gitcontribute_server.corpus.jobs.schema import job_accounts, jobs
from gitcontribute_server.corpus.jobs.store import StoredJob
from gitcontribute_server.corpus.read.names import NOBODY, resolve, resolve_refs
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import forgotten
from gitcontribute_server.corpus.sql import Query, Session, one_of
from gitcontribute_server.corpus.tokens import Tokens
from gitcontribute_server.model.projects import parse_project
from gitcontribute_server.model.refs import ACCOUNT_TYPES, Ref, number_in, parse_group, parse_ref

_BLANK = "[forgotten]"
_TERM = re.compile(r'(?:"[^"]*"|\S)+')
_NAMING_QUALIFIER = re.compile(r"^(user|org|repo):", re.IGNORECASE)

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


def forgotten_among(session: Session, tokens: Tokens, identities: Iterable[str]) -> list[str]:
    """The identities of refs that are a forgotten account's ID, or a login that it had."""

    def as_barred(identity: str) -> str:
        return identity.split(":", 2)[2] if identity.startswith("github:") else f"login:{identity}"

    found = []
    for some in batched(identities, 10_000, strict=False):
        by_digest = {tokens.tombstone(as_barred(identity)): identity for identity in some}
        found += [by_digest[digest] for (digest,) in session.rows(_TOMBSTONES, digests=list(by_digest))]
    return found


def forget_in_jobs(view: View, actors: list[pb.Actor]) -> None:
    """Call it within a write transaction, before the actors' rows are erased."""
    logins = {login.lower() for actor in actors for login in (actor.login, *actor.aliases) if login}
    node_ids = {actor.node_id.value for actor in actors if actor.node_id.value}
    refs = [Ref(node_id=node_id, database_id=number_in(node_id, ACCOUNT_TYPES)) for node_id in node_ids]
    refs += [Ref(database_id=actor.database_id.value) for actor in actors if actor.database_id.value]
    identities = logins | {ref.identity for ref in refs}
    keys = {actor.key for actor in actors if actor.key} | {f"github:login:{login}" for login in logins}
    names = identities | node_ids
    organizations = {name.lower() for a in actors if a.kind == pb.ACTOR_KIND_ORGANIZATION for name in a.aliases}

    # Schedules come first. A job that one starts meanwhile is then either among the jobs below, or without the account.
    own = {match.actor_id for match in resolve(view, [actor.key for actor in actors if actor.key])}
    holders = zip(logins, resolve_refs(view, [Ref(login=login) for login in logins]), strict=True)
    of_others = {login for login, holder in holders if holder.actor_id not in (NOBODY, *own)}
    for stored_schedule in lock_every_schedule(view):
        _forget_in_schedule(view, stored_schedule, identities - of_others, names, organizations)

    every_job = view.rows(_LOCK_ALL)
    statuses: dict[str, dict[int, int]] = defaultdict(dict)
    for job_id, position, status, actor_key in view.rows(_NAMED, identities=list(identities), keys=list(keys)):
        if not actor_key or actor_key in keys:  # else the login led to another of its holders
            statuses[job_id][position] = status
    for job_id, facts in every_job:
        if job_id in statuses or _blank_names(pb.Job.FromString(facts), names, organizations):
            stored = StoredJob(view, job_id)
            stored.save_accounts(dict.fromkeys(statuses[job_id], forgotten_result()), statuses[job_id].values())
            blanked = _blank_names(stored.job, names, organizations)
            if stored.is_running and ("organization_node_id" in blanked or (blanked and not stored.job.is_listed)):
                stored.fail(pb.ERROR_REASON_FORGOTTEN, "Its request named an account that was forgotten.")
            stored.save()


def _forget_in_schedule(
    session: Session, stored: StoredSchedule, identities: set[str], names: set[str], organizations: set[str]
) -> None:
    """It goes on for its other accounts and projects. With none left, or with its query blanked, it stops."""
    schedule, listed = stored.schedule, stored.accounts(session)
    accounts = [ref for ref in listed if parse_ref(ref).identity not in identities]
    job = pb.Job(request=schedule.request)
    before, after = schedule.request, job.request
    after.projects[:] = [each for each in before.projects if parse_project(each).owner not in identities]
    is_blanked = bool(set(_blank_names(job, names, organizations)) - {"members"})
    after.members[:] = [each for each in before.members if parse_group(each)[0] not in identities]
    is_emptied = any((listed, before.projects, before.members)) and not any((accounts, after.projects, after.members))
    if accounts != listed or after != before:
        schedule.request.CopyFrom(after)
        if is_blanked or is_emptied:
            schedule.ClearField("next_run_at")
            schedule.reason = pb.ERROR_REASON_FORGOTTEN
            schedule.detail = "Its request named an account that was forgotten. Replace it, or remove it."
        stored.request_digest = ""
        stored.save(session, accounts)


def _blank_names(job: pb.Job, names: set[str], organizations: set[str]) -> list[str]:
    """Blanks the terms of a request that mean one of these accounts. Returns the fields that held any.

    A place, a language or a phrase that is spelt like a login is not the account, and nor is a company like a user's.
    """

    def blank(term: re.Match[str]) -> str:
        text = _NAMING_QUALIFIER.sub("", term[0].lstrip("-(")).strip("\"'(),")
        owner = text.removeprefix("https://github.com/").partition("/")[0]
        return _BLANK if text in names or {_identity(text), _identity(owner)} & names else term[0]

    def blank_company(term: re.Match[str]) -> str:
        return blank(term) if term[0].startswith("@") or term[0].lower() in organizations else term[0]

    request, query, blanked = job.request, job.request.corpus_query, []
    for message, field, replacement in (
        (request, "github_search", blank),
        (request, "organization_node_id", blank),
        (query, "query", blank),
        (query, "organization", blank),
        (query, "repository", blank),
        (query, "company", blank_company),
    ):
        text = getattr(message, field)
        if (without := _TERM.sub(replacement, text)) != text:
            setattr(message, field, without)
            blanked.append(field)
    if (groups := [_TERM.sub(blank, group) for group in request.members]) != request.members:
        request.members[:] = groups
        blanked.append("members")
    is_quoted = job.reason in (pb.ERROR_REASON_ORGANIZATION_NOT_FOUND, pb.ERROR_REASON_INVALID_ARGUMENT)
    if (blanked and is_quoted) or ("members" in blanked and job.detail):
        job.detail = "It quoted the request, which named an account that was forgotten."
    return blanked


def _identity(text: str) -> str:
    try:
        return parse_ref(text).identity
    except InvalidRefError:
        return ""
