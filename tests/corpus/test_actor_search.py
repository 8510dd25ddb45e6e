"""SearchActors against a plain model, under each plan that the corpus can choose."""

import random
from datetime import timedelta

import pytest

from gitcontribute import InvalidArgumentError
from gitcontribute_server.corpus.read import actor_search
from support.reading import utc

WORDS = ["compiler", "kernel", "coffee", "rust", "user3"]
SORTS = {
    "login": lambda a: a.login.lower(),
    "followers": lambda a: a.profile and a.profile.followers,
    "public_repositories": lambda a: a.profile and a.profile.public_repositories,
    "profile_updated_at": lambda a: a.coverage[0].source_updated_at,
    "observed_at": lambda a: a.coverage[0].observed_at,
}


def has_word(word, *texts):
    return word in " ".join(text or "" for text in texts).lower().replace(",", " ").replace("@", " ").split()


def profiled(test):
    return lambda a: a.profile is not None and test(a.profile)


@pytest.fixture(params=["an old snapshot", "the latest snapshot"])
def crowd(request, hub, client):
    """Forty users, of whom thirty have a profile, and the snapshot to search.

    Each profile and list of organizations had an earlier version. For an old snapshot, each also has a later one.
    """
    rng = random.Random(7)
    guild = hub.add_organization("guild")
    tool = hub.add_repository(guild, "tool")
    for n in range(40):
        user = hub.add_user(
            f"User{n}",
            name=rng.choice([None, "Rust Example", "Made Up"]),
            bio=" ".join(rng.sample(WORDS, rng.randrange(3))) or None,
            company=rng.choice([None, "@acme", "Acme, Inc", "Acmeish"]),
            location=rng.choice([None, "Berlin", "Berlin, Germany", "Lagos"]),
            hireable=rng.choice([None, True]),
            followers=rng.randrange(6),
            following=rng.randrange(3),
            public_gists=rng.randrange(3),
            created_at=utc("2010-01-01") + timedelta(days=100 * rng.randrange(9)),
            updated_at=utc("2020-01-01") + timedelta(days=rng.randrange(9)),
            organizations=[guild] * (n % 3 == 0),
            collaborations=[tool] * (n % 4 == 0),
        )
        for k in range(rng.randrange(3)):
            hub.add_repository(user, f"own{k}")
    logins = [f"user{n}" for n in range(40)]
    client.github.sync_actors(logins)
    facts = {user: vars(user).copy() for user in map(hub.account, logins[:30])}
    for user in facts:
        vars(user).update(followers=rng.randrange(6), bio="kernel", organizations=[guild], updated_at=utc("2019-01-01"))
    client.github.sync_users(logins[:30])
    client.github.sync_actors(logins[:20], facets=["organizations"])
    for user, own in facts.items():
        vars(user).update(own)
    client.github.sync_users(logins[:15])
    client.github.sync_users(logins[15:30])
    snapshot = client.github.sync_actors(logins[:20], facets=["organizations", "repositories_affiliated"]).snapshot
    if request.param == "the latest snapshot":
        snapshot = None
    else:
        for login in logins:
            hub.edit(login, followers=rng.randrange(6), bio="kernel", location="Lagos", organizations=[guild])
        client.github.sync_actors(logins, facets=["profile", "organizations"])
    return snapshot, [r.actor for r in client.corpus.get_actors([*logins, "guild"], snapshot=snapshot).results]


