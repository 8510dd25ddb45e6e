"""Requests for the source `github_repository` that need no synced project."""

import pytest

from gitcontribute import InvalidArgumentError, InvalidRefError
from support.reading import YEAR_2025


def test_a_project_that_was_never_synced_is_unknown_and_not_zero(hub, client):
    hub.add_user("ada")
    client.github.sync_users(["ada"])

    sums = client.corpus.summarize_contributions(["ada"], projects=["guild", "ada/tool"], **YEAR_2025)

    assert (list(sums), sums.certainty, sums.coverage[0].certainty) == ([], "unknown", "unknown")
    assert [(each.status, each.gaps[0].reason, each.unattributed) for each in sums.project_coverage] == [
        ("unknown", "not_synced", None)
    ] * 2
    assert list(sums.unknown_names) == ["guild", "ada/tool"]


def test_what_mixes_the_two_sources_is_refused(client):
    summarize = client.corpus.summarize_contributions
    with pytest.raises(InvalidArgumentError, match="twice"):
        summarize(sources=["github_profile", "github_repository"])
    with pytest.raises(InvalidArgumentError, match="github_repository alone"):
        summarize(sources=["github_profile"], projects=["guild"])
    with pytest.raises(InvalidArgumentError, match="is for profiles"):
        summarize(sources=["github_repository"], organization_node_id="github:login:guild")
    with pytest.raises(InvalidRefError, match="does not name a project"):
        summarize(projects=["guild/core/issues"])
