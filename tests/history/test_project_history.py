"""Projects' items in changes, exports, counts, the SQL views, erasure and pruning."""

from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

import pytest

from gitcontribute_server.corpus.database import Database
from gitcontribute_server.sandbox import MARKER, add_project, true_items
from support.reading import YEAR_2025


@pytest.fixture
def core(hub):
    """Beside it is the private `vault`, in which only Bob has worked."""
    hub.viewer.private_organizations.append(hub.add_organization("guild"))
    hub.add_user("ada")
    hub.add_user("bob")
    hub.projects.commit(hub.add_repository("guild", "vault", private=True), "bob", "2025-01-05")
    return hub.add_repository("guild", "core")


@pytest.fixture
def sync(client):
    return lambda **more: client.github.sync_projects(["guild"], **{"start": YEAR_2025["start"], **more}).snapshot


def changed(client, since, **options):
    def side(value):
        return value and (value.contribution.kind, value.contribution.state)

    found = client.corpus.list_changes(since, kinds=["contribution"], page_size=1, **options)
    return [(change.actor.login, side(change.before), side(change.after)) for change in found]


def test_changes_are_the_corrections_of_time_that_both_snapshots_cover(hub, client, core, sync):
    projects = hub.projects
    thread = projects.open_pull_request(core, "ada", "2025-02-01")
    comment, review = projects.comment(thread, "ada", "2025-02-02"), projects.review(thread, "bob", "2025-02-03")
    projects.open_issue(core, "ada", "2024-06-01")
    before = sync(include_private=True)
    projects.delete_comment(comment)
    review.state = "DISMISSED"
    projects.commit(core, "ada", "2025-03-01")
    projects.commit(core, None, "2025-03-01")
    projects.force_push(projects.find("guild/vault"))
    sync(start=None, full=True, include_private=True)

    of_ada = [("ada", ("comment", None), None), ("ada", None, ("commit", None))]
    dismissal = ("bob", ("pull_request_review", "approved"), ("pull_request_review", "dismissed"))
    assert Counter(changed(client, before)) == Counter([*of_ada, dismissal, ("bob", ("commit", None), None)])
    assert changed(client, before, actors=["ada"]) == of_ada
    for public in (changed(client.public_only(), before), changed(client, before, hide_private_names=True)):
        assert Counter(public) == Counter([*of_ada, dismissal])


def test_an_export_holds_the_public_items_whoever_makes_it(hub, client, exported, rows, outsider):
    add_project(hub.projects, "guild", items=60, **YEAR_2025)
    hub.viewer.private_organizations.append(hub.account("guild"))
    hub.projects.commit(hub.add_repository("guild", "vault", private=True), "guild-dev0", "2025-01-05")
    hub.projects.commit(hub.projects.find("guild/core"), None, "2025-01-05")
    hub.projects.open_issue(hub.add_repository("guild", "taken-down", blocked=True), "guild-dev0", "2025-01-05")
    client.github.sync_projects(["guild"], include_private=True, **YEAR_2025)
    truth = true_items(hub.projects, "guild", **YEAR_2025)
    logins = {row["key"]: row["login"] for row in rows("actors")}

    items = [row for row in rows("project_items") if row["occurred_at"].startswith("2025")]
    coverage = {row["repository_full_name"]: row for row in rows("project_coverage")}

    assert Counter((logins[row["actor_key"]], row["kind"], row["state"]) for row in items) == Counter(
        (item.login, item.kind, item.state) for item in truth if item.login
    )
    assert sum(row["unattributed"] or 0 for row in coverage.values()) == sum(not item.login for item in truth) > 0
    assert (coverage["guild/core"]["start"], coverage["guild/core"]["reason"]) == ("2025-01-01T00:00:00Z", None)
    assert (coverage["guild/taken-down"]["start"], coverage["guild/taken-down"]["reason"]) == (
        None,
        "repository_blocked",
    )
    own, public, private = exported(), exported(through=outsider()), exported(include_private=True)
    for name in ("project_items.jsonl", "project_coverage.jsonl"):
        assert own[name] == public[name]
        assert (b"vault" in own[name], b"vault" in private[name]) == (False, True)
    assert MARKER.encode() not in b"".join(private.values()).lower()


