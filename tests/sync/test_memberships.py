"""Members and teams are complete only with proof, and what is concealed stays in the viewer scope."""

import json
import zlib

import pytest
from sqlalchemy import select

from gitcontribute import Client, NotFoundError
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.tables import metadata
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from support.reading import actor, coverage, names, verdict

BOTH = ["members", "teams"]


@pytest.fixture
def guild(hub):
    """Its public member is ada. The viewer, shy and spy are concealed, and only spy is in the secret team."""
    organization = hub.add_organization("guild")
    hub.viewer.private_organizations.append(organization)
    ada = hub.add_user("ada", organizations=[organization])
    shy, spy = (hub.add_user(login, private_organizations=[organization]) for login in ("shy", "spy"))
    core = hub.add_team(organization, "core", members=[ada])
    hub.add_team(organization, "docs", members=[shy], parent=core)
    hub.add_team(organization, "vacant")
    hub.add_team(organization, "security", members=[spy], secret=True)
    return organization


@pytest.fixture
def outsider(hub, database, client):
    """A caller with a `public` key."""
    with Server(Settings(database=database, github_url=hub.url, listen="127.0.0.1:0")) as server:
        _, key = Admin(database).create_key("outsider", "public")
        with Client(server.address, key=key) as caller:
            yield caller


def people(client, team="", **options):
    page = client.corpus.list_members("guild", team=team, **options)
    return page.coverage.status, [member.actor.login + "*" * member.concealed for member in page]


def sync(client, facets=BOTH):
    return client.github.sync_actors(["guild"], facets=facets)


def exported(client, **options):
    files = {}
    for piece in client.corpus.export(**options):
        files[piece.file] = files.get(piece.file, "") + piece.data.decode()
    return files


def rows(files, name, column):
    return [json.loads(line)[column] for line in files[f"{name}.jsonl"].splitlines()]


def sql(database, query):
    store = Database(database)
    with store.reading() as session:
        found = session.cursor.execute(query).fetchall()
    store.close()
    return found


def test_a_members_token_reads_everyone_and_every_visible_team(client, guild, database):
    assert people(client) == ("unknown", [])

    assert [result.status for result in sync(client).results] == ["complete", "complete"]

    assert people(client, page_size=3) == ("complete", ["ada", "sandbox-viewer*", "shy*", "spy*"])
    assert [people(client, team) for team in ("CORE", "docs", "vacant")] == [
        ("complete", ["ada", "shy*"]),
        ("complete", ["shy*"]),
        ("complete", []),
    ]
    assert coverage(client, "guild", "members").latest_attempt is None
    with pytest.raises(NotFoundError, match="guild/security is not found, or is secret"):
        people(client, "security")
    members = "SELECT login, concealed FROM organization_members JOIN actors ON id = member_id ORDER BY login"
    assert sql(database, members) == [("ada", 0), ("sandbox-viewer", 1), ("shy", 1), ("spy", 1)]
    teams = "SELECT slug, parent_team_id, is_secret FROM organization_teams ORDER BY slug"
    assert sql(database, teams) == [("core", None, 0), ("docs", guild.teams[0].id, 0), ("vacant", None, 0)]
    in_teams = "SELECT slug, login FROM organization_team_members JOIN actors ON id = member_id ORDER BY slug, login"
    assert sql(database, in_teams) == [("core", "ada"), ("core", "shy"), ("docs", "shy")]
    assert sql(database, "SELECT DISTINCT facet FROM actor_observations ORDER BY facet") == [("members",), ("teams",)]


@pytest.mark.parametrize("token", ["stranger", "fine-grained", "no scopes"])
def test_without_proof_the_lists_are_partial_and_remove_nobody(hub, client, connect, guild, token):
    tokens = {
        "stranger": hub.add_token(hub.add_user("stranger")),
        "fine-grained": hub.add_token(scopes=None),
        "no scopes": hub.add_token(scopes=[]),
    }
    blind = connect(github_token=tokens[token])

    assert {(r.status, r.reason, "read:org" in r.detail) for r in sync(blind).results} == {
        ("partial", "github_forbidden", True)
    }
    assert (people(client), people(client, "core")) == (("partial", ["ada"]), ("partial", []))

    whole = sync(client).snapshot
    sync(blind)
    assert (len(people(client)[1]), people(client, "docs")) == (4, ("complete", ["shy*"]))
    assert list(client.corpus.list_changes(whole)) == []


def test_they_are_read_only_when_asked_for_of_organizations_and_with_a_token(client, connect, guild):
    client.github.sync_actors(["guild"], default_facets=True)

    assert coverage(client, "guild", "members").status == "unknown"
    assert verdict(client.github.sync_actors(["ada"], facets=["teams"])) == ("not_applicable", None)
    assert verdict(sync(connect(github_token=None), ["members"])) == ("failed", "github_token_required")


