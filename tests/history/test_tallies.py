"""Statistics and sums of everyone stay true at every snapshot, whatever edits history."""

from datetime import UTC, datetime

from gitcontribute_server.sandbox import add_project
from support.reading import YEAR_2025
from support.tallies import assert_tallies_are_true


def test_tallies_follow_syncs_erasure_and_pruning(hub, client, database, sync, ada):
    add_project(hub.projects, "makers", items=30, **YEAR_2025)
    client.corpus.name_snapshot("first", snapshot=sync("ada", "bob"))
    sync("ada", "bob", facets=["contributions"], organization_node_id="github:login:guild")
    client.github.sync_projects(["makers"], **YEAR_2025)
    author = client.corpus.search_contributions(projects=["makers"]).items[0].login
    # In one revision a tally loses one account's item and gains another's.
    hub.contribute("bob", "commit", ada.contributions.pop(0).repository, "2024-03-09", count=4)
    ada.repositories[0].private = True
    hub.edit(ada, bio="New")
    sync("ada", "bob")
    sync("bob")
    for edit in (
        lambda: None,
        lambda: client.corpus.forget_actors(["bob", author]),
        lambda: client.corpus.prune(datetime.now(UTC)),
        lambda: sync("ada"),
        lambda: client.corpus.forget_actors(["guild", "ada"]),
    ):
        edit()
        assert_tallies_are_true(database)
