"""Searches and sums of projects' items against the sandbox's truth, under each plan that the corpus can choose."""

from collections import Counter
from itertools import combinations

import pytest

from gitcontribute_server.corpus.read import item_selection
from gitcontribute_server.sandbox import Changes, add_project, true_items
from support.reading import YEAR_2025, between

GROUPS = {
    "actor": (lambda i: i.login, lambda s: s.login),
    "repository": (lambda i: i.repository, lambda s: s.repository.full_name),
    "owner": (lambda i: i.repository.partition("/")[0], lambda s: s.owner),
    "kind": (lambda i: i.kind, lambda s: s.kind),
    "month": (lambda i: f"{i.at:%Y-%m}", lambda s: s.month),
}
SPRING = between("2025-03-01T09:30", "2025-06-01T17:00")
CASES = [
    ({}, lambda i: True),
    ({"projects": ["Guild"]}, lambda i: i.repository.startswith("guild/")),
    ({"projects": ["guild/part1", "league"]}, lambda i: i.repository != "guild/core" and i.repository != "ada/tool"),
    ({"projects": ["guild", "guild/core"], "except_projects": ["guild/p*"]}, lambda i: i.repository == "guild/core"),
    ({"except_projects": ["guild", "ada"]}, lambda i: i.repository.startswith("league/")),
    ({"actors": ["guild-dev0", "league-dev1", "nobody"]}, lambda i: i.login in ("guild-dev0", "league-dev1")),
    ({"repositories": ["guild/core", "league/core"], "projects": ["guild"]}, lambda i: i.repository == "guild/core"),
    ({"repositories": ["guild/none"]}, lambda i: False),
    ({"repository_owners": ["league", "ada"], "except_owners": ["ada"]}, lambda i: i.repository.startswith("league/")),
    ({"external_only": True}, lambda i: i.login != i.repository.partition("/")[0]),
    ({"kinds": ["merge", "comment", "repository"]}, lambda i: i.kind in ("merge", "comment")),
    (
        {"actors": ["guild-dev0"], "projects": ["guild"], "kinds": ["comment", "label"], **SPRING},
        lambda i: (
            i.login == "guild-dev0" and i.kind in ("comment", "label") and SPRING["start"] <= i.at < SPRING["end"]
        ),
    ),
]


@pytest.fixture
def guild(hub):
    return add_project(hub.projects, "guild", items=160, repositories=2, people=4, **YEAR_2025)


@pytest.fixture
def truth(hub, guild):
    add_project(hub.projects, "league", items=40, repositories=1, people=2, **YEAR_2025)
    tool = hub.add_repository(hub.add_user("ada"), "tool")
    hub.projects.comment(hub.projects.open_issue(tool, "ada", "2025-02-01"), "guild-dev1", "2025-02-02")
    found = (item for name in ("guild", "league", "ada") for item in true_items(hub.projects, name, **YEAR_2025))
    return [item for item in found if item.login]


@pytest.fixture
def snapshot(hub, client, guild, truth):
    """One that holds just the truth, though later ones differ."""
    synced = client.github.sync_projects(["guild", "league", "ada"], **YEAR_2025).snapshot
    changes = Changes(hub.projects, guild)
    for name in ("force_push", "transfer_issue", "delete_issue", "rename_repository"):
        changes.make(name)
    client.github.sync_projects(["guild"], **YEAR_2025)
    return synced


def asked(filters):
    return {"sources": ["github_repository"], **YEAR_2025, **filters}


@pytest.mark.parametrize("few", [1, 10_000], ids=["led by the first filter", "led by the narrowest"])
def test_every_filter_and_sort(client, truth, snapshot, monkeypatch, few):
    monkeypatch.setattr(item_selection, "_FEW", few)
    for filters, matches in CASES:
        expected = Counter((i.at, i.login, i.kind, i.repository, i.state, i.commits) for i in truth if matches(i))
        for sort, order in (("occurred_at", "descending"), ("occurred_at", "ascending"), ("count", "descending")):
            page = client.corpus.search_contributions(
                **asked(filters), sort=sort, order=order, snapshot=snapshot, page_size=37, include_total=True
            )
            found = [(i.occurred_at, i.login, i.kind, i.repository.full_name, i.state, i.commits) for i in page]
            assert (Counter(found), page.total) == (expected, expected.total()), (filters, sort, order)
            moments = [each[0] for each in found]
            assert moments == sorted(moments, reverse=order == "descending")


def test_sums_by_every_group(client, truth, snapshot):
    for filters, matches in CASES:
        for groups in [(), *combinations(GROUPS, 1), ("month", "actor", "owner")]:
            expected = Counter(tuple(GROUPS[group][0](i) for group in groups) for i in truth if matches(i))
            page = client.corpus.summarize_contributions(
                **asked(filters), group_by=groups, snapshot=snapshot, page_size=11, include_total=True
            )
            found = [(tuple(GROUPS[group][1](row) for group in groups), row.count) for row in page]
            assert (sorted(found), page.total) == (sorted(expected.items()), len(expected)), (filters, groups)


def test_items_link_to_their_pages(client, truth, snapshot):
    def path(url):
        return url.split("/", 3)[3].partition("#event")[0]

    page = client.corpus.search_contributions(**asked({}), snapshot=snapshot, page_size=1000)

    assert Counter((i.kind, path(i.target_url)) for i in page) == Counter((i.kind, path(i.url)) for i in truth)


@pytest.mark.parametrize("sort", ["occurred_at", "count"])
@pytest.mark.parametrize("order", ["ascending", "descending"])
def test_a_search_over_both_sources_merges_them(hub, client, guild, sort, order):
    who = guild.people[0].login
    for day, count in enumerate((1, 3, 1, 2, 5, 1), 1):
        hub.contribute(who, "commit", guild.repositories[0], f"2025-0{day}-15", count)
    client.github.sync_user_contributions([who], **YEAR_2025)
    client.github.sync_projects(["guild"], **SPRING)

    def search(*sources, **more):
        return client.corpus.search_contributions([who], sources=sources, sort=sort, order=order, **YEAR_2025, **more)

    both = search("github_profile", "github_repository", repository_owners=["guild"], page_size=2, include_total=True)
    of_profile, of_repository = list(search()), list(search("github_repository"))

    assert [item.source for item in of_profile] == ["github_profile"] * 6
    assert (Counter(both), both.total) == (Counter(of_profile + of_repository), len(of_profile + of_repository))
    keys = [(item.count * (sort == "count"), item.occurred_at) for item in both]
    assert keys == sorted(keys, reverse=order == "descending")
    assert (search().coverage[0].certainty, both.coverage[0].certainty) == ("complete", "lower_bound")
