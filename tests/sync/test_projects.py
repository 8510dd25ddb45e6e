"""A first read of a project holds exactly what GitHub has, or says what it lacks."""

import random
import zlib
from collections import Counter
from datetime import timedelta

import pytest

from gitcontribute import GitHubTokenRequiredError, InvalidArgumentError, InvalidIntervalError, InvalidRefError
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.tables import metadata
from gitcontribute_server.github.projects import asker
from gitcontribute_server.sandbox import MARKER, add_project, true_items
from support.project_truth import SINCE_2025, assert_exact, gaps, now, project_coverage, served, use_short_pages
from support.reading import YEAR_2025, actor, between, only, slow_read, verdict


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(asker, "FIRST_BACKOFF", 0)


@pytest.fixture
def guild(hub):
    return add_project(hub.projects, "guild", items=200, end="2026-01-01")


def sync(client, *projects, **options):
    return client.github.sync_projects(projects or ["guild"], **SINCE_2025 | options)


def stored_bytes(location):
    database = Database(location)
    database.open_file(create=False)
    with database.engine.connect() as connection:
        rows = [row for table in metadata.sorted_tables for row in connection.execute(table.select())]
    database.close()
    values = [value for row in rows for value in row]
    unpacked = [
        zlib.decompress(value) for value in values if isinstance(value, bytes) and value[:2] in (b"x\x01", b"x\x9c")
    ]
    assert unpacked
    return repr([values, unpacked]).lower()


def test_every_kind_is_read_exactly_and_nobodys_words_are_kept(client, hub, database):
    add_project(hub.projects, "guild", items=300, end="2026-01-01", awkward=True)

    result = only(sync(client, **YEAR_2025))

    assert (result.status, result.name, result.repositories, result.repositories_read) == ("complete", "guild", 7, 7)
    assert_exact(client, hub, **YEAR_2025)
    assert len({item[0] for item in served(client, "guild")}) == 14
    coverage = project_coverage(client, **YEAR_2025, include_total=True)
    nobodys = sum(not item.login for item in true_items(hub.projects, "guild", **YEAR_2025))
    assert (coverage.status, coverage.unattributed) == ("complete", nobodys)
    assert nobodys
    assert MARKER not in stored_bytes(database)


def test_authors_become_stubs_and_a_bot_keeps_its_login(client, hub):
    engine = hub.add_repository(ada := hub.add_user("ada"), "engine")
    hub.projects.comment(hub.projects.open_issue(engine, ada), hub.add_bot("helper[bot]"))

    sync(client, "ada")

    assert (actor(client, "ada").database_id, actor(client, "ada").profile) == (ada.id, None)
    assert (actor(client, "helper[bot]").kind, actor(client, "helper[bot]").aliases) == ("bot", ["helper[bot]"])


@pytest.mark.parametrize("login", ["helper[bot]", "Assistant"])
def test_a_bot_that_commits_is_no_user(client, hub, login):
    engine = hub.add_repository(ada := hub.add_user("ada"), "engine")
    hub.projects.commit(engine, ada, co_authors=[hub.add_bot(login)])

    sync(client, "ada")

    assert (actor(client, login).kind, actor(client, login).aliases) == ("bot", [login])
    assert_exact(client, hub, "ada")


def test_an_author_whose_login_was_taken_is_looked_up(client, hub):
    hub.add_user("ada")
    first = client.github.sync_users(["ada"]).results[0].actor_key
    hub.rename("ada", "countess")
    hub.projects.open_issue(hub.add_repository(hub.add_organization("guild"), "core"), hub.add_user("ada"))

    sync(client)

    assert actor(client, first).login == "countess"


def test_spans_are_covered_as_they_were_asked_for(client, hub, guild):
    spring, autumn = between("2025-03-10T13:30:11", "2025-05-02T07:15"), between("2025-09-01", "2025-10-01")

    for span in (spring, autumn):
        assert verdict(sync(client, **span)) == ("complete", None)
        assert_exact(client, hub, **span)
        assert project_coverage(client, **span).status == "complete"
    assert project_coverage(client, **YEAR_2025).status == "partial"

    client.github.sync_projects(["guild"])

    assert_exact(client, hub, **between("2000-01-01", "2100-01-01"))
    assert project_coverage(client).status == "complete"


