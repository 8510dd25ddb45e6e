"""A refresh reads only what moved, and finds everything that did."""

import pytest

from gitcontribute_server.sandbox import Changes, add_project
from support.project_truth import SINCE_2025, assert_exact, gaps, now, project_coverage, served, use_short_pages
from support.reading import YEAR_2025, between, only, verdict


@pytest.fixture
def guild(hub):
    return add_project(hub.projects, "guild", items=150, end="2026-01-01")


def sync(client, project="guild", **options):
    return client.github.sync_projects([project], **SINCE_2025 | options)


def issues_of(hub, repository):
    return sorted(hub.projects.contents[repository].shown("Issue"), key=lambda issue: issue.updated_at)


def test_each_change_is_found_and_the_earlier_snapshot_stays(client, hub, guild):
    first = sync(client).snapshot
    before = served(client, "guild")
    changes = Changes(hub.projects, guild, seed=1)

    for name in Changes.NAMES:
        if name != "make_private":
            changes.make(name)
            assert verdict(sync(client, full=name == "delete_comment")) == ("complete", None), name
            assert_exact(client, hub)

    assert served(client, "guild", snapshot=first) == before


def test_a_refresh_that_finds_nothing_only_lists_and_probes(client, hub, guild):
    sync(client)

    reply = sync(client)

    assert (reply.usage.requests, reply.items_added, reply.items_removed) == (2, 0, 0)


def test_a_full_read_leaves_unchanged_items_alone_and_finds_every_kind_of_deleted_comment(client, hub, guild):
    core, who, projects = guild.repositories[0], guild.people[0], hub.projects
    pull_request = projects.open_pull_request(core, who, "2025-02-01")
    subjects = pull_request, projects.open_discussion(core, who, "2025-02-01"), projects.contents[core].head
    doomed = [projects.comment(subject, who, "2025-12-31") for subject in subjects]
    doomed.append(projects.review_comment(pull_request, who, "2025-02-02"))
    sync(client)
    for comment in doomed:
        projects.delete_comment(comment)

    assert sync(client).items_removed == 0
    reply = sync(client, full=True)

    assert (reply.items_added, reply.items_removed) == (0, 4)
    assert_exact(client, hub)


