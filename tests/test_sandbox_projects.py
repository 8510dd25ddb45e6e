"""The sandbox's repositories behave as GitHub's are known to, seen over plain HTTP."""

from collections import Counter

import graphql
import httpx
import pytest

from gitcontribute_server.sandbox import MARKER, Changes, Sandbox, add_project, graph, true_items
from support.github_schema import published_schema

ALL_TIME = ("2000-01-01", "2100-01-01")
NEWEST_FIRST = "orderBy: {field: UPDATED_AT, direction: DESC}"


@pytest.fixture
def http(hub):
    with httpx.Client(base_url=hub.url, headers={"authorization": f"Bearer {hub.token}"}, trust_env=False) as http:
        yield http


@pytest.fixture
def core(hub):
    hub.add_user("ada")
    hub.add_user("bob")
    return hub.add_repository(hub.add_organization("guild"), "core")


def post(http, fields, name="guild/core"):
    owner, name = name.split("/")
    return http.post("/graphql", json={"query": f'{{ repository(owner: "{owner}", name: "{name}") {{ {fields} }} }}'})


def ask(http, fields, name="guild/core"):
    answer = post(http, fields, name).json()
    assert "errors" not in answer
    return answer["data"]["repository"]


def test_the_schema_is_a_subset_of_githubs():
    published = published_schema()
    differences = [change.description for change in graphql.find_breaking_changes(graph.schema(), published)]
    assert [one for one in differences if "DatabaseId" not in one] == []


def test_the_truth_follows_the_rules_for_each_kind(hub, core):
    projects = hub.projects
    change = projects.open_pull_request(core, "ada", "2025-01-01", commits=3)
    projects.review_comment(change, "ada", "2025-01-02")
    projects.review(change, "bob", "2025-01-03")
    projects.review(change, "bob", "2025-01-04", "PENDING", comments=1)
    projects.merge(change, "bob", "2025-01-05")
    projects.commit(core, "ada", "2025-01-06", co_authors=["ada", "bob", "bob", None])
    projects.comment(change, projects.add_mannequin("imported"), "2025-01-07")
    projects.label(change, "bob", "2025-01-08")
    projects.commit(hub.add_repository("guild", "forked", fork=True), "ada", "2025-01-02")
    projects.open_issue(hub.add_repository("guild", "vault", private=True), "ada", "2025-01-02")

    items = true_items(projects, "guild", "2025-01-01", "2025-01-08")

    assert [(item.at.day, item.kind, item.login, item.state or item.commits) for item in items] == [
        (1, "pull_request", "ada", None),
        (2, "review_comment", "ada", None),
        (3, "pull_request_review", "bob", "approved"),
        (5, "merge", "bob", None),
        (5, "merged_pull_request", "ada", 3),
        (6, "co_authored_commit", "bob", None),
        (6, "co_authored_commit", None, None),
        (6, "commit", "ada", None),
        (7, "comment", None, None),
    ]


def test_a_seed_fixes_a_project_with_every_kind_at_about_the_size_asked():
    def items(seed):
        projects = Sandbox().projects
        add_project(projects, "guild", items=2000, end="2026-01-01", seed=seed)
        return true_items(projects, "guild", *ALL_TIME)

    first = items(1)
    assert first == items(1) != items(2)
    assert 1800 < len(first) < 2200
    assert len({item.kind for item in first}) == 14


def test_both_apis_show_what_the_truth_counts(hub, http):
    add_project(hub.projects, "guild", items=200, repositories=1)
    truth = Counter(item.kind for item in true_items(hub.projects, "guild", *ALL_TIME))
    found = ask(
        http,
        """issues(first: 100) { nodes { title comments { totalCount } } }
        pullRequests(first: 100) { nodes { mergedAt comments { totalCount } } }
        defaultBranchRef { target { ... on Commit { history(first: 100) { nodes { message author { email } } } } } }""",
    )
    issues, pull_requests = found["issues"]["nodes"], found["pullRequests"]["nodes"]
    commits = found["defaultBranchRef"]["target"]["history"]["nodes"]
    inline = http.get("/repos/guild/core/pulls/comments", params={"per_page": 100}).json()

    assert (len(issues), len(pull_requests), len(commits)) == (truth["issue"], truth["pull_request"], truth["commit"])
    assert sum(thread["comments"]["totalCount"] for thread in issues + pull_requests) == truth["comment"]
    assert sum(bool(thread["mergedAt"]) for thread in pull_requests) == truth["merge"]
    assert len(inline) == truth["review_comment"]
    texts = (issues[0]["title"], commits[0]["message"], commits[0]["author"]["email"], inline[0]["body"])
    assert all(MARKER in text.lower() for text in texts)


