"""What the user's machine brings: `gh`, GitHub Actions, a temporary folder, a SQLite, and a database's URL and user."""

import os
import sqlite3
import tempfile
import uuid
from datetime import timedelta

import psycopg
import pytest

from gitcontribute import InvalidArgumentError, StorageUnavailableError
from gitcontribute_server import embedded
from gitcontribute_server.runtime.settings import Settings
from support.reading import YEAR_2025, only
from support.serving import run


@pytest.fixture
def gh(hub, tmp_path, monkeypatch):
    """A `gh` on PATH that holds the sandbox's token for the sandbox's host. Yields the file that logs its calls."""
    log, program = tmp_path / "gh.log", tmp_path / "bin/gh"
    program.parent.mkdir()
    program.write_text(f"""#!/bin/sh
        echo "$*" >> {log}
        [ "$*" = "auth token --hostname=127.0.0.1" ] && echo "${{GH_ENTERPRISE_TOKEN:-{hub.token}}}"
    """)
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.delenv("GH_PATH")
    return log


def tokens_sent(hub, **settings):
    hub.reset_stats()
    with embedded(**settings) as client:
        assert only(client.github.sync_users([hub.viewer.login])).status == "complete"
    return {request.credential for request in hub.requests}


def test_with_no_token_set_the_one_that_gh_holds_for_the_host_is_used(hub, gh, tmp_path, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "for-another-host")
    assert tokens_sent(hub, github_url=hub.url) == {hub.token}
    other_host = {"github_url": hub.url.replace("127.0.0.1", "localhost"), "database": tmp_path / "other.db"}
    assert tokens_sent(hub, **other_host) == {""}


def test_gh_is_not_asked_without_need(hub, gh, monkeypatch):
    with embedded(github_url=hub.url) as client:
        client.corpus.get_stats()
    assert tokens_sent(hub, github_url=hub.url, github_token=None) == {""}
    assert run("demo", GITHUB_API_URL="http://127.0.0.1:9").returncode == 0
    monkeypatch.setenv("GH_TOKEN", token := hub.add_token())
    assert tokens_sent(hub, github_url=hub.url) == {token}
    assert not gh.exists()


def test_a_runners_token_goes_to_the_runners_github(hub, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", f"{hub.url}/api/v3")
    assert Settings().github_url == os.environ["GITCONTRIBUTE_GITHUB_URL"]
    monkeypatch.delenv("GITCONTRIBUTE_GITHUB_URL")
    assert Settings().github_url == f"{hub.url}/api/v3"  # or the next line would go to github.com
    assert tokens_sent(hub, github_token=hub.token) == {hub.token}


def test_the_runs_of_one_workflow_are_one_credential(hub, monkeypatch):
    hub.add_user("ada")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")

    def status_in(repository, prefix="ghs_"):
        monkeypatch.setenv("GITHUB_REPOSITORY", repository)
        token = prefix + uuid.uuid4().hex
        hub.tokens[token] = hub.tokens[hub.add_token(app=True)]
        with embedded(github_url=hub.url, github_token=token) as client:
            return only(client.github.sync_user_contributions(["ada"], **YEAR_2025, max_age=timedelta(days=1))).status

    assert [status_in(name) for name in ("acme/a", "acme/a", "acme/b")] == ["complete", "fresh", "complete"]
    assert status_in("acme/a", "github_pat_") == "complete"


@pytest.mark.parametrize("name", ["long" * 30, "50% of #1?"])
def test_any_temporary_folder_will_do(tmp_path, monkeypatch, name):
    (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / name))
    with embedded() as client:
        assert client.corpus.get_stats().actors == 0


def test_an_old_sqlite_is_named_and_makes_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StorageUnavailableError, match=r"needs 3\.35"), embedded(database=tmp_path / "new.db"):
        pass
    assert list(tmp_path.glob("new.db*")) == []


@pytest.fixture
def empty_postgresql(postgres):
    return postgres.create_database(f"corpus_{uuid.uuid4().hex}")


def test_the_options_of_a_postgresql_url(empty_postgresql):
    with embedded(database=f"{empty_postgresql}?schema=public") as client:
        assert client.corpus.get_stats().actors == 0
    for option, cause in [
        ("schema=mine", "whole database"),
        ("pgbouncer=true", "pgbouncer"),
        ("connect_timeout=x", "timeout"),
    ]:
        with pytest.raises(InvalidArgumentError, match=cause), embedded(database=f"{empty_postgresql}?{option}"):
            pass


@pytest.fixture
def url_for_user(empty_postgresql):
    """A function that runs statements about a new `{user}`, and gives that user's URL of the database."""

    def make(statements):
        user = f"user_{uuid.uuid4().hex}"
        with psycopg.connect(empty_postgresql, autocommit=True) as connection:
            connection.execute(f"CREATE ROLE {user} LOGIN; REVOKE ALL ON SCHEMA public FROM PUBLIC")
            connection.execute(statements.format(user=user))
        return empty_postgresql.replace("postgres@", f"{user}@")

    return make


@pytest.mark.parametrize("rights", ["SELECT 1", "GRANT USAGE ON SCHEMA public TO {user}"])
def test_a_postgresql_user_who_may_not_make_the_corpus_is_told_what_to_grant(url_for_user, rights):
    with pytest.raises(StorageUnavailableError, match="USAGE and CREATE"), embedded(database=url_for_user(rights)):
        pass


def job_state(hub, database):
    with embedded(database=database, github_url=hub.url, github_token=hub.token) as client:
        job = client.github.start_job([hub.viewer.login]).job
        return list(client.github.watch_job(job.id, timeout=60))[-1].job.state


def test_jobs_run_for_a_postgresql_user_who_may_make_no_schema(hub, url_for_user):
    url = url_for_user("GRANT USAGE, CREATE ON SCHEMA public TO {user}")
    assert [job_state(hub, url), job_state(hub, url)] == ["complete"] * 2


def test_a_job_is_refused_where_a_postgresql_user_can_have_no_queue(hub, empty_postgresql, url_for_user):
    with embedded(database=empty_postgresql):
        url = url_for_user("GRANT USAGE ON SCHEMA public TO {user}; GRANT ALL ON ALL TABLES IN SCHEMA public TO {user}")
    with pytest.raises(StorageUnavailableError, match="Grant its user CREATE"):
        job_state(hub, url)
    assert job_state(hub, empty_postgresql) == "complete"
    with pytest.raises(StorageUnavailableError, match="permission denied for schema dbos"):
        job_state(hub, url)