def test_counts_and_views_show_what_is_served(hub, client, core, sync, database):
    thread = hub.projects.open_pull_request(core, "ada", "2025-02-01", commits=3)
    hub.projects.review(thread, "bob", "2025-02-02", "CHANGES_REQUESTED")
    hub.projects.merge(thread, None, "2025-02-03")
    hub.projects.open_issue(hub.add_repository("ada", "tool"), "ada", "2025-02-04")
    client.github.sync_projects(["ada/tool"], **YEAR_2025)
    sync(include_private=True, end=YEAR_2025["end"])
    queries = {
        """SELECT login, t.kind, state, commits, authorization_scope FROM project_contribution_items t
        LEFT JOIN actors ON id = actor_id ORDER BY occurred_at, t.kind""": [
            ("bob", "commit", None, None, "viewer"),
            ("ada", "pull_request", None, None, "public"),
            ("bob", "pull_request_review", "changes_requested", None, "public"),
            (None, "merge", None, None, "public"),
            ("ada", "merged_pull_request", None, 3, "public"),
            ("ada", "issue", None, None, "public"),
        ],
        """SELECT full_name, (end_at - start_at) / 86400000000, CASE WHEN listed_at > 0 THEN 1 END
        FROM project_coverage JOIN repositories ON id = repository_id ORDER BY full_name""": [
            ("ada/tool", 365, None),
            ("guild/core", 365, 1),
            ("guild/vault", 365, 1),
        ],
    }

    with closing(Database(database)) as store, store.reading() as session:
        assert {query: session.cursor.execute(query).fetchall() for query in queries} == queries
    stats, public = client.corpus.get_stats(), client.public_only().corpus.get_stats()
    assert (stats.project_items, public.project_items, list(stats.projects)) == (6, 5, ["ada/tool", "guild"])


def test_a_forgotten_author_leaves_every_snapshot_and_has_no_count(hub, client, core, sync, exported):
    ada = hub.account("ada")
    issue = hub.projects.open_issue(core, ada, "2025-02-01")
    hub.projects.comment(issue, "bob", "2025-02-02")
    before = sync()
    client.corpus.forget_actors(["ada"])
    hub.projects.comment(issue, ada)
    after = sync(full=True)

    for snapshot in (before, after):
        sums = client.corpus.summarize_contributions(
            [f"github:id:{ada.id}", "bob"], projects=["guild"], group_by=["actor"], snapshot=snapshot, **YEAR_2025
        )
        assert [(each.login, each.count) for each in sums] == [("bob", 1)]
        assert [each.certainty for each in sums.coverage] == ["unknown", "complete"]
        assert sums.project_coverage[0].unattributed == 0
        assert b'"ada"' not in b"".join(exported(snapshot=snapshot).values())


def test_a_forgotten_owner_is_no_project_and_others_keep_their_work_in_it(hub, client, core, sync, rows):
    hub.projects.open_issue(core, "ada", "2025-02-01")
    sync()
    client.corpus.forget_actors(["guild"])

    [item] = client.corpus.search_contributions(["ada"], sources=["github_repository"])

    assert (item.repository.full_name, item.repository.owner_key) == ("guild/core", "")
    assert (list(client.corpus.get_stats().projects), rows("project_coverage")) == ([], [])


def test_pruning_drops_old_versions_and_keeps_what_named_snapshots_see(hub, client, core, sync, exported, table_sizes):
    hub.projects.commit(core, "ada", "2025-02-01")
    client.corpus.name_snapshot("kept", snapshot=(kept := sync()))
    for day in ("2025-02-02", "2025-02-03"):
        hub.projects.force_push(core)
        hub.projects.commit(core, "bob", day)
        sync()

    def served():
        return [exported(snapshot=each) for each in (kept, None)]

    before = served()
    client.corpus.prune(before=datetime.now(UTC))

    assert (served(), table_sizes()["project_items"]) == (before, 2)
