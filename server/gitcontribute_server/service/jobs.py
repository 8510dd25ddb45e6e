"""The RPCs of jobs. A caller without a key starts public jobs, and is told of no others."""

from collections.abc import Iterator

from gitcontribute import v1 as pb
from gitcontribute_server.service.access import require_viewer_scope
from gitcontribute_server.service.backend import Call
lazy from gitcontribute_server.corpus.jobs import store


def start_job(call: Call, request: pb.StartJobRequest) -> pb.StartJobResponse:
    if request.include_private:
        require_viewer_scope(call, "include_private")
    if request.members:
        require_viewer_scope(call, "members")
    return call.backend.jobs.start(request, public_only=not call.sees_viewer_scope)


def list_jobs(call: Call, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
    return call.backend.jobs.list_jobs(request, public_only=not call.sees_viewer_scope)


def get_job(call: Call, request: pb.GetJobRequest) -> pb.GetJobResponse:
    _check_visible(call, request.id)
    return call.backend.jobs.get(request)


def list_job_results(call: Call, request: pb.ListJobResultsRequest) -> pb.ListJobResultsResponse:
    _check_visible(call, request.id)
    return call.backend.jobs.list_results(request)


def cancel_job(call: Call, request: pb.CancelJobRequest) -> pb.CancelJobResponse:
    _check_visible(call, request.id)
    return call.backend.jobs.cancel(request)


def watch_job(call: Call, request: pb.WatchJobRequest) -> Iterator[pb.WatchJobResponse]:
    _check_visible(call, request.id)
    return call.backend.jobs.watch(request, call.is_listening)


def _check_visible(call: Call, job_id: str) -> None:
    if not (call.sees_viewer_scope or store.is_public(job_id)):
        raise store.no_such_job(job_id)