def test_an_interrupted_full_read_goes_on_rather_than_starts_again(client, hub, guild, monkeypatch):
    use_short_pages(monkeypatch)
    sync(client)
    whole = sync(client, full=True).usage.requests

    assert sync(client, full=True, max_requests=whole * 2 // 3).unfinished

    assert sync(client, full=True).usage.requests < whole
    assert sync(client, full=True).usage.requests > whole * 2 // 3


@pytest.mark.parametrize("cursors", ["key", "offset"])
@pytest.mark.parametrize("change", ["bump the unread", "delete the read"])
def test_a_list_that_moves_during_the_first_walk_loses_nothing(client, hub, monkeypatch, cursors, change):
    use_short_pages(monkeypatch)
    hub.thread_cursors = cursors
    ada = hub.add_user("ada")
    core = hub.add_repository(hub.add_organization("guild"), "core")
    issues = [hub.projects.open_issue(core, ada, f"2025-03-{day:02}") for day in range(1, 13)]

    def move():
        if change == "bump the unread":
            hub.projects.comment(issues[0], ada)
        else:
            hub.projects.delete_thread(issues[-1])

    hub.script(None, None, None, move)

    assert verdict(sync(client)) == ("complete", None)
    assert_exact(client, hub)


def test_a_deleted_issue_is_found_although_a_new_one_evens_the_count(client, hub, guild):
    sync(client)
    hub.projects.delete_thread(issues_of(hub, guild.repositories[0])[0])
    hub.projects.open_issue(guild.repositories[0], guild.people[0])

    sync(client)

    assert_exact(client, hub)


def test_a_commit_that_lands_with_an_old_date_is_found_without_listing_the_rest(client, hub):
    ada = hub.add_user("ada")
    core = hub.add_repository(hub.add_organization("guild"), "core")
    for n in range(500):
        hub.projects.commit(core, ada, f"2025-{n // 50 + 1:02}-{n % 50 // 2 + 1:02}")
    sync(client)
    hub.projects.commit(core, ada, "2025-04-15T12:00:00Z")
    hub.requests.clear()

    assert sync(client).items_added == 1

    assert sum("authors(" in request.body["query"] for request in hub.requests) == 1
    assert_exact(client, hub)


def test_a_force_push_that_keeps_the_count_is_found(client, hub, guild):
    core = guild.repositories[0]
    sync(client)
    dropped = hub.projects.contents[core].head
    hub.projects.force_push(core, 1)
    hub.projects.commit(core, guild.people[5], dropped.created_at)

    sync(client)

    assert_exact(client, hub)


def test_a_draft_counts_once_it_is_submitted_even_if_its_comments_keep_their_times(client, hub, guild):
    pull_request = hub.projects.open_pull_request(guild.repositories[0], guild.people[0], "2025-02-01")
    draft = hub.projects.review(pull_request, hub.viewer, "2025-02-02", "PENDING", comments=2)
    sync(client)
    assert not served(client, "guild", actors=[hub.viewer.login])

    hub.projects.submit_draft(draft)
    for comment in draft.comments:
        comment.updated_at = comment.created_at
    sync(client)

    assert served(client, "guild", actors=[hub.viewer.login]).total() == 3
    assert_exact(client, hub)


@pytest.mark.parametrize("how", ["made private", "deleted", "moved", "issues off"])
def test_a_repository_that_leaves_keeps_its_items_and_is_a_gap_from_then_on(client, hub, guild, how):
    sync(client)
    before, part = served(client, "guild"), guild.repositories[1]
    assert issues_of(hub, part)
    leave = {
        "made private": lambda: setattr(part, "private", True),
        "deleted": lambda: hub.projects.delete_repository(part),
        "moved": lambda: hub.projects.move_repository(part, hub.add_organization("rivals")),
        "issues off": lambda: setattr(part, "has_issues", False),
    }
    leave[how]()
    until_now = {"start": SINCE_2025["start"], "end": now()}

    result = only(sync(client))

    gap = "guild/part1", "repository_feature_off" if how == "issues off" else "repository_gone"
    assert (result.status, gaps(result)) == ("partial", [gap])
    assert served(client, "guild") == before
    assert gaps(project_coverage(client, **until_now)) == [gap]
    assert project_coverage(client, **YEAR_2025).status == "complete"
    assert verdict(sync(client, **YEAR_2025)) == ("complete", None)


def test_issues_that_are_turned_on_again_are_read(client, hub, guild):
    guild.repositories[0].has_issues = False
    assert verdict(sync(client)) == ("complete", None)
    guild.repositories[0].has_issues = True

    sync(client)

    assert_exact(client, hub)


def test_pull_requests_that_are_turned_off_stay(client, hub, guild):
    def hide(reply):
        for answer in reply.body["data"].values():
            answer |= {"pullRequests": {"totalCount": 0, "nodes": []}, "hasPullRequestsEnabled": False}

    sync(client, "guild/core")
    before = served(client, "guild")
    hub.script(None, hub.rewrite(hide), hub.rewrite(hide))

    assert gaps(only(sync(client, "guild/core"))) == [("guild/core", "repository_feature_off")]
    assert served(client, "guild") == before


def test_an_owner_is_followed_through_a_rename(client, hub, guild):
    sync(client)
    hub.rename("guild", "league")

    result = only(sync(client))

    assert (result.status, result.name) == ("complete", "league")


def test_a_long_walk_that_was_interrupted_does_not_hold_up_a_short_one(client, hub, guild, monkeypatch):
    use_short_pages(monkeypatch)
    assert sync(client, max_requests=3).unfinished
    december = between("2025-12-01", "2026-01-01")

    assert verdict(sync(client, **december)) == ("complete", None)

    assert_exact(client, hub, **december)
    assert project_coverage(client, **between("2025-01-01", "2025-12-01")).status != "complete"
