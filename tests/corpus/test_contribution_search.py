"""Searches and sums of contributions against a plain model, under each plan that the corpus can choose."""

import random
from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest

from gitcontribute_server.corpus.read import contribution_sums, item_selection
from support.reading import YEAR_2025, between, read_facet, utc

PEOPLE = ["ann", "bob", "cy"]
GROUPS = {
    "actor": (lambda c: c.author.login, lambda s: s.login),
    "repository": (lambda c: c.repository.full_name, lambda s: s.repository.full_name),
    "owner": (lambda c: c.repository.owner.login, lambda s: s.owner),
    "kind": (lambda c: c.kind, lambda s: s.kind),
    "month": (lambda c: f"{c.occurred_at:%Y-%m}", lambda s: s.month),
}
SEVERAL_GROUPS = [("month", "actor"), ("month", "kind"), ("actor", "month"), ("owner", "kind", "repository")]
SPRING = between("2025-03-01", "2025-06-01")


@pytest.fixture
def made(hub, client):
    rng = random.Random(3)
    owners = [hub.add_organization("guild"), *map(hub.add_user, PEOPLE)]
    repositories = [hub.add_repository(owner, name) for owner in owners[:2] for name in ("x", "y")]
    made = []
    for day in rng.sample(range(365), 70):
        kind = rng.choice(["commit", "issue", "pull_request", "pull_request_review"])
        at = utc("2025-01-01T12:00") + timedelta(days=day)
        count = rng.randint(1, 4) if kind == "commit" else 1
        made.append(hub.contribute(rng.choice(PEOPLE), kind, rng.choice(repositories), at, count))
    client.github.sync_user_contributions(PEOPLE, **YEAR_2025)
    return made


@pytest.fixture(params=["an old snapshot", "the latest snapshot"])
def snapshot(request, hub, client, made):
    """One that holds just what was `made`, though the corpus has other versions of it."""

    def sync_other_work():
        for person, work in own.items():
            person.contributions = work[::2]
            hub.contribute(person, "issue", made[0].repository, "2025-04-01T09:00")
        client.github.sync_user_contributions(PEOPLE, **YEAR_2025)
        for person, work in own.items():
            person.contributions = work

    own = {person: person.contributions for person in map(hub.account, PEOPLE)}
    sync_other_work()
    restored = client.github.sync_user_contributions(PEOPLE, **YEAR_2025).snapshot
    if request.param == "the latest snapshot":
        return None
    sync_other_work()
    return restored


def cases(hub):
    return [
        ({}, lambda c: True),
        ({"actors": ["ann"]}, lambda c: c.author.login == "ann"),
        ({"actors": ["Bob", "cy", "bob", "nobody"]}, lambda c: c.author.login != "ann"),
        ({"repositories": ["guild/x", "ann/y"]}, lambda c: c.repository.full_name in ("guild/x", "ann/y")),
        (
            {"repositories": [hub.account("ann").repositories[0].legacy_node_id]},
            lambda c: c.repository.full_name == "ann/x",
        ),
        ({"repositories": ["guild/none"]}, lambda c: False),
        ({"repository_owners": ["guild"]}, lambda c: c.repository.owner.login == "guild"),
        ({"kinds": ["commit", "issue"]}, lambda c: c.kind in ("commit", "issue")),
        ({"kinds": ["repository"]}, lambda c: False),
        ({"sources": ["github_profile"]}, lambda c: True),
        ({"except_owners": ["guild"]}, lambda c: c.repository.owner.login != "guild"),
        ({"external_only": True, "kinds": ["issue"]}, lambda c: c.repository.owner != c.author and c.kind == "issue"),
        (between("2025-02-14", "2025-07-09"), lambda c: utc("2025-02-14") <= c.occurred_at < utc("2025-07-09")),
        (SPRING, lambda c: SPRING["start"] <= c.occurred_at < SPRING["end"]),
        (
            {"actors": ["ann", "bob"], "kinds": ["commit"], "start": SPRING["start"]},
            lambda c: c.author.login != "cy" and c.kind == "commit" and c.occurred_at >= SPRING["start"],
        ),
        ({"organization_node_id": hub.account("guild").node_id}, lambda c: False),
    ]


