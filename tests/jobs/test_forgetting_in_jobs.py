"""What forgetting an account does to jobs."""

import subprocess
from pathlib import Path

import pytest

from support.serving import eventually

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


def test_a_forgotten_account_leaves_no_name_in_any_job(hub, client, run):
    hub.add_user("adalovelace", location="Atlantis")
    hub.add_user("grace", location="Atlantis")
    jobs = [run(["AdaLovelace", "grace"]), run(github_search="adalovelace in:login")]
    hub.rename("adalovelace", "countessada")
    jobs += [run(github_search="location:Atlantis"), run(corpus_query={"query": "countessada"})]
    actor = client.corpus.get_actors("countessada").results[0].actor

    client.corpus.forget_actors("countessada")
    jobs.append(run(["countessada", actor.key], facets="profile"))

    told = [client.github.get_job(job.id).job.to_dict() for job in jobs]
    results = [[result.to_dict() for result in client.github.list_job_results(job.id)] for job in jobs]
    for name in ("adalovelace", "countessada", actor.node_id.lower()):
        assert name not in str([told, results]).lower()
    assert [(result["ref"], result["status"]) for result in results[0]] == [("", "failed"), ("grace", "complete")]
    assert [result["reads"][0]["reason"] for result in results[-1]] == ["forgotten"] * 2
    assert all(job["done"] == job["accounts"] for job in told)


@sqlite_only
def test_an_account_forgotten_while_it_is_being_read_stays_out(hub, client, gate, finish):
    hub.add_user("ada")
    client.github.sync_users("ada")
    gate.close()
    job = client.github.start_job("ada", facets="profile").job
    eventually(lambda: hub.stats.in_flight)
    client.corpus.forget_actors("ada")
    gate.open()

    assert finish(client, job).state == "partial"
    assert [(result.ref, result.login) for result in client.github.list_job_results(job.id)] == [("", "")]


@sqlite_only
def test_a_place_that_is_spelt_like_a_forgotten_login_ends_no_job(hub, client, gate, finish):
    namesakes = [hub.add_user(login).login for login in ("berlin", "location", "user")]
    hub.add_user("ada", location="Berlin")
    client.github.sync_users(namesakes)
    gate.close()
    job = client.github.start_job(github_search="location:Berlin type:user").job
    by_name = client.github.start_job(github_search="Berlin in:login").job

    client.corpus.forget_actors(namesakes)
    gate.open()

    job, by_name = finish(client, job), finish(client, by_name)
    assert (job.state, job.done, job.request.github_search) == ("complete", 1, "location:Berlin type:user")
    assert (by_name.reason, by_name.request.github_search) == ("forgotten", "[forgotten] in:login")


@sqlite_only
def test_a_request_loses_the_terms_that_mean_the_account_and_no_others(hub, client, gate):
    hub.add_user("berlin")
    hub.add_organization("acme")
    user, _ = client.github.sync_users(["berlin", "acme"]).results
    node_id = user.actor_key.removeprefix("github:node:")
    gate.close()

    def told(job):
        return client.github.get_job(job.id).job.request

    def search(text):
        return client.github.start_job(github_search=text).job

    def query(**fields):
        return client.github.start_job(corpus_query=fields).job

    naming = '"Berlin" -user:berlin org:ACME repo:acme/tools @berlin https://github.com/berlin'
    naming += f" {node_id} {user.actor_key}"
    others = 'location:"Berlin" "east berlin" berliner language:acme'
    searches = search(naming), search(others)
    named = query(query="berlin", organization="acme", repository="berlin/maps", company="Acme @berlin")
    unnamed = query(location="Berlin", company="Berlin Partners", repository="someone/berlin")

    client.corpus.forget_actors(["berlin", "acme"])

    assert [told(job).github_search for job in searches] == [" ".join(["[forgotten]"] * 8), others]
    assert not any(name in str(told(named).to_dict()).lower() for name in ("berlin", "acme"))
    assert told(unnamed).to_dict() == unnamed.request.to_dict()


def files_hold(database, name):
    """By another process, as closing a file of the corpus here would drop the locks that SQLite holds on it."""
    return subprocess.run(["grep", "-rqia", name, Path(database).parent]).returncode == 0


@sqlite_only
def test_a_forgotten_login_that_is_sent_again_is_never_stored(hub, client, database):
    logins = [hub.add_user(login).login for login in ("stillhere", "deletedsince", "handedover")]
    by_id = f"stillhere={hub.account('stillhere').id}"
    client.github.sync_users(logins)
    client.corpus.forget_actors(logins)
    hub.delete("deletedsince")
    hub.rename("handedover", "elsewhere")
    hub.add_user("handedover")

    job = client.github.start_job([*logins, by_id], facets="profile").job
    client.github.cancel_job(job.id)

    results = client.github.list_job_results(job.id).items
    assert [result.ref for result in results] == ["", "", "handedover", ""]
    assert [results[at].reads[0].reason for at in (0, 1, 3)] == ["forgotten", "not_found", "forgotten"]
    assert [files_hold(database, login) for login in logins] == [False, False, True]


@sqlite_only
def test_a_login_that_turns_out_to_be_a_forgotten_accounts_leaves_the_files(hub, client, database, run):
    client.corpus.forget_actors(f"github:id:{hub.add_user('neverseen').id}")
    assert run(["neverseen", "nosuchlogin"]).state == "partial"
    eventually(lambda: not files_hold(database, "neverseen"))
    assert files_hold(database, "nosuchlogin")