def test_a_descending_walk_misses_a_thread_that_is_bumped_but_deleting_bumps_nothing(hub, http, core):
    threads = [hub.projects.open_pull_request(core, "ada", f"2025-01-0{day}") for day in (1, 2, 3)]
    page = ask(http, f"pullRequests(first: 1, {NEWEST_FIRST}) {{ pageInfo {{ endCursor }} }}")["pullRequests"]
    comment = hub.projects.comment(threads[0], "bob", "2025-02-01")
    hub.projects.delete_comment(comment)

    after = page["pageInfo"]["endCursor"]
    found = ask(
        http,
        f"""rest: pullRequests(first: 9, after: "{after}", {NEWEST_FIRST}) {{ nodes {{ number }} }}
        pullRequest(number: 1) {{ updatedAt comments {{ totalCount }} }}""",
    )
    assert found["rest"]["nodes"] == [{"number": 2}]
    assert found["pullRequest"] == {"updatedAt": "2025-02-01T00:00:00Z", "comments": {"totalCount": 0}}


def test_a_draft_shows_to_its_author_alone_and_its_comments_keep_their_time(hub, http, core):
    thread = hub.projects.open_pull_request(core, "ada", "2025-01-01")
    hub.projects.review(thread, hub.viewer, "2025-01-02", "PENDING")
    draft = hub.projects.review(thread, "bob", "2025-01-03", "PENDING", comments=1)
    found = ask(http, "pullRequest(number: 1) { reviews(last: 9) { nodes { submittedAt author { login } } } }")
    assert found["pullRequest"]["reviews"]["nodes"] == [{"submittedAt": None, "author": {"login": hub.viewer.login}}]
    assert http.get("/repos/guild/core/pulls/comments").json() == []

    hub.projects.submit_draft(draft, "2025-03-01")
    (comment,) = http.get("/repos/guild/core/pulls/comments", params={"since": "2025-02-01T00:00:00Z"}).json()
    assert (comment["created_at"], comment["id"] > 2**32) == ("2025-01-03T00:00:00Z", True)


def test_long_lists_end_early_time_out_or_lose_events(hub, http, core):
    hub.rest_cap, hub.heavy_page = 20, 30
    for _ in range(31):
        issue = hub.projects.open_issue(core, "ada")
        hub.projects.comment(issue, "bob")
        hub.projects.label(issue, "bob")

    pages = [http.get("/repos/guild/core/issues/comments", params={"per_page": 10, "page": n}) for n in (1, 2, 3)]
    assert [(page.status_code, "next" in page.links) for page in pages] == [(200, True), (200, False), (422, False)]
    assert post(http, "issues(first: 100) { nodes { id } }").status_code == 502
    issues = ask(http, "issues(first: 30) { nodes { timelineItems(first: 9) { totalCount } } }")["issues"]["nodes"]
    assert sum(issue["timelineItems"]["totalCount"] for issue in issues) == 25


def test_repositories_that_are_renamed_blocked_empty_or_private(hub, http, core):
    hub.projects.rename_repository(core, "heart")
    hub.add_repository("guild", "taken-down", blocked=True)
    hub.add_repository("guild", "vault", private=True)

    moved = http.get("/repos/guild/core/commits")
    assert (moved.status_code, http.get(moved.headers["location"]).status_code) == (301, 409)
    assert ask(http, "name defaultBranchRef { name }") == {"name": "heart", "defaultBranchRef": None}
    assert [http.get(f"/repos/guild/{name}/issues").status_code for name in ("taken-down", "vault")] == [451, 404]
    assert post(http, "id", "guild/taken-down").json()["errors"][0]["type"] == "FORBIDDEN"
    listed = ask(http, "owner { repositories(first: 9) { nodes { name } } }")["owner"]["repositories"]["nodes"]
    assert listed == [{"name": "heart"}, {"name": "taken-down"}]


def test_authors_that_are_not_users(hub, http, core):
    for who in ("bob", hub.projects.add_mannequin("imported"), hub.add_bot("helper[bot]"), "guild"):
        hub.projects.open_issue(core, who)
    hub.delete("bob")
    http.headers["authorization"] = f"Bearer {hub.add_token(scopes=[])}"

    issues = ask(http, "issues(first: 9) { nodes { author { __typename ... on Node { id } } } }")["issues"]["nodes"]
    types = [issue["author"] and issue["author"]["__typename"] for issue in issues]
    assert types == [None, "Mannequin", "Bot", "Organization"]
    refused = post(http, "issues(first: 9) { nodes { author { ... on Organization { databaseId } } } }").json()
    assert refused["errors"][0]["type"] == "INSUFFICIENT_SCOPES"


@pytest.mark.parametrize("name", Changes.NAMES)
def test_each_change_but_an_edit_alters_the_truth(name):
    projects = Sandbox().projects
    project = add_project(projects, "guild", items=200)
    before = true_items(projects, "guild", *ALL_TIME)
    Changes(projects, project).make(name)
    assert (true_items(projects, "guild", *ALL_TIME) == before) == (name == "edit_comment")
