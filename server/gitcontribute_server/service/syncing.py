"""The RPCs that reach GitHub. The specification's six primitives are thin calls of SyncActors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.model import facets
from gitcontribute_server.service.access import require_viewer_scope
from gitcontribute_server.service.backend import Call
lazy from gitcontribute_server.sync.plan import check_one_year
lazy from gitcontribute_server.sync.syncer import Syncer


@contextmanager
def syncer_for(call: Call) -> Iterator[Syncer]:
    """Holds one of the server's places for syncs."""
    with call.backend.sync_places.held_by(call.caller):
        yield call.backend.syncer


def search_users(call: Call, request: pb.SearchUsersRequest) -> pb.SearchUsersResponse:
    with syncer_for(call) as syncer:
        return syncer.search_users(request, call.seconds_left(), call.when_ended)


def sync_actors(call: Call, request: pb.SyncActorsRequest) -> pb.SyncActorsResponse:
    with syncer_for(call) as syncer:
        return syncer.sync_actors(request, call.seconds_left(), call.when_ended, public_only=not call.sees_viewer_scope)


def sync_projects(call: Call, request: pb.SyncProjectsRequest) -> pb.SyncProjectsResponse:
    if request.include_private:
        require_viewer_scope(call, "include_private")
    with syncer_for(call) as syncer:
        return syncer.sync_projects(request, call.seconds_left(), call.when_ended)


def diagnose(call: Call, request: pb.DiagnoseRequest) -> pb.DiagnoseResponse:
    with syncer_for(call) as syncer:
        return syncer.diagnose(request, call.seconds_left(), call.when_ended)


def primitive(facet: pb.Facet.ValueType | None) -> Callable[[Call, Any], pb.SyncActorsResponse]:
    """Syncs one facet, or with None the one that the request's `relationship` names.

    A primitive's response has the fields of SyncActorsResponse, and so is the same on the wire.
    """
    return lambda call, request: sync_actors(call, _as_sync_actors(request, facet))


def _as_sync_actors(request: Any, facet: pb.Facet.ValueType | None) -> pb.SyncActorsRequest:
    fields = {field.name: value for field, value in request.ListFields()}
    if "limit" in fields:
        fields["pinned_limit"] = fields.pop("limit")
    facet = facet or facets.BY_RELATIONSHIP.get(fields.pop("relationship", None))
    if not facet:
        raise InvalidArgumentError("relationship is required: owned, affiliated or contributed.")
    general = pb.SyncActorsRequest(facets=[facet], **fields)
    if facet == pb.FACET_CONTRIBUTIONS:
        check_one_year(general)
    return general
