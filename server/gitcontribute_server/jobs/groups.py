"""Lists the organizations and teams of a job's `members` from GitHub, one to a page."""

from collections.abc import Callable

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.members import members_of
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.jobs.listing import Found
from gitcontribute_server.model.refs import parse_group

Sync = Callable[[pb.SyncActorsRequest], pb.SyncActorsResponse]

_WAS_READ = (pb.SYNC_STATUS_COMPLETE, pb.SYNC_STATUS_FRESH, pb.SYNC_STATUS_PARTIAL)


class Unlisted(Exception):
    """A group has no list. An older one is not used in its place, or a schedule would never be seen to fail."""

    def __init__(self, result: pb.SyncResult, usage: pb.Usage) -> None:
        self.result, self.usage = result, usage


def list_group(corpus: Corpus, sync: Sync, job: pb.Job, cursor: str) -> Found:
    at, groups = int(cursor or 0), job.request.members
    organization, team = parse_group(groups[at])
    request = pb.SyncActorsRequest(users=[f"@{organization}"], facets=[pb.FACET_TEAMS if team else pb.FACET_MEMBERS])
    if job.request.HasField("max_age"):
        request.max_age.CopyFrom(job.request.max_age)
    reply = sync(request)
    [result] = reply.results
    if result.status == pb.SYNC_STATUS_NOT_APPLICABLE:
        result.reason, result.detail = pb.ERROR_REASON_ORGANIZATION_NOT_FOUND, "It is not an organization."
    elif result.status == pb.SYNC_STATUS_NOT_FOUND:
        result.reason, result.detail = pb.ERROR_REASON_ORGANIZATION_NOT_FOUND, "GitHub finds no such organization."
    elif result.status in _WAS_READ:
        with corpus.view(sees_viewer_scope=True) as view:
            people = members_of(view, names.resolve(view, [result.actor_key])[0].actor_id, team)
            actors = list(names.summaries(view, people.actor_ids).values())
        if actors or people.complete:
            found = Found(actors, str(at + 1) if at + 1 < len(groups) else "", usage=reply.usage)
            if not people.complete:
                found.doubt = f"The list of {groups[at]} may be short. {people.coverage.detail}"
                found.reason = people.coverage.reason or found.reason
            return found
    result.reason = result.reason or pb.ERROR_REASON_NOT_FOUND
    result.detail = f"The members of {groups[at]} cannot be listed. {result.detail}"
    raise Unlisted(result, reply.usage)
