"""Jobs that read projects."""

import json
from datetime import timedelta

import pytest

import gitcontribute as gc
from gitcontribute_server.github import transport
from gitcontribute_server.jobs import projects, tasks
from gitcontribute_server.sandbox import add_project
from gitcontribute_server.sync.projects import repository
from support.project_truth import SINCE_2025, assert_exact, gaps, use_short_pages
from support.serving import eventually

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


@pytest.fixture
def guild(hub):
    return add_project(hub.projects, "guild", items=300, seed=1)


def results(client, job):
    return client.github.list_job_results(job.id).items


def test_each_project_has_its_result_at_the_cost_of_a_call(hub, guild, client, connect, new_database, run):
    labs = hub.add_organization("labs")
    hub.projects.open_issue(hub.add_repository(labs, "open"), hub.add_user("ada"), "2025-03-01")
    hub.add_repository(labs, "taken-down").blocked = True
    asked = ["guild", "labs", "nowhere", "labs/open"]
    by_call = connect(database=new_database()).github.sync_projects(asked, **SINCE_2025)

    job = run(projects=[*asked, "GUILD"], **SINCE_2025)

    assert (job.state, job.done, job.accounts, job.project_progress) == ("partial", 4, 4, 1)
    found = results(client, job)
    assert [each.ref for each in found] == asked
    assert [each.status for each in found] == ["complete", "partial", "not_found", "complete"]
    assert gaps(found[1].project) == [("labs/taken-down", "repository_blocked")]
    assert found[0].project.to_dict() == by_call.results[0].to_dict()
    assert job.usage.requests == pytest.approx(by_call.usage.requests, abs=3), "what shares a query depends on timing"
    assert_exact(client, hub)
    assert run(projects="guild", max_age=timedelta(hours=1), **SINCE_2025).usage.requests == 0


@sqlite_only
def test_it_goes_on_through_limits_and_short_calls(hub, guild, connect, finish, monkeypatch):
    monkeypatch.setattr(projects, "EACH_CALL", timedelta(seconds=0.3))
    monkeypatch.setattr(tasks, "RETRY_SECONDS", ())
    use_short_pages(monkeypatch, 3)
    hub.script(None, None, "secondary", *[None] * 8, "primary")
    client = connect(max_wait=0)
    job = client.github.start_job(projects="guild", **SINCE_2025).job

    steps = [step.job for step in client.github.watch_job(job.id, timeout=120)]

    assert steps[-1].state == "complete"
    assert any("rate limit" in step.waits_for for step in steps)
    assert any(0 < step.project_progress < 1 for step in steps)
    assert_exact(client, hub)


@sqlite_only
def test_repositories_that_failed_are_tried_again(hub, guild, client, finish, monkeypatch):
    monkeypatch.setattr(transport, "BACKOFF", lambda _: 0)
    monkeypatch.setattr(repository, "_RETRY_AFTER", 0)
    monkeypatch.setattr(tasks, "RETRY_SECONDS", (1, 1))
    hub.script(None)
    hub.default_step = "500"
    job = client.github.start_job(projects="guild", **SINCE_2025).job
    eventually(lambda: results(client, job)[0].project.gaps)
    hub.default_step = None

    assert finish(client, job).state == "complete"
    assert_exact(client, hub)


def test_a_killed_command_is_carried_on(hub, guild, client, launch, gate):
    gate.close(after=5)
    command = launch("jobs", "start", "--project", "guild", "--period", "2025..2099")
    eventually(lambda: hub.stats.requests > 5)
    command.kill()
    command.wait()
    gate.open()

    [job] = client.github.list_jobs("running")
    watcher = launch("jobs", "watch", job.id, "--json")
    assert json.loads(watcher.communicate(timeout=120)[0])["job"]["state"] == "complete"
    assert_exact(client, hub)


@sqlite_only
def test_a_bad_request_starts_nothing(client, connect):
    for request, error, words in [
        ({"projects": "a/b/c"}, gc.InvalidRefError, "does not name a project"),
        ({"projects": "guild", "accounts": "ada"}, gc.InvalidArgumentError, "exactly one"),
        ({"projects": "guild", "facets": "profile"}, gc.InvalidArgumentError, "no facets"),
        ({"projects": "guild", "start": "2100-01-01T00:00:00Z"}, gc.InvalidIntervalError, "not begun"),
        ({"accounts": "ada", "full": True}, gc.InvalidArgumentError, "for projects"),
    ]:
        with pytest.raises(error, match=words):
            client.github.start_job(**request)
    with pytest.raises(gc.GitHubTokenRequiredError):
        connect(github_token=None).github.start_job(projects="guild")
    assert not client.github.list_jobs().items


@sqlite_only
def test_a_forgotten_owner_leaves_no_name(hub, client, run):
    hub.add_repository(hub.add_user("adalovelace"), "engine")
    jobs = [run(projects=["adalovelace", "adalovelace/engine"], **SINCE_2025)]
    client.corpus.forget_actors("adalovelace")
    jobs.append(run(projects="AdaLovelace/engine", **SINCE_2025))

    told = [[client.github.get_job(job.id).job, *results(client, job)] for job in jobs]
    assert "adalovelace" not in str([each.to_dict() for of_job in told for each in of_job]).lower()
    assert [each.status for each in (*told[0][1:], *told[1][1:])] == ["failed"] * 3
