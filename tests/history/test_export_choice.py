"""Which rows an export holds, and what its manifest says of that."""

import json
import threading

import pytest

from gitcontribute import InvalidArgumentError, NotFoundError
from support.reading import YEAR_2025


@pytest.fixture
def chosen(exported):
    """A function that gives an export's logins, and how its manifest says that they were chosen."""

    def run(**options):
        files = exported(**options)
        logins = [json.loads(line)["login"] for line in files["actors.jsonl"].splitlines()]
        return logins, json.loads(files["manifest.json"])["chosen_by"]

    return run


@pytest.fixture
def projects(hub, client, ada):
    """Ada worked in guild/tools and ada/engine, and Bob in guild/site and the private cabal/plot."""
    hub.add_repository("guild", "site")
    for repository, who in (
        ("guild/tools", "ada"),
        ("ada/engine", "ada"),
        ("guild/site", "bob"),
        ("cabal/plot", "bob"),
    ):
        hub.projects.commit(hub.projects.find(repository), who, "2025-02-01")
    client.github.sync_projects(["guild", "ada", "cabal"], include_private=True, **YEAR_2025)


def ended(client, **request):
    job = client.github.start_job(**request).job
    *_, last = client.github.watch_job(job.id)
    return last.job.id


def test_a_roster_gives_its_own_rows_of_the_whole(sync, exported, chosen, ada):
    sync("ada", "bob")
    logins, how = chosen(actors=["ADA", f"github:id:{ada.id}", "bob", "nobody"])
    assert (logins, how["whole_corpus"], how["actors"], how["left_out"]) == (["bob", "ada"], False, 4, 1)
    assert chosen()[1]["whole_corpus"]

    whole, own = exported(), exported(actors=["ada"])
    key = f'_key":"github:node:{ada.node_id}"'.encode()
    for name in own.keys() - {"manifest.json", "columns.json", "actors.jsonl"}:
        assert own[name].splitlines() == [line for line in whole[name].splitlines() if key in line.split(b",")[0]]
    assert own["contribution_items.jsonl"]
    assert b"nobody" not in exported(actors=["ada", "nobody"])["manifest.json"]


def test_a_login_with_several_holders_is_left_out_unless_pinned(hub, sync, chosen, ada):
    sync("ada", "bob", facets=["profile"])
    hub.rename("ada", "countess")
    hub.add_user("ada")
    sync("ada", f"github:id:{ada.id}", facets=["profile"])
    assert chosen(actors=["ada", "bob"])[0] == ["bob"]
    assert chosen(actors=[f"ada={ada.id}"])[0] == ["countess"]
    with pytest.raises(NotFoundError, match="None of the accounts"):
        chosen(actors=["ada"])


def test_concealed_members_and_teams_need_include_private(hub, client, chosen, outsider, ada):
    guild = hub.account("guild")
    hub.viewer.private_organizations.append(guild)
    hub.add_team(guild, "core", members=[ada])
    with pytest.raises(NotFoundError, match="have not been synced"):
        chosen(members=["guild"])
    client.github.sync_actors(["guild"], facets=["members", "teams"])

    jobs = [ended(client, corpus_query={"organization": "guild"}), ended(client, members=["guild"])]
    for refused in ({"members": ["guild"]}, {"members": ["guild/core"]}, *({"job": job} for job in jobs)):
        with pytest.raises(InvalidArgumentError, match="needs --include-private"):
            chosen(**refused)
    logins, how = chosen(members=["guild"], include_private=True)
    assert logins == [hub.viewer.login, "bob", "ada"]
    assert how["members"] == [{"name": "guild", "people": 3, "status": "complete"}]
    assert chosen(job=jobs[1], include_private=True)[0] == logins
    assert chosen(members=["guild/core"], include_private=True)[0] == ["ada"]
    logins, how = chosen(members=["guild"], through=outsider())
    assert (logins, how["members"][0]["status"]) == (["bob", "ada"], "partial")


def test_a_project_gives_its_items_and_those_who_made_them(rows, chosen, projects):
    def places(table, **options):
        return sorted(row["repository_full_name"] for row in rows(table, **options))

    for options, logins, items, covered in (
        ({"projects": ["guild"]}, ["guild", "bob", "ada"], *[["guild/site", "guild/tools"]] * 2),
        ({"projects": ["GUILD/site"]}, ["guild", "bob"], ["guild/site"], ["guild/site"]),
        ({"projects": ["guild"], "actors": ["ada"]}, ["ada"], ["guild/tools"], ["guild/site", "guild/tools"]),
        ({"projects": ["cabal/plot"], "include_private": True}, ["cabal", "bob"], ["cabal/plot"], ["cabal/plot"]),
    ):
        found, how = chosen(**options)
        assert (found, how["projects"]) == (logins, [options["projects"][0].lower()])
        assert (places("project_items", **options), places("project_coverage", **options)) == (items, covered)
    assert places("project_items", actors=["bob"]) == ["guild/site"]
    assert rows("project_coverage", actors=["bob"]) == rows("project_coverage")
    for unread in ("cabal/plot", "bob", "guild/misspelt", "nobody"):
        with pytest.raises(NotFoundError, match=f"{unread} has not been synced"):
            chosen(projects=[unread])


def test_a_job_gives_its_accounts_or_its_projects(client, exported, chosen, outsider, projects):
    job = ended(client, accounts=["ada", "nobody"], facets=["profile"])
    logins, how = chosen(job=job)
    assert (logins, how["job"]["id"], how["job"]["state"], how["left_out"]) == (["ada"], job, "partial", 1)
    with pytest.raises(NotFoundError, match="no job"):
        chosen(job=job, through=outsider())
    for empty in ({"accounts": ["nobody"]}, {"projects": ["nobody"]}, {"github_search": "location:Atlantis"}):
        with pytest.raises(NotFoundError, match="None of the accounts"):
            chosen(job=ended(client, **empty))

    job = ended(client, projects=["guild/site", "cabal/plot"], include_private=True, **YEAR_2025)
    logins, how = chosen(job=job)
    assert (logins, how["projects"], how["left_out"]) == (["guild", "bob"], ["guild/site"], 1)
    assert b"plot" not in b"".join(exported(job=job).values())


def test_a_running_job_is_refused(hub, client, chosen, ada):
    released = threading.Event()
    hub.script(lambda: released.wait(60))
    job = client.github.start_job(["ada"]).job
    try:
        with pytest.raises(InvalidArgumentError, match="still running"):
            chosen(job=job.id)
    finally:
        released.set()
