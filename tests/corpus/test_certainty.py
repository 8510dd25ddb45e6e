"""Sums say how far they can be trusted, and EvaluateRule says "no" only where nothing unseen could tip it."""

import json
from datetime import date

import pytest

from gitcontribute import InvalidArgumentError, InvalidIntervalError
from support.reading import YEAR_2025, between, verdict

Q1 = between("2025-01-01", "2025-04-01")
OWN_SCOPES = ["repo", "read:org"]


@pytest.fixture
def ada(hub):
    return hub.add_user("ada")


@pytest.fixture
def tool(hub):
    return hub.add_repository(hub.add_organization("acme"), "tool")


def sync(client, *users, period=Q1, **options):
    return client.github.sync_user_contributions(users or ["ada"], **period, **options)


def judged(client, at_least, person="ada", period=Q1, **rule):
    [found] = client.corpus.evaluate_rule({**period, "people": person, "tests": {"at_least": at_least}, **rule}).people
    return found.counts[0].count, found.verdict


def doubts(client, person="ada", period=Q1, **filters):
    return [
        doubt.kind for doubt in client.corpus.summarize_contributions(person, **period, **filters).coverage[0].doubts
    ]


def total(client, person, period=Q1):
    return sum(each.count for each in client.corpus.summarize_contributions(person, **period))


def exported(client, **options):
    files = {}
    for piece in client.corpus.export(**options):
        files[piece.file] = files.get(piece.file, b"") + piece.data
    return files


def test_a_sum_with_a_possibly_private_profile_in_it_is_a_lower_bound(hub, client, ada, tool):
    hub.contribute(ada, "issue", tool, "2025-02-01")
    hub.add_user("recluse", private_profile=True)
    sync(client, "ada", "recluse")
    alone, both = (client.corpus.summarize_contributions(people, **Q1) for people in (["ada"], ["ada", "recluse"]))
    assert (alone.certainty, alone.items[0].certainty, alone.items[0].lower_bound) == ("complete", "complete", False)
    assert (both.certainty, both.items[0].certainty, both.items[0].lower_bound) == ("lower_bound", "lower_bound", True)
    assert [each.certainty for each in both.coverage] == ["complete", "lower_bound"]


def test_each_month_has_its_own_certainty(hub, client, ada, tool):
    hub.contribute(ada, "issue", tool, "2025-01-20")
    sync(client, period=between("2025-01-01", "2025-02-15"))
    sums = client.corpus.summarize_contributions("ada", **Q1, group_by="month")
    assert [(each.month, each.certainty) for each in sums] == [("2025-01", "complete")]
    assert [each.certainty for each in sums.coverage[0].months] == ["complete", "lower_bound", "unknown"]


@pytest.mark.parametrize("filters", [{"repositories": ["acme/tol"]}, {"repository_owners": ["acne"]}])
def test_a_misspelt_name_is_never_complete(hub, client, ada, tool, filters):
    hub.contribute(ada, "issue", tool, "2025-02-01")
    sync(client)
    sums = client.corpus.summarize_contributions("ada", **Q1, **filters)
    assert ([sums.unknown_names], sums.coverage[0].status, sums.certainty) == (
        [*filters.values()],
        "partial",
        "lower_bound",
    )
    assert judged(client, 1, **filters) == (0, "undetermined")


def test_a_repository_that_moved_away_gives_no_no_even_after_a_prune(hub, client, ada, tool):
    hub.contribute(ada, "commit", tool, "2025-02-01", 20)
    stays = hub.add_repository("acme", "stays")
    hub.contribute(hub.add_user("bob"), "issue", stays, "2025-02-01")
    before = sync(client, "ada", "bob").snapshot
    tool.owner.repositories.remove(tool)
    tool.owner = hub.add_organization("foundation")
    hub.contribute(hub.add_user("cy"), "issue", tool, "2025-02-01")
    hub.contribute("cy", "issue", hub.add_repository("acme", "tool"), "2025-02-02")  # takes the freed name
    sync(client, "cy")
    rule = {**Q1, "people": "ada", "tests": {"at_least": 10}, "repository_owners": "acme"}
    assert client.corpus.evaluate_rule(rule, snapshot=before).people[0].verdict == "yes"
    client.corpus.prune(client.corpus.get_snapshot().committed_at)
    for filters in ({"repository_owners": "acme"}, {"repositories": "acme/tool"}):
        assert judged(client, 10, **filters) == (0, "undetermined")
        assert doubts(client, **filters) == ["repository_moved"]
    assert judged(client, 10, "bob", repository_owners="acme") == (1, "no")
    assert judged(client, 10, repository_owners=["acme", "foundation"]) == (20, "yes")