def test_an_old_span_does_not_read_what_is_on_later_threads(client, hub, guild):
    later = hub.projects.open_issue(guild.repositories[0], guild.people[0])

    sync(client, **between("2025-01-01", "2025-03-01"))

    links = {item[4] for item in served(client, "guild")}
    assert links
    assert f"guild/core/issues/{later.number}" not in links


def test_one_repository_is_read_alone_and_followed_through_a_rename(client, hub, guild):
    hub.projects.rename_repository(guild.repositories[1], "renamed")

    result = only(sync(client, "https://github.com/Guild/part1.git"))

    assert (result.status, result.name, result.repositories) == ("complete", "guild/renamed", 1)
    assert_exact(client, hub, "guild/renamed")
    assert project_coverage(client, "guild/renamed", **YEAR_2025).status == "complete"
    assert project_coverage(client, **YEAR_2025).status == "partial"


def test_each_project_is_answered_on_its_own(client, hub, guild):
    reply = sync(client, "nobody", "guild/core", "guild/nothing", "guild", "GUILD")

    assert [each.status for each in reply.results] == ["not_found", "complete", "not_found", "complete", "complete"]
    assert reply.results[0].detail == "GitHub finds no user or organization nobody."
    assert reply.items_added == len(true_items(hub.projects, "guild", **SINCE_2025))
    assert_exact(client, hub)


def test_requests_that_cannot_be_met_send_nothing(client, connect, hub):
    with pytest.raises(GitHubTokenRequiredError, match="GITHUB_TOKEN"):
        sync(connect(github_token=None))
    with pytest.raises(InvalidRefError, match="OWNER/NAME"):
        sync(client, 'guild") { x')
    with pytest.raises(InvalidIntervalError, match="not begun"):
        sync(client, **between("2099-01-01", "2100-01-01"))
    with pytest.raises(InvalidArgumentError, match="projects"):
        client.github.sync_projects([])
    assert hub.requests == []


def test_a_blocked_repository_is_a_named_gap_and_costs_no_other(client, hub, guild):
    guild.repositories[1].blocked = True

    result = only(sync(client))

    assert (result.status, gaps(result)) == ("partial", [("guild/part1", "repository_blocked")])
    assert gaps(project_coverage(client, **YEAR_2025)) == gaps(result)
    assert_exact(client, hub)

    guild.repositories[1].blocked = False
    assert verdict(sync(client)) == ("complete", None)
    assert_exact(client, hub)


def test_a_repository_with_answers_of_the_wrong_form_costs_no_other(client, hub, guild):
    def spoil(reply):
        if isinstance(reply.body, list) and "/guild/core/pulls/" in str(reply.body):
            reply.body = {"not": "a list"}

    hub.default_step = hub.rewrite(spoil)

    assert gaps(only(sync(client))) == [("guild/core", "github_bad_response")]
    assert_exact(client, hub, "guild/part1")


@pytest.mark.parametrize("field", ["defaultBranchRef", "author", "actor", "commit"])
def test_an_object_without_its_fields_is_a_gap_and_not_nothing(client, hub, guild, field):
    def empty(value):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key == field:
                value[key] = {}
            elif isinstance(inner, dict | list):
                empty(inner)

    hub.projects.comment(hub.projects.commit(guild.repositories[0], guild.people[0]), guild.people[1])
    hub.default_step = hub.rewrite(lambda reply: empty(reply.body))

    assert verdict(sync(client)) == ("partial", "github_bad_response")


def test_a_list_with_withheld_entries_is_not_whole(client, hub, guild):
    def withhold(reply):
        reply.body["data"]["q0"]["repositories"]["nodes"][1] = None
        reply.body["errors"] = [{"type": "FORBIDDEN", "path": ["q0", "repositories", "nodes", 1], "message": "SAML"}]

    hub.script(hub.rewrite(withhold))

    assert gaps(only(sync(client))) == [(None, "github_forbidden")]
    assert project_coverage(client, **YEAR_2025).status == "partial"
    assert_exact(client, hub, "guild/core")