def test_long_lists_are_read_whole(hub, client, guild):
    crowd = [hub.add_user(f"hand{n}", organizations=[guild]) for n in range(230)]
    hub.add_team(guild, "crowd", members=crowd)
    for n in range(60):
        hub.add_team(guild, f"pair-{n}", members=crowd[n : n + 2])

    reply = sync(client)

    assert [result.status for result in reply.results] == ["complete", "complete"]
    assert [len(people(client, team)[1]) for team in ("", "crowd", "pair-59")] == [234, 230, 2]
    assert reply.usage.requests < 20


def test_only_the_viewer_who_saw_a_secret_team_removes_it(hub, client, connect, guild):
    spy = connect(github_token=hub.add_token("spy"))
    unaware = sync(client).snapshot
    sync(spy)
    sync(client)

    assert people(client, "security") == ("complete", ["spy*"])
    assert list(client.corpus.list_changes(unaware)) == []

    guild.teams.pop()
    sync(spy)
    with pytest.raises(NotFoundError):
        people(client, "security")


def test_joining_and_leaving_are_changes_whichever_token_saw_them(hub, client, connect, guild):
    before = sync(client).snapshot
    hub.account("spy").private_organizations.clear()
    guild.teams[1].members[:] = [hub.add_user("new", private_organizations=[guild])]
    sync(connect(github_token=hub.add_token(hub.account("ada"))))

    def told(change):
        child = (change.before or change.after).child
        return change.kind, child.team.slug if child.team else "", (child.account or child.team.member).login

    assert sorted(map(told, client.corpus.list_changes(before))) == [
        *(("child_added", team, "new") for team in ("", "core", "docs")),
        ("child_removed", "", "spy"),
        *(("child_removed", team, "shy") for team in ("core", "docs")),
    ]


def test_nothing_concealed_reaches_a_public_key_or_a_default_export(client, outsider, guild):
    sync(client)

    assert (people(outsider), people(outsider, "core")) == (("partial", ["ada"]), ("withheld", []))
    assert actor(outsider, "shy") is None
    default = exported(client)
    assert (rows(default, "members", "member_login"), default["teams.jsonl"]) == (["ada"], "")
    assert "shy" not in "".join(default.values())

    client.github.sync_users(["shy"])
    assert (actor(outsider, "shy").login, people(outsider)) == ("shy", ("partial", ["ada"]))
    assert list(outsider.corpus.search_actors(organization="guild")) == []
    private = exported(client, include_private=True)
    assert len(rows(private, "members", "member_login")) == 4
    assert sorted(filter(None, rows(private, "teams", "member_login"))) == ["ada", "shy", "shy"]


def test_no_table_or_payload_keeps_a_forgotten_member(hub, client, guild, database):
    quiet = hub.add_user("quiet-one", organizations=[guild], id=987654321)
    guild.teams[0].members.append(quiet)
    before = sync(client).snapshot

    client.corpus.forget_actors(["quiet-one"])
    sync(client)

    store = Database(database)
    with store.engine.connect() as connection:
        stored = [row for table in metadata.tables.values() for row in connection.execute(select(table))]
    store.close()
    text = repr([zlib.decompress(row.body) if hasattr(row, "body") else row for row in stored])
    assert "quiet-one" not in text
    assert "987654321" not in text
    assert people(client, "core", snapshot=before) == people(client, "core") == ("complete", ["ada", "shy*"])
    assert len(rows(exported(client, include_private=True), "teams", "slug")) == 6


def test_public_memberships_are_kept_too_and_rest_is_asked_only_about_shared_ones(hub, client, outsider, guild):
    league = hub.add_organization("league")
    logins = [hub.add_user(f"user{n}", organizations=[league]).login for n in range(20)]
    hub.account("shy").organizations.append(league)

    reply = client.github.sync_user_organizations([*logins, "ada", "shy"])

    assert reply.usage.requests == 1 + 2
    assert [names(outsider, login, "organizations") for login in ("user0", "ada", "shy")] == [
        ["league"],
        ["guild"],
        ["league"],
    ]
    assert coverage(outsider, "shy", "organizations").status == "complete"
    assert names(client, "shy", "organizations") == ["guild", "league"]
    assert len(rows(exported(client), "organizations", "organization_login")) == 22


def test_an_apps_token_proves_no_membership_public(hub, connect, outsider, guild):
    app = hub.add_bot("helper[bot]", private_organizations=[guild])

    def as_an_app_is_told(reply):
        for node in reply.body["data"]["a0"]["s0_organizations"]["nodes"]:
            node["viewerIsAMember"] = False

    hub.script(hub.rewrite(as_an_app_is_told))
    client = connect(github_token=hub.add_token(app, app=True))
    client.github.sync_user_organizations(["shy"])

    assert (names(client, "shy", "organizations"), names(outsider, "shy", "organizations")) == (["guild"], [])
