"""Every query that a sync sends is valid against GitHub's published schema."""

import graphql

from gitcontribute_server import embedded
from gitcontribute_server.sandbox import add_project
from support.github_schema import published_schema
from support.reading import SEVEN_FACETS, YEAR_2025


def test_queries_are_valid_for_github(hub):
    schema = published_schema()
    guild, ada = hub.add_organization("guild"), hub.add_user("ada")
    for n in range(101):
        hub.contribute(ada, "issue", hub.add_repository(ada, f"r{n}"), "2025-03-01")
    hub.viewer.organizations.append(guild)
    hub.add_team(guild, "crowd", members=[hub.add_user(f"hand{n}", organizations=[guild]) for n in range(101)])
    everything = {"facets": [*SEVEN_FACETS, "contributions", "members", "teams"], **YEAR_2025}

    add_project(hub.projects, "league", items=50, end="2026-01-01", awkward=True)

    with embedded(github_url=hub.url, github_token=hub.token) as client:
        client.github.sync_actors(["ada", guild.node_id], **everything)
        ada.contributions.pop()
        client.github.sync_actors(["ada"], **everything)
        client.github.sync_actors(["ada"], organization_node_id=guild.node_id, **everything)
        assert client.github.sync_projects(["league", "league/core"]).results[0].status == "complete"
        hub.projects.commit(core := hub.projects.find("league/core"), ada, co_authors=[None] * 100)
        hub.projects.comment(hub.projects.contents[core].threads[0], ada)
        hub.rename("league", "union")
        assert client.github.sync_projects(["league"], include_private=True).results[0].status == "complete"

    queries = {request.body["query"] for request in hub.requests if request.method == "POST"}
    assert len(queries) >= 4
    assert [error.message for query in queries for error in graphql.validate(schema, graphql.parse(query))] == []