def test_faults_heavy_pages_and_a_capped_list_lose_nothing(client, hub, guild):
    pull_request = hub.projects.open_pull_request(guild.repositories[0], guild.people[0], "2025-02-01")
    for day in range(1, 4):  # more than the cap in all, and more than a page in one second
        hub.projects.review(pull_request, guild.people[1], f"2025-03-0{day}", comments=110)
    hub.heavy_page, hub.rest_cap = 6, 200
    choose = random.Random(1).choice
    hub.script(*(choose([None] * 20 + ["500", "502", "cut_body", "dropped", "typeless_error"]) for _ in range(200)))

    assert verdict(sync(client)) == ("complete", None)
    assert_exact(client, hub)


@pytest.mark.parametrize("since_is_inclusive", [True, False])
def test_comments_of_one_second_are_read_across_the_end_of_a_page(client, hub, since_is_inclusive):
    engine = hub.add_repository(ada := hub.add_user("ada"), "engine")
    pull_request = hub.projects.open_pull_request(engine, ada, "2024-12-01")
    for at in (SINCE_2025["start"], "2025-03-01", "2025-03-02"):
        hub.projects.review(pull_request, ada, at, comments=60)
    hub.since_is_inclusive = since_is_inclusive

    sync(client, "ada")

    assert_exact(client, hub, "ada")


def test_more_comments_in_one_second_than_github_lists_are_a_gap(client, hub, guild):
    pull_request = hub.projects.open_pull_request(guild.repositories[0], guild.people[0], "2025-02-01")
    hub.projects.review(pull_request, guild.people[1], "2025-03-01", comments=120)
    hub.rest_cap = 100

    assert gaps(only(sync(client))) == [("guild/core", "count_mismatch")]


def test_a_limited_sync_goes_on_where_it_stopped(client, hub, guild, new_database, connect, monkeypatch):
    use_short_pages(monkeypatch)
    in_one_go = sync(connect(database=new_database())).usage.requests

    replies = [sync(client, max_requests=4)]
    assert verdict(replies[0]) == ("retryable", "max_requests")
    assert project_coverage(client, **YEAR_2025).status != "complete"
    while replies[-1].unfinished:
        replies.append(sync(client, max_requests=4, fresh_since=replies[-1].fresh_since))
        assert len(replies) < 30

    assert verdict(replies[-1]) == ("complete", None)
    assert sum(reply.usage.requests for reply in replies) < 1.5 * in_one_go
    assert replies[0].progress < replies[-1].progress == 1
    assert_exact(client, hub)


def test_the_shortest_calls_still_finish(client, hub, guild):
    replies = [sync(client, max_duration=timedelta(microseconds=1))]
    while replies[-1].unfinished:
        assert replies[-1].retry_at is None
        replies.append(sync(client, max_duration=timedelta(microseconds=1), fresh_since=replies[-1].fresh_since))
        assert len(replies) < 60

    assert len(replies) > 1
    assert_exact(client, hub)


def test_a_rate_limit_says_when_to_go_on(connect, hub, guild):
    hub.retry_after = 3000
    hub.script(None, None, "primary")

    reply = sync(connect(max_wait=0))

    assert (reply.unfinished, verdict(reply)) == (True, ("retryable", "github_rate_limited"))
    assert reply.retry_at == only(reply).retry_at is not None


def test_max_age_skips_what_is_fresh_but_not_what_is_missing(client, hub, guild):
    sync(client, "guild", "guild/core", **between("2025-06-01", "2100-01-01"))

    again = sync(client, "guild", "guild/core", **between("2025-06-01", "2100-01-01"), max_age=timedelta(hours=1))

    assert ([each.status for each in again.results], again.usage.requests) == (["fresh", "fresh"], 0)
    assert verdict(sync(client, max_age=timedelta(hours=1))) == ("complete", None)
    assert_exact(client, hub)


def test_a_recent_read_is_not_fresh_for_a_window_that_ended_after_it(client, hub, guild):
    sync(client)
    window = {"start": SINCE_2025["start"], "end": now()}

    assert verdict(sync(client, **window, max_age=timedelta(hours=1))) == ("complete", None)
    assert project_coverage(client, **window).status == "complete"


