"""Every RPC, with the least role that may call it, its lane and its handler. One that is not here is not served."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import stats
from gitcontribute_server.corpus.history import snapshots
from gitcontribute_server.corpus.read import actor_search, actors, evidence, facets, members
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model.roles import Role
from gitcontribute_server.service import contributions, jobs, schedules, syncing
from gitcontribute_server.service.audit.handler import audit_actors
from gitcontribute_server.service.backend import Call
lazy from gitcontribute_server.corpus.export.stream import export
lazy from gitcontribute_server.corpus.history import changes, forget, prune, watching
lazy from gitcontribute_server.service.rules.evaluation import evaluate_rule

type Lane = Literal["read", "write", "stream", "watcher"]
"""Each has its own places among the calls that run at once, so that slow calls never hold up reads."""

type Handler = Callable[[Call, Any], Any]
"""Takes a valid request. Returns the response, or for a stream an iterator of them."""


MIB = 1024 * 1024
_FEW_ACTORS = 10


class Rpc(NamedTuple):
    role: Role
    lane: Lane
    handler: Handler
    max_bytes: int = MIB
    """A larger request is refused before it is parsed. A ref takes up to about 64 bytes."""
    allows_keyless: bool = False
    """A caller without a key may call it whatever its role, so the handler must heed `Call.sees_viewer_scope`."""
    is_heavy: Callable[[Any], bool] = lambda request: False
    """Whether a read can keep a core busy for long. Few of those run at once, so that look-ups stay quick."""


def _at_snapshot(read: Callable[[View, Any], Any]) -> Handler:
    def handler(call: Call, request: Any) -> Any:
        cursor = getattr(request, "cursor", "")
        corpus = call.backend.corpus
        with corpus.view(sees_viewer_scope=call.sees_viewer_scope, snapshot=request.snapshot, cursor=cursor) as view:
            view.hides_private_names = getattr(request, "hide_private_names", False)
            response = read(view, request)
            response.snapshot = response.snapshot or view.token
            return response

    return handler


def _on_corpus(write: Callable[[Corpus, Any], Any]) -> Handler:
    return lambda call, request: write(call.backend.corpus, request)


def _is_of_many(request: Any) -> bool:
    return not 0 < len(request.actors) <= _FEW_ACTORS


def _export(call: Call, request: pb.ExportRequest) -> Any:
    return export(call.backend.corpus, request, sees_viewer_scope=call.sees_viewer_scope)


def _watch_changes(call: Call, request: pb.WatchChangesRequest) -> Any:
    corpus = call.backend.corpus
    return watching.watch_changes(corpus, request, call.is_listening, sees_viewer_scope=call.sees_viewer_scope)


# A lambda keeps a large module from loading until its RPC is called, so that a short command starts sooner.
RPCS = {
    "GetActors": Rpc("public", "read", _at_snapshot(actors.get_actors)),
    "SearchActors": Rpc("public", "read", _at_snapshot(actor_search.search_actors)),
    "GetActorFacets": Rpc("public", "read", _at_snapshot(facets.get_actor_facets)),
    "ReadActorFacet": Rpc("public", "read", _at_snapshot(facets.read_actor_facet)),
    "ListMembers": Rpc("public", "read", _at_snapshot(members.list_members)),
    "SearchContributions": Rpc("public", "read", _at_snapshot(contributions.search)),
    "ListContributionPeriods": Rpc("public", "read", _at_snapshot(contributions.list_periods)),
    "SummarizeContributions": Rpc("public", "read", _at_snapshot(contributions.summarize), is_heavy=_is_of_many),
    "EvaluateRule": Rpc(
        "public", "read", _at_snapshot(lambda *call: evaluate_rule(*call)), max_bytes=16 * MIB, is_heavy=lambda _: True
    ),
    "ListObservations": Rpc("public", "read", _at_snapshot(evidence.list_observations)),
    "GetStats": Rpc("public", "read", _at_snapshot(stats.get_stats)),
    "ListChanges": Rpc("public", "read", _at_snapshot(lambda *call: changes.list_changes(*call)), is_heavy=_is_of_many),
    "WatchChanges": Rpc("public", "watcher", _watch_changes),
    "GetSnapshot": Rpc("public", "read", _at_snapshot(snapshots.get_snapshot)),
    "ListSnapshots": Rpc("public", "read", _at_snapshot(snapshots.list_snapshots)),
    "Export": Rpc("public", "stream", _export, max_bytes=8 * MIB),
    "NameSnapshot": Rpc("sync", "write", _on_corpus(snapshots.name_snapshot)),
    "RemoveSnapshotName": Rpc("admin", "write", _on_corpus(snapshots.remove_snapshot_name)),
    "ForgetActors": Rpc("admin", "write", _on_corpus(lambda *call: forget.forget_actors(*call))),
    "Prune": Rpc("admin", "write", _on_corpus(lambda *call: prune.prune(*call))),
    "SearchUsers": Rpc("sync", "write", syncing.search_users, allows_keyless=True),
    "SyncActors": Rpc("sync", "write", syncing.sync_actors, allows_keyless=True),
    "SyncProjects": Rpc("sync", "write", syncing.sync_projects, allows_keyless=True),
    "SyncUsers": Rpc("sync", "write", syncing.primitive(pb.FACET_PROFILE), allows_keyless=True),
    "SyncUserSocialAccounts": Rpc("sync", "write", syncing.primitive(pb.FACET_SOCIAL_ACCOUNTS), allows_keyless=True),
    "SyncUserOrganizations": Rpc("sync", "write", syncing.primitive(pb.FACET_ORGANIZATIONS), allows_keyless=True),
    "SyncUserPinnedItems": Rpc("sync", "write", syncing.primitive(pb.FACET_PINNED_ITEMS), allows_keyless=True),
    "SyncUserRepositories": Rpc("sync", "write", syncing.primitive(None), allows_keyless=True),
    "SyncUserContributions": Rpc("sync", "write", syncing.primitive(pb.FACET_CONTRIBUTIONS), allows_keyless=True),
    "AuditActors": Rpc("sync", "write", audit_actors, max_bytes=8 * MIB, allows_keyless=True),
    "Diagnose": Rpc("sync", "write", syncing.diagnose),
    "StartJob": Rpc("sync", "write", jobs.start_job, max_bytes=64 * MIB, allows_keyless=True),
    "GetJob": Rpc("sync", "write", jobs.get_job, allows_keyless=True),
    "ListJobs": Rpc("sync", "write", jobs.list_jobs, allows_keyless=True),
    "ListJobResults": Rpc("sync", "write", jobs.list_job_results, allows_keyless=True),
    "CancelJob": Rpc("sync", "write", jobs.cancel_job, allows_keyless=True),
    "WatchJob": Rpc("sync", "stream", jobs.watch_job, allows_keyless=True),
    "AddSchedule": Rpc("sync", "write", schedules.add_schedule, max_bytes=64 * MIB),
    "ListSchedules": Rpc("sync", "write", schedules.list_schedules),
    "RemoveSchedule": Rpc("sync", "write", schedules.remove_schedule),
}
