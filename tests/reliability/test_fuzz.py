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
    InvalidRefError,
    InvalidSnapshotError,
    InvalidUriError,
)
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster import read_roster
from gitcontribute_server.sync import batcher
from support.reading import SETS, SEVEN_FACETS, actor, between, coverage, names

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


def test_rosters(tmp_path, examples):
    pieces = [
        b"login",
        b"Name",
        b"ada",
        b"@bob",
        b",",
        b";",
        b"\t",
        b'"',
        b"\n",
        b"\r",
        b"#",
        b"\xef\xbb\xbf",
        b"\0",
        b" ",
    ]

    @examples
    @given(st.lists(st.sampled_from(pieces) | st.binary(max_size=3), max_size=25).map(b"".join))
    def check(content):
        (tmp_path / "roster.csv").write_bytes(content)
        with suppress(InputError):
            assert read_roster(tmp_path / "roster.csv")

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
            done.append((key, str(strange)[:20]))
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