@pytest.mark.parametrize("few", [1, 10_000], ids=["walking the sort", "led by a filter"])
def test_every_filter_and_sort(hub, client, made, snapshot, monkeypatch, few):
    monkeypatch.setattr(item_selection, "_FEW", few)
    sorts = {"occurred_at": lambda c: c.occurred_at, "count": lambda c: (c.count, c.occurred_at)}
    for filters, matches in cases(hub):
        for sort, key in sorts.items():
            for order in ("ascending", "descending"):
                page = client.corpus.search_contributions(
                    **filters, sort=sort, order=order, snapshot=snapshot, page_size=11, include_total=True
                )
                expected = sorted(filter(matches, made), key=key, reverse=order == "descending")
                assert [(i.login, i.kind, i.occurred_at, i.repository.full_name, i.count) for i in page] == [
                    (c.author.login, c.kind, c.occurred_at, c.repository.full_name, c.count) for c in expected
                ], (filters, sort, order)
                assert page.total == len(expected)


@pytest.mark.parametrize("many", [1, 10_000], ids=["a few keys at a time", "all at once"])
def test_sums_by_every_group(hub, client, made, snapshot, monkeypatch, many):
    monkeypatch.setattr(contribution_sums, "_MANY", many)
    for filters, matches in cases(hub):
        for groups in [(), *combinations(GROUPS, 1), *SEVERAL_GROUPS]:
            expected, last_at = Counter(), {}
            for each in sorted(filter(matches, made), key=lambda each: each.occurred_at):
                key = tuple(GROUPS[group][0](each) for group in groups)
                expected[key] += each.count
                last_at[key] = each.occurred_at
            page = client.corpus.summarize_contributions(
                **filters, group_by=groups, snapshot=snapshot, page_size=7 if groups[1:] else 2, include_total=True
            )
            found = [
                (tuple(GROUPS[group][1](row) for group in groups), row.count, row.last_occurred_at) for row in page
            ]
            assert sorted(found) == sorted((key, n, last_at[key]) for key, n in expected.items()), (filters, groups)
            assert page.total == len(expected)


def test_a_sum_over_gaps_is_a_lower_bound(hub, client, made):
    hub.contribute("ann", "issue", made[0].repository, "2024-12-05")
    client.github.sync_user_contributions(["ann"], **between("2024-12-01", "2025-01-01"))

    def bounds(actors, group):
        sums = client.corpus.summarize_contributions(actors, group_by=[group], **between("2024-12-01", "2026-01-01"))
        return {row.login: row.lower_bound for row in sums}

    assert bounds(["ann", "bob"], "actor") == {"ann": False, "bob": True}
    assert bounds(["ann"], "kind") == {"": False}
    assert bounds(["ann", "never-synced"], "kind") == {"": True}
    assert bounds([], "actor") == dict.fromkeys(PEOPLE, True)


def test_coverage_tells_unknown_from_zero(hub, client, made):
    hub.add_user("idle")
    hub.add_user("unread")
    client.github.sync_user_contributions(["idle"], **YEAR_2025)
    client.github.sync_users(["unread"])

    page = client.corpus.search_contributions(["ann", "idle", "unread", "stranger", "guild"], **SPRING)

    assert [(c.status, c.restricted_at_most, c.possibly_private) for c in page.coverage] == [
        ("complete", 0, False),
        ("complete", 0, True),
        ("unknown", None, False),
        ("unknown", None, False),
        ("not_applicable", None, False),
    ]
    assert page.coverage[0].viewers == ["sandbox-viewer"]
    assert not page.synced_actors_only
    assert client.corpus.search_contributions().synced_actors_only


def test_periods_page_and_are_the_children_of_their_facet(client, made):
    client.github.sync_user_contributions(["ann"], **SPRING)
    client.github.sync_user_contributions(["ann"], **between("2024-01-01", "2024-02-01"))

    listed = list(client.corpus.list_contribution_periods("ann", start=utc("2025-01-01"), page_size=1))

    assert [(period.start, len(period.days)) for period in listed] == [(utc("2025-01-01"), 365), (SPRING["start"], 92)]
    assert sum(total.count for total in listed[0].repositories) == sum(c.count for c in made if c.author.login == "ann")
    assert [period.start.year for period in read_facet(client, "ann", "contributions").periods] == [2024, 2025, 2025]
