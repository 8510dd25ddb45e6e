"""E-mail addresses and pseudonyms in exports."""

import json
import re
from collections import Counter

import pytest

from gitcontribute import InvalidArgumentError
from gitcontribute_server.corpus.export.privacy import Pseudonyms
from gitcontribute_server.sandbox import add_project
from support.reading import YEAR_2025


@pytest.fixture
def everything(hub, client, sync, ada):
    """A corpus with rows in every file, and with Ada's name in each place where people write theirs."""
    guild = hub.account("guild")
    hub.viewer.private_organizations.append(guild)
    hub.add_team(guild, "friends-of-ada", members=[ada], parent=hub.add_team(guild, "elders"))
    hub.edit(ada, bio="Ada Example counts", company="Ada Example Ltd", location="Ockham Park")
    add_project(hub.projects, "works", items=60, **YEAR_2025)
    for repository in (ada.repositories[0], hub.add_repository(guild, "ada-notes", description="By Ada Example")):
        hub.projects.comment(hub.projects.open_issue(repository, "ada", "2025-02-01"), "bob", "2025-02-02")
    hub.contribute(ada, "issue", ada.repositories[0], "2024-06-01T12:00:00")
    sync("ada", "bob", "guild")
    sync("bob", facets=["contributions"], organization_node_id=guild.node_id)
    hub.rename("bob", "robert")
    sync("robert")
    client.github.sync_actors(["guild"], facets=["members", "teams"])
    client.github.sync_projects(["works", "guild", "ada"], **YEAR_2025)
    client.corpus.name_snapshot("for-ada")


def tables(files):
    lines = {name.removesuffix(".jsonl"): data.splitlines() for name, data in files.items() if name.endswith(".jsonl")}
    return {name: [json.loads(line) for line in own] for name, own in lines.items()}


def test_addresses_stay_out_unless_asked_for(hub, sync, exported, rows, ada):
    bio = "Write to ada.l+gh@mail.example.org, or @ada@social.example. I use left-pad@1.3.0"
    hub.edit(ada, bio=bio, company="ada@example.org", social_accounts=[("generic", "mailto:ada%40example.org")])
    ada.repositories[0].description = "<zoë@example.org>"
    sync("ada")
    assert b"example.org" not in b"".join(exported(include_private=True).values())
    [hidden], [shown] = rows("actors", actors=["ada"]), rows("actors", actors=["ada"], include_email=True)
    assert "public_email" not in hidden
    assert hidden["bio"] == "Write to [e-mail], or @ada@social.example. I use left-pad@1.3.0"
    assert (shown["public_email"], shown["bio"]) == ("ada@example.org", bio)
    with pytest.raises(InvalidArgumentError, match="not both"):
        exported(include_email=True, pseudonymize=True)


def test_pseudonyms_leave_nothing_that_names_anyone(hub, exported, everything):
    plain = tables(exported(include_private=True, include_email=True))
    assert all(plain.values())
    naming = re.compile(r"(^|_)(key|login|aliases|id|name|url|email|username|slug|viewer|bio|company|location)$")
    cells = ((column, cell) for table in plain.values() for row in table for column, cell in row.items())
    secrets = {str(cell) for column, cell in cells if cell and naming.search(column)}
    for account in hub.accounts.values():
        secrets |= {account.login, account.node_id, str(account.id)}
        secrets |= {each for own in account.repositories for each in (own.name, own.node_id, str(own.id))}
    secrets |= {"bob", "http", "https"}
    # A small ID could be a count as well.
    secrets = {secret for secret in secrets if not (secret.isdigit() and int(secret) < 100)}
    longest_first = sorted(secrets, key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.IGNORECASE)

    def found(*format, **options):
        files = exported(*format, include_private=True, **options)
        # These hold digits by chance.
        text = re.sub(r'"(bytes|rows)": \d+|\d{4}-\d\d-\d\d(T[\d:.]+Z)?', "", b"\n".join(files.values()).decode())
        return set(pattern.findall(text))

    assert found() >= {"ada", "Ada Example", "ada/engine", "friends-of-ada", hub.account("ada").node_id}
    choices = ({}, {"projects": ["ada", "guild/ada-notes"]}, {"members": ["guild/friends-of-ada"], "actors": ["bob"]})
    for choice in choices:
        assert found(pseudonymize=True, **choice) == set()
    assert found("csv", pseudonymize=True) == set()


def test_pseudonyms_join_as_the_real_keys_do(exported, everything):
    plain, masked = (tables(exported(include_private=True, pseudonymize=each)) for each in (False, True))

    def shape(data, *columns):
        """For each value of these columns, where it occurs and how often, without the value itself."""
        places = {}
        for name, table in data.items():
            for row in table:
                for column in row.keys() & columns:
                    places.setdefault(row[column], Counter())[name, column] += 1
        return sorted(sorted(each.items()) for each in places.values())

    keys = ("key", "actor_key", "organization_key", "member_key", "owner_key", "repository_owner_key")
    for columns in (keys, ("repository_id",), ("team_id", "parent_team_id")):
        assert shape(masked, *columns) == shape(plain, *columns)
    threads = Counter((row["repository_id"], row["thread"]) for row in plain["project_items"] if row["thread"])
    masked_threads = Counter(row["thread"] for row in masked["project_items"] if row["thread"])
    assert sorted(masked_threads.values()) == sorted(threads.values())


def test_neither_order_nor_another_export_gives_a_pseudonym_away(hub, sync, exported, everything):
    first = exported(pseudonymize=True, include_private=True)
    masked = tables(first)
    keys = [row["key"] for row in masked["actors"]]
    members = [row["member_key"] for row in masked["members"]]
    assert (keys, members) == (sorted(keys), sorted(members))
    [alone] = tables(exported(pseudonymize=True, include_private=True, actors=["ada"]))["actors"]
    assert alone["key"] not in keys
    assert Pseudonyms(b"one corpus", "").of("actor", 1) != Pseudonyms(b"another", "").of("actor", 1)

    assert exported(pseudonymize=True, include_private=True) == first
    sync(hub.add_user("newcomer").login)
    assert {row["key"] for row in tables(exported(pseudonymize=True, include_private=True))["actors"]} > set(keys)
