"""The RPCs of schedules. Their jobs read the viewer scope, so a caller who keeps to what is public has none of them."""

from gitcontribute import v1 as pb
from gitcontribute_server.service.access import require_viewer_scope
from gitcontribute_server.service.backend import Call
lazy from gitcontribute_server.jobs import schedules


def add_schedule(call: Call, request: pb.AddScheduleRequest) -> pb.AddScheduleResponse:
    require_viewer_scope(call, "A schedule")
    return schedules.add(call.backend.corpus, call.backend.jobs, request)


def list_schedules(call: Call, request: pb.ListSchedulesRequest) -> pb.ListSchedulesResponse:
    require_viewer_scope(call, "A schedule")
    return schedules.list_schedules(call.backend.corpus, request)


def remove_schedule(call: Call, request: pb.RemoveScheduleRequest) -> pb.RemoveScheduleResponse:
    require_viewer_scope(call, "A schedule")
    return schedules.remove(call.backend.corpus, request)