@pytest.mark.parametrize(("shows", "expected"), [("window", (1, "yes")), ("overall", (0, "undetermined"))])
def test_a_review_just_past_the_end_does_not_hide_an_earlier_one(hub, client, ada, tool, shows, expected):
    hub.latest_review, ada.utc_offset = shows, -8
    for at in ("2025-03-10T12:00", "2025-04-01T03:00"):
        hub.contribute(ada, "pull_request_review", tool, at, pull_request=1)
    assert verdict(sync(client)) == ("complete", None)
    assert judged(client, 1) == expected
    assert judged(client, 2)[1] == "no"


@pytest.mark.parametrize("offset", ["-10:00", "-08:00", "+00:00", "+05:30", "+13:00"])
def test_a_local_day_has_that_dates_commits(hub, client, ada, tool, offset):
    for day, count in ((9, 1), (10, 20), (11, 300)):
        hub.contribute(ada, "commit", tool, f"2025-03-{day:02}", count)
    day = {"start": f"2025-03-10T00:00{offset}", "end": f"2025-03-11T00:00{offset}"}
    for period in (day, Q1):
        sync(client, period=period)
        assert judged(client, 20, period=day) == (20, "yes")
        assert [item.count for item in client.corpus.search_contributions("ada", **day)] == [20]
        assert judged(client, 21, period=day)[1] == ("no" if offset == "+00:00" else "undetermined")
        assert judged(client, 321, period=day)[1] == "no"


def test_ones_own_token_proves_a_no_only_if_it_may_count_private_work(hub, client, connect, ada, tool):
    hub.contribute(ada, "issue", tool, "2025-02-01")
    sync(connect(github_token=hub.add_token(ada, scopes=OWN_SCOPES)))
    assert (judged(client, 5), doubts(client)) == ((1, "undetermined"), ["own_private_work"])
    sync(connect(github_token=hub.add_token(ada, scopes=[*OWN_SCOPES, "read:user"])))
    assert judged(client, 5) == (1, "no")


def test_a_login_that_changed_hands_has_no_count(hub, client, ada, tool):
    hub.contribute(ada, "issue", tool, "2025-02-01")
    sync(client)
    hub.rename("ada", "countess")
    hub.contribute(stranger := hub.add_user("ada"), "commit", tool, "2025-02-01", 99)
    sync(client)
    assert (judged(client, 5), doubts(client), total(client, "ada")) == (
        (None, "undetermined"),
        ["login_changed_hands"],
        0,
    )
    assert client.corpus.search_contributions("ada").items == []
    assert (judged(client, 5, "countess"), judged(client, 5, f"github:id:{stranger.id}")) == ((1, "no"), (99, "yes"))


def test_a_user_who_became_an_organization_adds_to_no_total(hub, client, ada, tool):
    for person in (ada, hub.add_user("bob")):
        hub.contribute(person, "issue", tool, "2025-02-01")
    sync(client, "ada", "bob")
    ada.type = "Organization"
    client.github.sync_users(["ada"])
    assert (total(client, ["ada", "bob"]), judged(client, 1)) == (1, (None, "undetermined"))


def test_a_read_removes_private_work_only_where_it_could_see(hub, client, connect, tool):
    secret, owner = hub.add_repository(hub.viewer, "secret", private=True), hub.viewer.login
    public, private, _ = (hub.contribute(owner, "issue", each, "2025-02-01") for each in (tool, secret, secret))
    hub.contribute(owner, "commit", tool, "2025-02-02")
    sync(client, owner)
    hub.viewer.contributions.remove(public)
    sync(connect(github_token=hub.add_token(hub.viewer, scopes=OWN_SCOPES)), owner)
    assert total(client, owner) == 3
    [period] = client.corpus.list_contribution_periods(owner)
    assert sum(each.count for each in period.repositories) == 3
    hub.viewer.contributions.remove(private)
    sync(client, owner)
    assert total(client, owner) == 2


def test_a_repository_that_turns_private_unseen_keeps_its_items(hub, client, ada, tool):
    other = hub.add_repository("acme", "other")
    hub.contribute(ada, "commit", tool, "2025-02-01", 20)
    hub.contribute(ada, "issue", hub.add_repository(ada, "own"), "2025-02-01")
    retracted = hub.contribute(ada, "issue", other, "2025-02-01")
    before = sync(client).snapshot
    tool.private = True
    ada.contributions.remove(retracted)
    assert verdict(sync(client)) == ("complete", None)
    assert judged(client, 21) == (21, "yes")
    assert [change.before.contribution.repository.full_name for change in client.corpus.list_changes(before)] == [
        "acme/other"
    ]


@pytest.mark.parametrize("again", [YEAR_2025, Q1], ids=["the same period", "another"])
def test_a_profile_that_turns_private_loses_nothing(hub, client, ada, tool, again):
    hub.contribute(ada, "commit", tool, "2025-02-01", 220)
    sync(client, period=YEAR_2025)
    ada.private_profile = True
    sync(client, period=again)
    assert judged(client, 220, period=YEAR_2025) == (220, "yes")
    assert max(period.calendar_total for period in client.corpus.list_contribution_periods("ada")) == 220


