"""Whatever we parse, the outcome is a typed error or an honest result: never INTERNAL, never a false "complete"."""

import copy
import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitcontribute import (
    GitHubBadResponseError,
    InvalidArgumentError,
    InvalidCursorError,
    InvalidIntervalError,
    InvalidRefError,
    InvalidSnapshotError,
    InvalidUriError,
    NotFoundError,
)
from gitcontribute_server.github.projects import asker
from gitcontribute_server.sandbox import add_project
from gitcontribute_server.sync import batcher
from support.project_truth import SINCE_2025, served, truth
from support.reading import SETS, SEVEN_FACETS, actor, between, coverage, names, only

MARCH = between("2025-03-01", "2025-04-01")
MISSING = object()
STRANGE = [MISSING, None, "x" * 100_000, 10**30, -1, 1.5, [], [None], {}, {"new": "type"}]


@pytest.fixture
def examples(request):
    return settings(max_examples=5000 if request.config.getoption("--long") else 120)


def spliced(*pieces):
    """Text that is nearly right more often than pure noise is."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=6), max_size=6).map("".join)


def test_refs_uris_and_search_text(hub, client, examples):
    ada = hub.add_user("ada", bio="words")
    client.github.sync_users(["ada"])
    pieces = (
        "ada @ github: node: id: login: U_ MDQ6 R_ kgDO / = [bot] % %00 https://github.com/ ? 9223372036854775808 \0"
    )
    texts = spliced(*pieces.split(" "), ada.node_id, ada.legacy_node_id)

    @examples
    @given(texts, texts)
    def check(text, other):
        calls = [
            lambda: client.corpus.get_actors([text]),
            lambda: client.corpus.search_actors(text, company=other),
            lambda: client.corpus.search_actors(organization=text),
            lambda: client.corpus.search_actors(repository=f"{text}/{other}"),
            lambda: client.corpus.search_contributions(repositories=[text]),
            lambda: client.corpus.read_actor_facet(f"gitcontribute://actor/{text}/facet/profile"),
            lambda: client.corpus.read_actor_facet(text),
        ]
        for call in calls:
            with suppress(InvalidRefError, InvalidUriError, InvalidArgumentError):
                assert call().snapshot
        with suppress(InvalidRefError):
            assert client.github.sync_actors([text]).results[0].status in ("complete", "not_found")

    check()


def test_projects_patterns_teams_and_periods(hub, client, examples):
    hub.viewer.organizations.append(add_project(hub.projects, "guild", items=10, repositories=1).organization)
    hub.add_team("guild", "core")
    hub.quota = 10**6
    client.github.sync_actors(["guild"], facets=["members", "teams"])
    pieces = 'guild / core guild/core @ https://github.com/ .git .. * ? [ [!a] [z-a] \\ % _ $ " \0'
    texts = st.sampled_from(["guild", "guild/core"]) | spliced(*pieces.split(" "))
    edges = ["0001-01-01", "9999-12-31T23:59:59.999999", "1970-01-01", "1970-01-01T00:00:01.000001", "2025-06-01"]
    naive = st.sampled_from(edges).map(datetime.fromisoformat) | st.datetimes()
    moments = st.none() | naive.map(lambda moment: moment.replace(tzinfo=UTC))

    @examples
    @given(texts, texts, moments, moments)
    def check(text, other, start, end):
        chosen = {"projects": [text], "start": start, "end": end}
        calls = [
            lambda: client.github.sync_projects(**chosen, max_requests=4),
            lambda: client.corpus.search_contributions(**chosen, except_projects=[other], include_total=True),
            lambda: client.corpus.summarize_contributions(**chosen, repositories=[other], group_by=["month"]),
            lambda: client.corpus.list_members(text, team=other),
        ]
        for call in calls:
            with suppress(InvalidRefError, InvalidArgumentError, InvalidIntervalError, NotFoundError):
                assert call().snapshot

    check()


def test_tokens(hub, client, examples):
    client.github.sync_users([hub.add_user(login).login for login in ("ann", "bob")])
    page = client.corpus.search_actors(page_size=1)
    snapshot, cursor = str(page.snapshot), str(page.next_cursor)

    @examples
    @given(
        spliced(snapshot[:20], snapshot[20:], cursor[:30], cursor[30:], "=").filter(
            lambda t: t not in ("", snapshot, cursor)
        )
    )
    def check(token):
        with pytest.raises(InvalidSnapshotError):
            client.corpus.get_stats(snapshot=token)
        with pytest.raises(InvalidCursorError):
            client.corpus.search_actors(cursor=token)

    check()


def places(value):
    """Every container in a JSON value, with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoil(rng, done):
    def change(reply):
        reply.body = copy.deepcopy(reply.body)
        # A year's calendar would otherwise take most of the blows.
        if choices := [p for p in places(reply.body) if "date" not in p[0] or rng.random() < 0.05]:
            (container, key), strange = rng.choice(choices), rng.choice(STRANGE)
            done.append((key, "missing" if strange is MISSING else str(strange)[:20]))
            if strange is MISSING and isinstance(container, dict):
                del container[key]
            else:
                container[key] = None if strange is MISSING else strange

    return change


