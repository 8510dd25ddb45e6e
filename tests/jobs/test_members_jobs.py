"""Jobs that list organizations and teams."""

import pytest

from gitcontribute import GitHubTokenRequiredError, InvalidRefError, PermissionDeniedError


@pytest.fixture(autouse=True)
def guild(hub):
    organization = hub.add_organization("guild")
    hub.viewer.private_organizations.append(organization)
    ada, shy = (
        hub.add_user("ada", organizations=[organization]),
        hub.add_user("shy", private_organizations=[organization]),
    )
    hub.add_team(organization, "core", members=[ada, shy])


def logins(client, job):
    return sorted(each.login for each in client.github.list_job_results(job.id))


def test_groups_and_accounts_give_each_person_once_though_github_fails_at_first(hub, client, run):
    hub.add_user("guest")
    hub.script(*["502"] * 4)
    job = run(["Ada", "guest"], members=["@Guild/Core", "guild", "guild/core"], facets=["profile"])
    assert (job.state, job.request.members) == ("complete", ["guild/core", "guild"])
    assert logins(client, job) == ["ada", "guest", "sandbox-viewer", "shy"]

    client.corpus.forget_actors(["guild"])
    assert "guild" not in repr(client.github.get_job(job.id).to_dict()).lower()


def test_members_need_a_key_and_a_token(client, connect):
    with pytest.raises(PermissionDeniedError):
        client.public_only().github.start_job(members=["guild"])
    with pytest.raises(GitHubTokenRequiredError):
        connect(github_token=None).github.start_job(members=["guild"])


def test_a_list_that_may_be_short_makes_the_job_partial(hub, client, run):
    hub.viewer.private_organizations.clear()
    job = run(members=["guild"])
    assert (job.state, "may be short" in job.detail, logins(client, job)) == ("partial", True, ["ada"])


def test_a_group_with_no_list_fails_the_job(client, run):
    for group, why in {"nowhere": "no such", "ada": "not an organization", "guild/none": "or is secret"}.items():
        job = run(members=[group])
        assert (job.state, why in job.detail) == ("failed", True), job.detail
    with pytest.raises(InvalidRefError):
        client.github.start_job(members=["a b"])