def test_a_guarded_repository_hides_only_its_own_commits(hub, client, ada, tool):
    hub.contribute(ada, "commit", tool, "2025-02-01", 180)
    hub.contribute(ada, "commit", hub.add_repository(hub.add_organization("walled", saml=True), "x"), "2025-02-01", 9)
    assert verdict(sync(client)) == ("partial", "github_forbidden")
    assert (judged(client, 180), judged(client, 181)) == ((180, "yes"), (180, "undetermined"))
    [doubt] = client.corpus.summarize_contributions("ada", **Q1).coverage[0].doubts
    assert (doubt.kind, doubt.sync_helps, "SAML" in doubt.detail) == ("refused", False, True)


def test_a_url_never_tells_a_repositorys_private_name(hub, client, tool):
    plan = hub.add_repository(hub.viewer, "codename", private=True)
    hub.contribute(hub.viewer, "issue", plan, "2025-02-01")
    sync(client, hub.viewer.login)
    plan.name, plan.private = "launched", False
    client.github.sync_user_repositories([hub.viewer.login], relationship="owned")
    [item] = client.corpus.search_contributions(hide_private_names=True)
    assert f"/{hub.viewer.login}/launched/issues/" in item.target_url
    assert b"codename" not in b"".join(exported(client).values())
    assert b"codename" in exported(client, include_private=True)["contribution_items.jsonl"]


def test_sums_by_owner_can_hide_who_owns_a_private_repository(hub, client, tool):
    hub.viewer.private_organizations.append(tool.owner)
    for repository in (tool, hub.add_repository("acme", "secret", private=True)):
        hub.contribute(hub.viewer, "issue", repository, "2025-02-01")
    sync(client, hub.viewer.login)
    sums = client.corpus.summarize_contributions(group_by="owner", hide_private_names=True, page_size=1)
    assert [(each.owner, each.count) for each in sums] == [("", 1), ("acme", 1)]


def test_a_default_export_ties_no_private_work_to_an_organization(hub, client, tool):
    hub.viewer.private_organizations.append(tool.owner)
    hub.contribute(hub.viewer, "issue", tool, "2025-02-01")
    hub.contribute(hub.viewer, "commit", hub.add_repository("acme", "secret", private=True), "2025-02-02", 7)
    client.github.sync_users(["acme"])
    sync(client, hub.viewer.login, organization_node_id="github:login:acme")

    def rows(name, **options):
        return [json.loads(line) for line in exported(client, **options)[f"contribution_{name}.jsonl"].splitlines()]

    assert [[row["count"] for row in rows(name)] for name in ("items", "totals", "days")] == [[1], [1], []]
    assert [(row["total_commits"], row["calendar_total"]) for row in rows("periods")] == [(None, None)]
    assert [row["calendar_total"] for row in rows("periods", include_private=True)] == [8]


def test_a_rule_of_several_tests(hub, client, ada, tool):
    other = hub.add_repository("acme", "other")
    hub.contribute(ada, "commit", tool, "2025-01-10", 5)
    hub.contribute(ada, "commit", other, "2025-03-10", 2)
    hub.contribute(quiet := hub.add_user("quiet"), "issue", tool, "2025-02-01")
    quiet.restricted[date(2025, 2, 2)] = 10
    hub.add_bot("helper[bot]")
    sync(client, "ada", "quiet", "helper[bot]")
    tests = [
        {"at_least": 7},
        {"at_least": 3, "in_repositories": 2},
        {"at_least": 1, **between("2025-03-01", "2025-04-01")},
    ]
    rule = {**Q1, "people": ["ADA", "quiet", "helper[bot]", "nobody", f"github:id:{ada.id}"], "tests": tests}

    people = client.corpus.evaluate_rule(rule).people
    assert [(each.login, each.verdict, [count.count for count in each.counts]) for each in people] == [
        ("ada", "no", [7, 2, 2]),
        ("quiet", "undetermined", [1, 0, 0]),
        ("nobody", "undetermined", [None] * 3),
    ]
    assert (people[0].database_id, len(people[0].refs), f"{people[0].last_active_at:%F}") == (ada.id, 2, "2025-03-10")
    assert "Test 2: 2 in each of 2 repositories, of 3 needed." in people[0].reasons
    assert people[2].reasons == ["Not synced, so unknown rather than zero."]
    assert client.corpus.evaluate_rule(rule | {"needs": "any"}).people[0].verdict == "yes"


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        ({"people": []}, InvalidArgumentError, "no people"),
        ({"tests": []}, InvalidArgumentError, "no tests"),
        ({"tests": {"kinds": "issue"}}, InvalidArgumentError, "at_least"),
        ({"end": None}, InvalidIntervalError, "no period"),
    ],
)
def test_a_rule_that_cannot_be_applied(client, mistake, error, words):
    with pytest.raises(error, match=words):
        client.corpus.evaluate_rule({**Q1, "people": "ada", "tests": {"at_least": 1}} | mistake)