def test_when_github_is_down_the_call_ends_with_a_bounded_list_of_gaps(client, hub):
    guild = hub.add_organization("guild")
    for n in range(103):
        hub.add_repository(guild, f"part{n}")
    hub.script(None, None)
    hub.default_step = "500"

    reply = sync(client)

    assert (reply.unfinished, verdict(reply)) == (False, ("partial", "github_unavailable"))
    assert [gap.detail for gap in only(reply).gaps[100:]] == ["3 more repositories: GitHub kept failing."]
    assert reply.usage.requests < 100


def test_no_malformed_answer_breaks_a_call_or_outlasts_a_full_read(client, hub, guild):
    dice = random.Random(3)

    def spoil(reply):
        holder = reply.body
        while holder:
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or dice.random() < 0.15:
                holder[key] = dice.choice([7.5, [[]], {"x": 1}, None, "?"])
                return
            holder = holder[key]

    reasons = set()
    for _ in range(12):
        hub.default_step = hub.rewrite(lambda reply: dice.random() < 0.5 and spoil(reply))
        reasons.add(only(sync(client, full=True)).reason)
    hub.default_step = None

    assert "github_bad_response" in reasons
    assert verdict(sync(client, full=True)) == ("complete", None)
    assert_exact(client, hub)


def test_two_syncs_of_one_project_store_nothing_twice(client, connect, hub, guild):
    first = sync(client, max_requests=1)

    with slow_read(hub, lambda: sync(connect(), fresh_since=first.fresh_since)) as overtaken:
        assert verdict(sync(client)) == ("complete", None)

    assert verdict(overtaken.result()) == ("retryable", "server_busy")
    assert_exact(client, hub)
    assert project_coverage(client, **YEAR_2025).status == "complete"


def test_a_commit_with_over_a_hundred_authors_credits_each_once(client, hub):
    people = [hub.add_user(f"author{n}") for n in range(105)]
    hub.projects.commit(hub.add_repository(people[0], "engine"), people[0], co_authors=[*people, people[3]])

    sync(client, "author0")

    assert Counter(item[0] for item in served(client, "author0").elements()) == {"commit": 1, "co_authored_commit": 104}


@pytest.fixture
def reviewed(hub):
    """A repository with 30 review comments, on as many days."""
    engine = hub.add_repository(ada := hub.add_user("ada"), "engine")
    pull_request = hub.projects.open_pull_request(engine, ada, "2024-12-01")
    for day in range(1, 31):
        hub.projects.review(pull_request, ada, f"2025-03-{day:02}", comments=1)
    return engine


def test_review_comments_are_read_in_shorter_pages_where_long_ones_time_out(client, hub, reviewed):
    hub.heavy_page = 20

    assert verdict(sync(client, "ada")) == ("complete", None)
    assert_exact(client, hub, "ada")


@pytest.mark.parametrize("length", [0, 7])
def test_a_short_page_of_review_comments_is_not_the_last_if_it_links_to_more(client, hub, reviewed, length):
    def shorten(reply):
        if isinstance(reply.body, list) and not whole:
            whole.extend(reply.body)
            reply.body, reply.headers["link"] = whole[:length], f'<{hub.url}/more>; rel="next"'
        elif isinstance(reply.body, list) and not reply.body:
            reply.body = whole[length:]

    whole = []
    hub.default_step = hub.rewrite(shorten)

    assert verdict(sync(client, "ada")) == ("complete", None)
    assert_exact(client, hub, "ada")


@pytest.mark.parametrize("name", ["issues", "commitComments"])
def test_an_empty_page_is_not_the_last_if_it_has_a_cursor(client, hub, monkeypatch, name):
    use_short_pages(monkeypatch, 2)
    engine = hub.add_repository(ada := hub.add_user("ada"), "engine")
    commit = hub.projects.commit(engine, ada, "2024-01-01")
    for day in range(1, 7):
        hub.projects.open_issue(engine, ada, f"2025-03-0{day}")
        hub.projects.comment(commit, ada, f"2025-03-0{day}")

    def hide_the_newest_two(reply):
        for answer in reply.body.get("data", {}).values() if isinstance(reply.body, dict) else ():
            if "pageInfo" in (page := answer.get(name, {})):
                page["nodes"] = [node for node in page["nodes"] if node["createdAt"] < "2025-03-05"]

    hub.default_step = hub.rewrite(hide_the_newest_two)

    sync(client, "ada")
    assert_exact(client, hub, "ada", **between("2025-01-01", "2025-03-05"))
