"""Without --include-private no tool gives a private name, though the corpus holds it. With it, the same calls do."""

import pytest

YEAR = {"start": "2025-01-01T00:00:00Z", "end": "2026-01-01T00:00:00Z"}


@pytest.fixture
def since(hub, client):
    """The snapshot before `viewer` concealed a membership of `hush`, and worked in the private `hush/vault`."""
    viewer, hush = hub.viewer, hub.add_organization("hush")
    hub.contribute(viewer, "issue", hub.add_repository(viewer, "open"), "2025-02-01")

    def sync():
        return client.github.sync_actors(viewer.login, facets=["profile", "organizations", "contributions"], **YEAR)

    before = sync().snapshot
    viewer.private_organizations.append(hush)
    hub.contribute(viewer, "pull_request", hub.add_repository(hush, "vault", private=True), "2025-03-01")
    sync()
    return str(before)


def reads(login, since):
    return [
        ("corpus.search_actors", {}),
        ("corpus.read_actor_facet", {"uri": f"gitcontribute://actor/{login}/facet/organizations"}),
        ("corpus.search_contributions", {"actors": [login]}),
        ("corpus.summarize_contributions", {"group_by": ["repository"]}),
        ("corpus.summarize_contributions", {"group_by": ["owner"]}),
        ("corpus.list_changes", {"since": since}),
        ("corpus.list_changes", {"since": since, "kinds": ["contribution"]}),
        ("corpus.list_changes", {"since": since, "kinds": ["contribution", "child_added"]}),
    ]


def test_private_names_need_the_users_leave(hub, since, new_agent):
    agent, trusted = new_agent(), new_agent(include_private=True)

    for name, arguments in reads(hub.viewer.login, since):
        agent(name, **arguments)
        assert "hush" in trusted.attempt(name, arguments)[0], (name, arguments)
    for facet in agent("corpus.get_actor_facets", refs=[hub.viewer.login])["results"]:
        agent.read(facet["uri"])

    assert "hush" not in agent.transcript
    assert "vault" not in agent.transcript
    assert "items" not in agent("corpus.search_actors", organization="hush")
    assert trusted("corpus.search_actors", organization="hush")["items"][0]["login"] == hub.viewer.login


def test_private_work_still_counts(hub, since, agent):
    assert agent("corpus.summarize_contributions", actors=[hub.viewer.login], **YEAR)["items"][0]["count"] == 2
    [facet] = agent("corpus.get_actor_facets", refs=[hub.viewer.login], facets=["contributions"])["results"]
    [found] = agent("corpus.get_actors", refs=[hub.viewer.login])["results"]
    assert facet["coverage"]["status"] == "complete"
    assert [each["status"] for each in found["actor"]["coverage"] if "contributions" in each["facets"]] == ["complete"]


def test_no_filter_confirms_a_private_name_or_an_employer(hub, since, new_agent):
    agent, trusted, login = new_agent(), new_agent(include_private=True), hub.viewer.login

    def counts(asking, **filters):
        items = asking("corpus.search_contributions", actors=[login], **filters).get("items", [])
        sums = asking("corpus.summarize_contributions", actors=[login], **filters).get("items", [])
        rule = {"people": [login], "tests": [{"at_least": 1}], **YEAR, **filters}
        [person] = asking("corpus.evaluate_rule", rule=rule)["people"]
        return {len(items), sum(each["count"] for each in sums), person["counts"][0]["count"]}

    for filters, public, every in [
        ({"repositories": ["hush/vault"]}, 0, 1),
        ({"repository_owners": ["hush"]}, 0, 1),
        ({"repository_owners": [login]}, 1, 1),
        ({"except_owners": ["hush"]}, 1, 1),
        ({"except_owners": ["nobody"]}, 1, 2),
    ]:
        assert (counts(agent, **filters), counts(trusted, **filters)) == ({public}, {every}), filters
    right, wrong = (
        agent.attempt("corpus.summarize_contributions", {"actors": [login], "repositories": [f"hush/{name}"]})[0]
        for name in ("vault", "guess")
    )
    assert right.replace("vault", "guess") == wrong
    assert "only work in public repositories counts" in right
    assert "no argument" in agent.error("corpus.search_contributions", organization_node_id="O_x")["message"]


def test_concealed_members_and_teams_are_left_out_and_that_is_said(hub, new_agent):
    guild = hub.add_organization("guild")
    hub.viewer.organizations.append(guild)
    hub.add_team(guild, "cabal", members=[hub.add_user("shy", private_organizations=[guild])])
    agent, trusted = new_agent(), new_agent(include_private=True)
    agent("github.sync_actors", users=["guild"], facets=["members", "teams"])
    hidden = [("corpus.search_actors", {}), ("corpus.list_members", {"organization": "guild", "team": "cabal"})]
    hidden += [
        ("corpus.read_actor_facet", {"uri": f"gitcontribute://actor/guild/facet/{facet}"})
        for facet in ("members", "teams")
    ]

    members = agent("corpus.list_members", organization="guild")

    assert [each["actor"]["login"] for each in members["items"]] == [hub.viewer.login]
    assert members["coverage"]["status"] == "partial"
    assert "--include-private" in members["notes"][0]
    for name, arguments in hidden:
        agent(name, **arguments)
        assert '"shy"' in trusted.attempt(name, arguments)[0], name
    assert '"shy"' not in agent.transcript
    assert "cabal" not in agent.transcript


def test_an_agent_cannot_ask_for_private_names(new_agent):
    agent = new_agent()

    for name, tool in agent.tools().items():
        assert "private" not in " ".join(tool.input_schema["properties"])
        for argument in ({"hide_private_names": False}, {"include_private": True}):
            assert agent.error(name, **argument)["message"].startswith("There is no argument")


def test_the_users_own_jobs_are_not_listed(client, new_agent):
    job = client.github.start_job(["concealed-member"]).job

    assert "items" not in new_agent()("github.list_jobs")
    assert new_agent(include_private=True)("github.list_jobs")["items"][0]["id"] == job.id
