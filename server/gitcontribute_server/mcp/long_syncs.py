"""Turns what a sync had no time for into a job."""

from datetime import timedelta
from typing import Any

from gitcontribute import Client, GitContributeError
from gitcontribute_server.mcp.answers import Json

_STOPPED_FOR_TIME = {"deadline_exceeded", "github_rate_limited"}
# A job has no such bounds, so a sync that was given one never becomes a job.
_BOUNDS = {"max_requests", "max_pages", "max_items_per_user", "limit"}
_SHARED_WITH_JOBS = {"start", "end", "organization_node_id", "include_private", "full"}


def leave_the_rest_to_a_job(client: Client, arguments: dict[str, Any], reply: Json, elapsed: timedelta) -> Json:
    """What to add to the sync's answer. The job skips what the sync has read."""
    rest = _unfinished_projects(reply) if "projects" in arguments else _unfinished_accounts(reply)
    if not rest or arguments.keys() & _BOUNDS:
        return {}
    shared = {name: value for name, value in arguments.items() if name in _SHARED_WITH_JOBS}
    try:
        job = client.github.start_job(**rest, **shared, max_age=arguments.get("max_age", timedelta()) + elapsed).job
    except GitContributeError as error:
        return {"no_job_for_the_rest": error.message}
    return {"job": {"id": job.id, "state": str(job.state)}}


def _unfinished_projects(reply: Json) -> dict[str, Any]:
    projects = [result["project"] for result in reply["results"] if result["status"] == "retryable"]
    return {"projects": projects} if projects else {}


def _unfinished_accounts(reply: Json) -> dict[str, Any]:
    stopped = [result for result in reply["results"] if result["reason"] in _STOPPED_FOR_TIME]
    accounts = list(dict.fromkeys(result["ref"] for result in stopped))
    facets = sorted({result["facet"] for result in stopped if result["facet"]})
    return {"accounts": accounts, "facets": facets} if stopped else {}
