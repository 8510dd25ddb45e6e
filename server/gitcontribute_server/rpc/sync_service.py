"""SyncService: the six primitives are thin calls of SyncActors."""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from gitcontribute import InvalidArgumentError, ServerBusyError
from gitcontribute import v1 as pb
from gitcontribute_server import facets
from gitcontribute_server.rpc.dispatch import Caller, Handler

if TYPE_CHECKING:
    from gitcontribute_server.sync.syncer import Syncer

MAX_SYNCS = 64
"""Each holds a thread while it waits for GitHub. The server has more, so reads always find one."""

_PRIMITIVES = {
    "SyncUsers": pb.FACET_PROFILE,
    "SyncUserSocialAccounts": pb.FACET_SOCIAL_ACCOUNTS,
    "SyncUserOrganizations": pb.FACET_ORGANIZATIONS,
    "SyncUserPinnedItems": pb.FACET_PINNED_ITEMS,
    "SyncUserRepositories": None,
    "SyncUserContributions": pb.FACET_CONTRIBUTIONS,
}


def sync_handlers(syncer: Callable[[], Syncer]) -> dict[str, Handler]:
    places = threading.BoundedSemaphore(MAX_SYNCS)

    def run(method: Callable[..., Any], request: Any, caller: Caller) -> Any:
        if not places.acquire(blocking=False):
            raise ServerBusyError(f"The server is running {MAX_SYNCS} syncs. Try again later, or start a job.")
        try:
            seconds = caller.context.time_remaining()
            return method(request, math.inf if seconds is None else seconds, partial(_when_ended, caller))
        finally:
            places.release()

    def primitive(facet: pb.Facet.ValueType | None) -> Handler:
        # Its response has the fields of SyncActorsResponse, and so is the same on the wire.
        return lambda request, caller: run(syncer().sync_actors, _as_sync_actors(request, facet), caller)

    return {
        "SearchUsers": lambda request, caller: run(syncer().search_users, request, caller),
        "SyncActors": lambda request, caller: run(syncer().sync_actors, request, caller),
        "StartJob": lambda request, _: syncer().jobs.start(request),
        "GetJob": lambda request, _: syncer().jobs.get(request),
        "ListJobs": lambda request, _: syncer().jobs.list_jobs(request),
        "ListJobResults": lambda request, _: syncer().jobs.list_results(request),
        "WatchJob": lambda request, caller: syncer().jobs.watch(request, partial(_is_listening, caller)),
        "CancelJob": lambda request, _: syncer().jobs.cancel(request),
        **{name: primitive(facet) for name, facet in _PRIMITIVES.items()},
    }


def _when_ended(caller: Caller, callback: Callable[[], None]) -> None:
    if not caller.context.add_callback(callback):  # gRPC drops the callback of a call that has already ended
        callback()


def _is_listening(caller: Caller) -> bool:
    caller.check()
    return caller.context.is_active()


def _as_sync_actors(request: Any, facet: pb.Facet.ValueType | None) -> pb.SyncActorsRequest:
    fields = {field.name: value for field, value in request.ListFields()}
    if "limit" in fields:
        fields["pinned_limit"] = fields.pop("limit")
    facet = facet or facets.BY_RELATIONSHIP.get(fields.pop("relationship", None))
    if not facet:
        raise InvalidArgumentError("relationship is required: owned, affiliated or contributed.")
    return pb.SyncActorsRequest(facets=[facet], **fields)
