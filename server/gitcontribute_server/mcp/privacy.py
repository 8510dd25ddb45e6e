"""Keeps private names from an agent, unless the user started the server with --include-private.

A call is made in the public scope, where the server itself withholds concealed members, teams and private
repositories. Only a profile's contributions have no public scope. Calls that can return nothing private but those are
made in the viewer scope, with `hide_private_names`.
"""

from typing import Any

from gitcontribute import Client
from gitcontribute_server.mcp.offer import Offer
from gitcontribute_server.mcp.tools import Tool

_WITHHELD = ("contributions", "withheld")


def fields_not_offered(offer: Offer) -> set[str]:
    """A job's `members` would list concealed members, and private work within one organization would show one."""
    fixed = {"hide_private_names", "public_repositories_only"}
    return fixed if offer.include_private else fixed | {"include_private", "members", "organization_node_id"}


def with_fixed_arguments(tool: Tool, offer: Offer, arguments: dict[str, Any]) -> dict[str, Any]:
    if offer.include_private:
        return dict(arguments)
    fixed: dict[str, Any] = {}
    if "hide_private_names" in tool.descriptor.input_type.fields_by_name:
        fixed["hide_private_names"] = True
    if leaves_out_private_work(tool, offer, arguments):
        only_public = {"public_repositories_only": True}
        fixed |= {"rule": arguments["rule"] | only_public} if tool.rpc == "EvaluateRule" else only_public
    return arguments | fixed


def leaves_out_private_work(tool: Tool, offer: Offer, arguments: dict[str, Any]) -> bool:
    """A count by repository or owner would confirm a private one's name, or whom someone works for."""
    filters = arguments.get("rule", arguments)
    asks_where = any(filters.get(name) for name in ("repositories", "repository_owners", "except_owners"))
    return asks_where and not offer.include_private and needs_viewer_scope(tool, arguments)


def needs_viewer_scope(tool: Tool, arguments: dict[str, Any]) -> bool:
    """Takes checked arguments. A tool that is not named here stays in the public scope."""
    if _names_a_project_or_group(arguments):
        return False
    match tool.rpc:
        case "SearchContributions" | "SummarizeContributions":
            return "github_repository" not in arguments.get("sources", ())
        case "ReadActorFacet":
            return bool(arguments.get("uri", "").endswith("/facet/contributions"))
        case "ListChanges":
            return set(arguments.get("kinds", ())) == {"contribution"}
        case "SyncActors" | "StartJob":
            # These have no public sync. A sync's reply tells how each read ended, and not what it found.
            return not {"contributions", "members", "teams"}.isdisjoint(arguments.get("facets", ()))
        case "SyncUserContributions" | "EvaluateRule":
            return True
        case "WatchJob" | "ListJobResults" | "CancelJob":
            # An agent's own job of contributions is in the viewer scope. ListJobs gives no ID of anyone else's there.
            return True
    return False


def restore_coverage_of_contributions(client: Client, tool: Tool, reply: dict[str, Any]) -> None:
    """The public scope calls them withheld, which would be wrong here: other tools serve them."""
    match tool.rpc:
        case "GetActorFacets":
            coverages = [(each["actor_key"], each["coverage"]) for each in reply["results"]]
        case "GetActors" | "SearchActors":
            actors = reply["items"] if "items" in reply else (each["actor"] for each in reply["results"])
            coverages = [(actor["key"], each) for actor in actors if actor for each in actor["coverage"]]
        case _:
            return
    withheld = [(key, each) for key, each in coverages if (each["facet"], each["status"]) == _WITHHELD]
    if withheld:
        keys = [key for key, _ in withheld]
        seen = client.corpus.get_actor_facets(keys, facets="contributions", snapshot=reply["snapshot"])
        for (_, coverage), facet in zip(withheld, seen.results, strict=True):
            coverage.update(facet.coverage.to_dict())


def _names_a_project_or_group(value: object) -> bool:
    """A project could have private repositories, and a group concealed members."""
    match value:
        case dict():
            return bool(value.get("projects")) or any(map(_names_a_project_or_group, value.values()))
        case list():
            return any(map(_names_a_project_or_group, value))
    return isinstance(value, str) and value.strip().lower().startswith(("org:", "team:"))
