"""Says which tool mends an error, or a gap in an answer."""

from collections.abc import Iterator

from gitcontribute import GitContributeError
from gitcontribute_server.mcp.answers import Json
from gitcontribute_server.mcp.offer import Offer
from gitcontribute_server.mcp.tools import Tool

_SYNC_OF_FACET = {
    "profile": "SyncUsers",
    "social_accounts": "SyncUserSocialAccounts",
    "organizations": "SyncUserOrganizations",
    "pinned_items": "SyncUserPinnedItems",
    "repositories_owned": "SyncUserRepositories",
    "repositories_affiliated": "SyncUserRepositories",
    "repositories_contributed": "SyncUserRepositories",
    "contributions": "SyncUserContributions",
}
_NEW_SNAPSHOT = "GetSnapshot gives a snapshot."
_REMEDIES = {
    "invalid_ref": "SearchActors finds an account by its name.",
    "invalid_uri": "GetActorFacets gives the URIs.",
    "invalid_snapshot": _NEW_SNAPSHOT,
    "snapshot_expired": _NEW_SNAPSHOT,
    "organization_not_found": "SearchUsers finds an organization with `type:org`.",
    "github_rate_limited": "StartJob waits out limits.",
    "deadline_exceeded": "Ask for less, or have StartJob sync it.",
}
_FOR_THE_USER = {
    "github_token_required",
    "github_token_rejected",
    "github_unreachable",
    "host_mismatch",
    "incompatible_corpus",
    "internal",
    "permission_denied",
    "server_unavailable",
    "storage_unavailable",
    "unauthenticated",
}
_READ_ONLY = "This server is read-only. The user can run `gitcontribute sync`."
_PRIVATE = "The user can start this server with --include-private."


def explain(error: GitContributeError, tool: Tool, offer: Offer) -> Json:
    answer = {"error": str(error.reason), "message": error.message}
    if error.retry_at:
        answer["retry_at"] = error.retry_at.isoformat()
    return answer | {"remedy": offer.with_tool_names(_remedy(error.reason, tool)) or _READ_ONLY}


def _remedy(reason: str, tool: Tool) -> str:
    if reason in _FOR_THE_USER:
        return "No tool mends this: tell the user."
    if reason == "not_found":
        if "Job" in tool.rpc:
            return "ListJobs gives the IDs."
        return _NEW_SNAPSHOT if "Snapshot" in tool.rpc else "SyncActors reads what the corpus has not seen."
    if reason.startswith("invalid_") or reason in ("cursor_mismatch", "already_exists", "forgotten"):
        return _REMEDIES.get(reason, f"Call {tool.rpc} again with other arguments.")
    return _REMEDIES.get(reason, f"Call {tool.rpc} again later.")


def notes_on(answer: Json, tool: Tool, offer: Offer, *, only_public_work: bool) -> list[str]:
    lacking = _what_a_sync_mends(answer, tool, offer)
    notes = [f"{lack} {_READ_ONLY if offer.read_only else remedy}" for lack, remedy in lacking]
    if not offer.include_private and _lacks_private_facts(answer):
        notes.append("Concealed members, teams and other private facts are left out. " + _PRIVATE)
    if tool.rpc == "EvaluateRule" and any(reason.startswith("repository_") for reason in _reasons_of_gaps(answer)):
        notes.append("No sync can read some repositories. Ask the user whether `except_projects` may leave them out.")
    if "first_seen_now" in answer:
        notes.append("Nothing earlier is known of `first_seen_now`, so their ok does not say who held them before.")
    if answer.get("job", {}).get("state") == "running":
        notes.append("The job is still running. WatchJob waits for it.")
    is_list = "items" in tool.descriptor.output_type.fields_by_name
    if is_list and not notes and not answer.keys() & {"items", "periods"}:
        notes.append("Nothing that the corpus serves matches.")
    if only_public_work:
        notes.append("With a filter by repository or owner, only work in public repositories counts. " + _PRIVATE)
    return list(dict.fromkeys(map(offer.with_tool_names, notes)))


def _what_a_sync_mends(answer: Json, tool: Tool, offer: Offer) -> Iterator[tuple[str, str]]:
    if tool.rpc == "GetActors" and not all("actor" in result for result in answer["results"]):
        yield "A ref without an actor was never seen, and may well exist.", "SyncUsers reads it."
    for coverage in _coverages(answer):
        facet, status = coverage.get("facet"), coverage.get("status")
        if facet and status == "unknown":
            sync = _SYNC_OF_FACET.get(facet, f"SyncActors with the facet {facet}")
            yield f"The facet {facet} is unknown, not empty.", f"{sync} reads it."
        if (facet, status) == ("organizations", "withheld") and not offer.include_private:
            yield "The public memberships were not read apart.", "SyncUserOrganizations reads them."
        if any(doubt.get("sync_helps") for doubt in coverage.get("doubts", ())):
            yield "Some counts may be too low.", "SyncUserContributions of exactly this window mends that."
    if any(gap.endswith("were not read.") for gap in answer.get("people_gaps", ())):
        yield "The rule has more people.", "SyncActors with the facets members and teams reads an organization's."
    if answer.get("tally", {}).get("undetermined") and "project_coverage" not in answer:
        yield "Some people are undetermined.", "SyncUserContributions of exactly the period reads those not synced."
    if "not_synced" in _reasons_of_gaps(answer):
        yield "Some counts may be too low.", "SyncProjects of this period mends that."


def _reasons_of_gaps(answer: Json) -> set[str]:
    return {gap.get("reason", "") for project in answer.get("project_coverage", ()) for gap in project.get("gaps", ())}


def _lacks_private_facts(answer: Json) -> bool:
    statuses = {(coverage.get("facet"), coverage.get("status")) for coverage in _coverages(answer)}
    has_short_group = any(gap.startswith("The members of") for gap in answer.get("people_gaps", ()))
    may_lack_members = has_short_group or ("members", "partial") in statuses
    return may_lack_members or any(status == "withheld" for _, status in statuses)


def _coverages(answer: Json) -> list[Json]:
    """Those of what was asked for, and not an actor's, which always lists every facet."""
    of_results = [each["coverage"] for each in answer.get("results", ()) if "coverage" in each]
    found = answer.get("coverage", of_results)
    return found if isinstance(found, list) else [found]
