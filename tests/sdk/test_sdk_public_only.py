"""A client can give up the viewer scope, and never takes private facts from a server that ignores that."""

import pytest

from gitcontribute import PermissionDeniedError
from gitcontribute import v1 as pb


def test_a_public_only_client_is_served_no_concealed_membership(hub, client, driver):
    hub.viewer.private_organizations.append(hush := hub.add_organization("hush"))
    hub.add_user("ada", private_organizations=[hush])
    client.github.sync_user_organizations("ada")
    full = driver.connect(client._connection.target)
    lowered = full.public_only()

    def members(reader):
        return [actor.login for actor in driver.wait(reader.corpus.search_actors(organization="hush")).items]

    assert members(lowered) == []
    assert members(full) == ["ada"]
    assert not any(b"hush" in chunk.data for chunk in driver.collect(lowered.corpus.export()))
    with pytest.raises(PermissionDeniedError):
        driver.collect(lowered.corpus.export(include_private=True))


def test_a_server_that_ignores_the_header_is_refused(driver, fake, either_client):
    fake.answers["GetStats"] = pb.GetStatsResponse(actors=3)
    fake.answers["WatchJob"] = lambda *_: iter([pb.WatchJobResponse()])
    lowered = either_client.public_only()

    with pytest.raises(PermissionDeniedError, match="Upgrade that server"):
        driver.wait(lowered.corpus.get_stats())
    with pytest.raises(PermissionDeniedError, match="Upgrade that server"):
        driver.collect(lowered.github.watch_job("x"))
    assert driver.wait(either_client.corpus.get_stats()).actors == 3