def cases(everyone):
    second_sync = min(a.coverage[0].observed_at for a in everyone[15:30])
    number = {a.key: n for n, a in enumerate(everyone)}
    return [
        ({}, lambda a: True),
        ({"kind": "organization"}, lambda a: a.login == "guild"),
        ({"kind": "bot"}, lambda a: False),
        ({"query": "Kernel"}, profiled(lambda p: has_word("kernel", p.bio))),
        ({"query": "rust coffee"}, profiled(lambda p: has_word("rust", p.name, p.bio) and has_word("coffee", p.bio))),
        ({"company": "ACME"}, profiled(lambda p: has_word("acme", p.company))),
        ({"location": "berlin"}, profiled(lambda p: has_word("berlin", p.location))),
        ({"location": "kernel"}, lambda a: False),
        ({"hireable_only": True}, profiled(lambda p: p.hireable)),
        ({"max_followers": 0}, profiled(lambda p: p.followers == 0)),
        ({"min_followers": 2, "max_followers": 4}, profiled(lambda p: 2 <= p.followers <= 4)),
        ({"min_following": 1, "max_public_gists": 1}, profiled(lambda p: p.following >= 1 and p.public_gists <= 1)),
        ({"min_public_repositories": 2}, profiled(lambda p: p.public_repositories >= 2)),
        ({"created_after": utc("2010-04-11")}, profiled(lambda p: p.created_at >= utc("2010-04-11"))),
        ({"created_before": utc("2010-04-11")}, profiled(lambda p: p.created_at < utc("2010-04-11"))),
        (
            {"profile_updated_before": utc("2020-01-04")},
            lambda a: a.profile and a.coverage[0].source_updated_at < utc("2020-01-04"),
        ),
        ({"organization": "Guild"}, lambda a: number[a.key] in range(0, 20, 3)),
        ({"organization": "nobody"}, lambda a: False),
        ({"repository": "guild/TOOL"}, lambda a: number[a.key] in range(0, 20, 4)),
        ({"repository": "guild/tool", "relationship": "owned"}, lambda a: False),
        ({"coverage_status": "unknown"}, lambda a: a.profile is None),
        ({"facet": "organizations", "coverage_status": "unknown"}, lambda a: number[a.key] >= 20),
        ({"facet": "organizations", "coverage_status": "complete"}, lambda a: number[a.key] < 20),
        ({"facet": "pinned_items", "coverage_status": "partial"}, lambda a: False),
        ({"observed_before": second_sync}, lambda a: number[a.key] < 15),
        (
            {"organization": "guild", "location": "berlin"},
            lambda a: number[a.key] in range(0, 20, 3) and has_word("berlin", a.profile.location),
        ),
    ]


@pytest.mark.parametrize("few", [1, 10_000], ids=["walking the sort", "led by a filter"])
def test_every_filter_and_sort(client, crowd, monkeypatch, few):
    monkeypatch.setattr(actor_search, "_FEW", few)
    snapshot, everyone = crowd
    for filters, matches in cases(everyone):
        expected = [a for a in everyone if matches(a)]
        for sort, value in SORTS.items():
            for order in ("ascending", "descending"):
                page = client.corpus.search_actors(
                    **filters, sort=sort, order=order, snapshot=snapshot, page_size=9, include_total=True
                )
                found = list(page)
                known = sorted((v for v in map(value, expected) if v is not None), reverse=order == "descending")
                assert page.total == len(expected), filters
                assert sorted(found, key=everyone.index) == expected, (filters, sort, order)
                assert [value(a) for a in found] == known + [None] * (len(expected) - len(known)), (filters, sort)


@pytest.mark.parametrize("few", [1, 10_000])
def test_relevance_goes_by_the_field_that_matched_and_then_by_followers(hub, client, monkeypatch, few):
    monkeypatch.setattr(actor_search, "_FEW", few)
    hub.add_user("in-bio", bio="I like Ada", followers=900)
    hub.add_user("in-name", name="Ada Example", followers=5)
    hub.add_user("ada-fan", followers=50)
    hub.add_user("Ada", followers=1)
    hub.add_user("ada-stub")
    client.github.sync_users(["in-bio", "in-name", "ada-fan", "ada"])
    client.github.sync_actors(["ada-stub"])

    found = client.corpus.search_actors("ada", page_size=1)

    assert [a.login for a in found] == ["Ada", "ada-fan", "in-name", "ada-stub", "in-bio"]


def test_search_text_is_never_syntax(hub, client):
    hub.add_user("one", bio="C++ and Go", location="Zürich")
    hub.add_user("two", bio="C or Rust", location="東京都")
    client.github.sync_users(["one", "two"])

    def found(text):
        return [a.login for a in client.corpus.search_actors(text)]

    assert found("c++") == found("ZURICH") == found('"go" AND') == ["one"]
    assert found("東京") == found("c OR rust") == found("-rust") == found("rust\0") == ["two"]
    assert found("go OR rust") == found("*") == found("%") == found("ru*") == found("'; --") == found("bio:go") == []


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"sort": "relevance"}, "needs a query"),
        ({"relationship": "owned"}, "Give a repository"),
        ({"facet": "organizations"}, "coverage_status or observed_before"),
        ({"query": " ".join(f"w{n}" for n in range(40))}, "40 words"),
        ({"min_followers": -1}, "min_followers is negative"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(client, request_, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        client.corpus.search_actors(**request_)