@pytest.mark.parametrize("scopes", [["read:user", "read:org"], []], ids=["graphql", "with rest"])
def test_github_payloads(hub, connect, request, monkeypatch, scopes):
    monkeypatch.setattr(batcher, "ATTEMPTS", 2)
    hub.quota = 10**6
    rng, client = random.Random(11), connect(github_token=hub.add_token(scopes=scopes))
    guild = hub.add_organization("guild")
    shared = hub.add_repository(guild, "shared")
    outcomes = set()
    for n in range(3000 if request.config.getoption("--long") else 80):
        login = f"user{n}"
        user = hub.add_user(login, followers=3, organizations=[guild], collaborations=[shared])
        user.social_accounts = [("generic", "https://example.org/")]
        user.pins = [hub.add_repository(user, "own"), hub.add_gist("notes")]
        for kind in ("commit", "issue", "pull_request_review"):
            hub.contribute(user, kind, shared, "2025-03-05T12:00")
        hub.contribute(user, "issue", shared, datetime.now(UTC) - timedelta(days=3))
        expected = [
            ["https://example.org/"],
            ["guild"],
            [f"{login}/own", "notes"],
            [f"{login}/own"],
            *[["guild/shared"]] * 2,
        ]
        if n % 2:
            client.github.sync_actors([login])
        done, spoiled = [], hub.stats.requests + rng.randrange(1 if scopes else 3) + 1
        change = spoil(rng, done)
        hub.default_step = hub.rewrite(lambda reply, c=change, s=spoiled: hub.stats.requests == s and c(reply))

        reply = client.github.sync_actors(
            [f"github:node:{user.node_id}"], facets=[*SEVEN_FACETS, "contributions"], **MARCH
        )

        hub.default_step = None
        outcomes.update(result.status for result in reply.results)
        assert all(result.status != "not_found" for result in reply.results), done
        for facet, children in zip(SETS, expected, strict=True):
            if coverage(client, login, facet).complete:
                assert names(client, login, facet) == children, done
        if coverage(client, login, "contributions").complete:
            assert len(client.corpus.search_contributions([login]).items) == 3, done
        if (profile := coverage(client, login, "profile")).complete and "followers" not in profile.unobserved_fields:
            assert actor(client, login).profile.followers == 3, done
    assert {"complete", "partial", "failed"} <= outcomes


def test_search_payloads(hub, connect, request):
    hub.search_quota = 10**6
    hub.add_user("ada")
    rng, client, refused = random.Random(5), connect(), 0
    for _ in range(1000 if request.config.getoption("--long") else 40):
        hub.script(hub.rewrite(spoil(rng, done := [])))
        try:
            assert [hit.login for hit in client.github.search_users("ada").actors] == ["ada"] or done == [
                ("items", "[]")
            ]
        except GitHubBadResponseError:
            refused += 1
    assert refused


def spoil_one_of_the_next(hub, requests, rng):
    """Returns a list that will say what was spoilt."""
    done, chosen = [], hub.stats.requests + rng.randrange(requests) + 1
    change = spoil(rng, done)
    hub.default_step = hub.rewrite(lambda reply: not done and hub.stats.requests >= chosen and change(reply))
    return done


def is_well_formed(key, value):
    """GitHub might say just this of another project: a list is empty, or an account or a branch is gone."""
    may_be_null = ("author", "actor", "user", "mergedBy", "mergedAt", "submittedAt", "commit", "defaultBranchRef")
    return (key, value) == ("nodes", "[]") or (key in may_be_null and value == "None")


def test_project_payloads(hub, client, request, monkeypatch):
    monkeypatch.setattr(asker, "FIRST_BACKOFF", 0)
    hub.quota = 10**6
    rng, outcomes = random.Random(2), set()
    for n in range(1000 if request.config.getoption("--long") else 30):
        name = add_project(hub.projects, f"guild{n}", items=15, repositories=1, people=3, seed=n).organization.login
        done = spoil_one_of_the_next(hub, 6, rng)

        status = only(client.github.sync_projects([name], **SINCE_2025)).status

        hub.default_step = None
        outcomes.add(status)
        if status == "complete" and not any(is_well_formed(*each) for each in done):
            assert served(client, name, **SINCE_2025) == truth(hub, name, **SINCE_2025), done
    assert {"complete", "partial"} <= outcomes


def test_member_payloads(hub, client, request, monkeypatch):
    monkeypatch.setattr(batcher, "ATTEMPTS", 2)
    hub.quota = 10**6
    rng, outcomes = random.Random(8), set()
    for n in range(1000 if request.config.getoption("--long") else 30):
        guild = hub.add_organization(f"guild{n}")
        hub.viewer.private_organizations = [guild]
        ada, shy = (
            hub.add_user(f"ada{n}", organizations=[guild]),
            hub.add_user(f"shy{n}", private_organizations=[guild]),
        )
        hub.add_team(guild, "docs", members=[shy], parent=hub.add_team(guild, "core", members=[ada]))
        client.github.sync_actors([guild.login])
        done = spoil_one_of_the_next(hub, 6, rng)

        reply = client.github.sync_actors([guild.login], facets=["members", "teams"])

        hub.default_step = None
        outcomes.update(result.status for result in reply.results)
        for team, people in (("", {ada, shy, hub.viewer}), ("core", {ada, shy})):
            if coverage(client, guild.login, "teams" if team else "members").complete:
                listed = client.corpus.list_members(guild.login, team=team)
                assert {member.actor.database_id for member in listed} == {each.id for each in people}, done
    assert {"complete", "partial"} <= outcomes


@pytest.mark.parametrize("strange", [[], {}, "x", True], ids=repr)
def test_a_team_whose_id_is_no_number_leaves_the_teams_partial(hub, client, strange):
    def spoil_teams(reply):
        for container, key in list(places(reply.body)):
            if key == "databaseId" and container.get("slug") == "docs":
                container[key] = strange

    hub.viewer.organizations.append(guild := hub.add_organization("guild"))
    for slug in ("core", "docs"):
        hub.add_team(guild, slug, members=[hub.viewer])
    hub.default_step = hub.rewrite(spoil_teams)

    assert only(client.github.sync_actors(["guild"], facets=["teams"])).status == "partial"
