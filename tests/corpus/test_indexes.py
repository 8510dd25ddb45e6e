"""Each index is used by the call that it was made for, and no such call reads a whole table."""

from datetime import date
from itertools import product

import pytest

from gitcontribute_server.corpus.tables import metadata
from gitcontribute_server.sandbox import add_project, populate
from support.plans import watching_plans
from support.reading import SEVEN_FACETS, YEAR_2025, read_facet, utc

ADA = "ada-example"
FROM_PROJECTS = {"sources": ["github_repository"]}
SMALL_READS = {"corpus", "facet_names", "limit_notes", "viewers", "project_lists", "project_repositories", "revisions"}
"""Tiny tables, the lists of a call about all projects, and the latest revision, whose look-up SQLite calls a scan."""


@pytest.fixture
def history(hub, client):
    """The snapshot from before some accounts changed."""
    logins = [ADA, *(each.login for each in populate(hub, crowd=30, today=date(2026, 2, 1))[-30:])]
    add_project(hub.projects, "guild", items=30, **YEAR_2025)
    client.github.sync_actors(logins[:20], facets=SEVEN_FACETS)
    client.github.sync_actors(logins[20:])
    old = client.github.sync_user_contributions(logins[:4], **YEAR_2025).snapshot
    for login in logins[:10]:
        hub.edit(login, followers=3, organizations=[])
    client.github.sync_actors(logins[:10], facets=["profile", "organizations"])
    return old


def hot_calls(hub, client, old):
    """Each call, with the indexes that it needs."""
    corpus, ada = client.corpus, hub.account(ADA)
    probe = "coverage_by_actor|coverage_pkey"  # both begin with the actor
    actors, items = corpus.search_actors, corpus.search_contributions
    repository, organization = (
        ada.repositories[0].full_name,
        next(each for each in hub.accounts.values() if each.type == "Organization").login,
    )
    by = "actor_versions_by_"
    return [
        (lambda: client.github.sync_users([ADA]), ["actor_ids_by_database_id", "payloads_by_content"]),
        (lambda: corpus.get_actors([ADA]), []),
        (lambda: corpus.get_actors([f"github:id:{ada.id}"]), [f"{by}database_id"]),
        (lambda: corpus.get_actor_facets([ADA]), []),
        (lambda: read_facet(client, ADA, "repositories_owned"), []),
        (lambda: corpus.list_observations(ADA), []),
        (lambda: corpus.list_contribution_periods(ADA), []),
        (lambda: actors(sort="login"), [f"{by}login_key"]),
        (lambda: actors(sort="followers"), [f"{by}followers"]),
        (lambda: actors(sort="public_repositories"), [f"{by}public_repositories"]),
        (lambda: actors(sort="profile_updated_at"), ["actor_versions_open_by_profile_updated_at"]),
        (lambda: actors(sort="profile_updated_at", snapshot=old), [f"{by}profile_updated_at"]),
        (lambda: actors(sort="observed_at"), ["coverage_open_by_status", f"{by}actor"]),
        (lambda: actors(sort="observed_at", snapshot=old), ["coverage_by_status", f"{by}actor"]),
        (lambda: actors("example"), [f"{by}actor"]),
        (lambda: actors(kind="organization"), [f"{by}kind"]),
        (lambda: actors(hireable_only=True), [f"{by}hireable"]),
        (lambda: actors(min_following=3), [f"{by}following"]),
        (lambda: actors(min_public_gists=3), [f"{by}public_gists"]),
        (lambda: actors(created_after=utc("2020-01-01")), [f"{by}created_at"]),
        (lambda: actors(organization=organization), ["set_members_by_member"]),
        (lambda: actors(repository=repository), ["set_members_by_repository", "repository_versions_by_owner"]),
        (lambda: actors(facet="organizations", coverage_status="complete", snapshot=old), ["coverage_by_status"]),
        (lambda: actors(facet="organizations", coverage_status="complete", kind="organization"), [probe]),
        (lambda: actors(facet="organizations", coverage_status="unknown"), ["known_facets_by_facets"]),
        (lambda: items([ADA]), ["item_versions_by_actor"]),
        (lambda: items([ADA], sort="count"), ["item_versions_by_actor_count"]),
        (lambda: items(repositories=[repository]), ["item_versions_by_repository"]),
        (lambda: items(repositories=[repository], sort="count"), ["item_versions_by_repository_count"]),
        (lambda: items(kinds=["commit"]), ["item_versions_by_kind"]),
        (lambda: items(kinds=["commit"], sort="count"), ["item_versions_by_kind_count"]),
        (lambda: corpus.summarize_contributions([ADA], group_by=["month"], **YEAR_2025), []),
        (
            lambda: corpus.list_changes(old, page_size=1000),
            [
                *(f"{table}_by_closing" for table in ("actor_versions", "actor_logins", "repository_versions")),
                *("set_members_by_closing", "set_members_by_opening", "period_versions_by_opening"),
            ],
        ),
        (client.github.list_jobs, ["jobs_by_start"]),
        (
            lambda: list(client.github.watch_job(client.github.start_job([ADA]).job.id)),
            ["jobs_running", "job_accounts_unfinished"],
        ),
        (lambda: client.github.sync_projects(["guild"], **YEAR_2025), ["project_items_open_by_thread"]),
        (lambda: corpus.list_changes(old, page_size=1000), ["project_items_by_opening", "project_items_by_closing"]),
        (lambda: corpus.summarize_contributions([ADA], projects=["guild"], group_by=["month"]), []),
        (lambda: items([ADA], **FROM_PROJECTS), ["project_items_by_actor"]),
        (lambda: items(kinds=["merge"], **FROM_PROJECTS), ["project_items_by_kind"]),
        (lambda: items(repositories=[repository], **FROM_PROJECTS), ["project_items_by_repository"]),
        (
            lambda: corpus.forget_actors([ADA], dry_run=True),
            ["actor_nodes_by_actor", "observations_by_organization", "total_versions_by_repository"],
        ),
    ]


def test_hot_calls_use_their_indexes(hub, client, history):
    calls, faults = hot_calls(hub, client, history), []
    for call, needed in calls:
        with watching_plans() as plans:
            call()
        if unused := {each for each in needed if plans.indexes.isdisjoint(each.split("|"))}:
            faults.append(f"{sorted(unused)} went unused, for {sorted(plans.indexes)}")
        if scanned := plans.scanned - SMALL_READS:
            faults.append(f"{sorted(scanned)} were read whole, by the call that needs {needed}")
    assert not faults, "\n".join(faults)

    declared = {index.name for table in metadata.tables.values() for index in table.indexes}
    assert declared == {name.partition("|")[0] for _, needed in calls for name in needed}, (
        "Give each index the call that needs it."
    )


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
def test_no_search_pairs_every_actor_with_every_other(hub, client):
    """SQLite chooses the order of a join without statistics, and the wrong one takes minutes in a large corpus."""
    guild, size = hub.add_organization("guild"), 100
    users = [hub.add_user(f"user{n}", bio="tea", followers=n, organizations=[guild]).login for n in range(size)]
    client.github.sync_actors(users, facets=["profile", "organizations"])
    filters = {
        "min_followers": 1,
        "kind": "user",
        "query": "tea",
        "organization": "guild",
        "coverage_status": "complete",
    }

    for sort, name in product(["login", "followers", "profile_updated_at", "observed_at"], filters):
        with watching_plans() as plans:
            assert client.corpus.search_actors(sort=sort, page_size=100, **{name: filters[name]}).items
        assert 0 < plans.sqlite_steps < size * 500, (sort, name)
