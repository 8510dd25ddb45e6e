"""Runs a tool through the SDK, within the time that MCP clients allow a call."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from gitcontribute import Client, DeadlineExceededError, in_batches
from gitcontribute_server.mcp import privacy
from gitcontribute_server.mcp.advice import notes_on
from gitcontribute_server.mcp.answers import Json, shorten
from gitcontribute_server.mcp.long_syncs import leave_the_rest_to_a_job
from gitcontribute_server.mcp.offer import Offer
from gitcontribute_server.mcp.pages import PAGE_SIZE, page_of_people, read_people_cursor
from gitcontribute_server.mcp.tools import Tool

CALL_SECONDS = 40.0
"""Most clients give up on a call after 60."""

type Progress = Callable[[int, int], None]
"""Is told how much of a job is done, and of how much."""

PROJECT_SECONDS = 25.0
"""A sync of projects begins no page after this, which leaves time to finish those under way."""


def call(client: Client, offer: Offer, tool: Tool, arguments: dict[str, Any], progress: Progress) -> Json:
    """Takes checked arguments. Raises the SDK's errors."""
    is_public = not (offer.include_private or privacy.needs_viewer_scope(tool, arguments))
    caller = client.public_only() if is_public else client
    fields = tool.descriptor.input_type.fields_by_name
    arguments = privacy.with_fixed_arguments(tool, offer, arguments)
    if "cursor" in fields:
        arguments["page_size"] = arguments.get("page_size") or PAGE_SIZE
    if "max_duration" in fields:
        arguments["max_duration"] = timedelta(seconds=PROJECT_SECONDS)
    skipped, began = 0, time.monotonic()
    if tool.rpc == "EvaluateRule" and (cursor := arguments.pop("cursor", "")):
        skipped, arguments["snapshot"] = read_people_cursor(cursor)
    unseen = _never_seen(caller, arguments["users"]) if tool.rpc == "AuditActors" else set()

    reply = getattr(getattr(caller, tool.group), tool.method)(**arguments, timeout=CALL_SECONDS)
    if tool.descriptor.server_streaming:
        reply = _follow(reply, progress)
    facts = reply.to_dict()
    if is_public:
        privacy.restore_coverage_of_contributions(client, tool, facts)
    answer = shorten(facts, tool.descriptor.output_type)

    if tool.rpc == "EvaluateRule":
        answer = page_of_people(answer, skipped)
    if unseen and (first := _first_sightings(facts["results"], unseen)):
        answer["first_seen_now"] = first
    if tool.rpc.startswith("Sync"):
        answer |= leave_the_rest_to_a_job(caller, arguments, facts, timedelta(seconds=time.monotonic() - began))
    notes = notes_on(answer, tool, offer, only_public_work=privacy.leaves_out_private_work(tool, offer, arguments))
    return answer | {"notes": notes} if notes else answer


def _never_seen(client: Client, refs: list[str]) -> set[str]:
    return {each.ref for each in in_batches(client.corpus.get_actors, refs).results if not each.actor}


def _first_sightings(results: list[Json], unseen: set[str]) -> list[str]:
    """An audit passes a login that it has nothing to compare with, which an agent must not take for proof."""
    return [
        each["ref"] for each in results if each["finding"] == "ok" and each["newly_pinned"] and each["ref"] in unseen
    ]


def _follow(steps: Any, progress: Progress) -> Any:
    """The job as it stands when it ends, or when the call's time is up."""
    reported = -1
    try:
        for step in steps:
            job = step.job
            of_projects = job.project_progress is not None
            done, total = (int(job.project_progress * 100), 100) if of_projects else (job.done, job.accounts)
            if done > reported:  # MCP asks that progress only grow
                progress(reported := done, total)
    except DeadlineExceededError:
        if reported < 0:
            raise
    return step
