"""Which tools there are, and what they say of themselves."""

import json
import re

import mcp
import pytest
from jsonschema import Draft202012Validator

from gitcontribute import v1 as pb
from gitcontribute_server.mcp import offer
from gitcontribute_server.mcp.tools import TOOLS, Tool
from gitcontribute_server.service.table import RPCS

OF_THE_SPECIFICATION = {
    "corpus.get_actors",
    "corpus.search_actors",
    "corpus.search_contributions",
    "github.sync_users",
    "github.sync_user_social_accounts",
    "github.sync_user_organizations",
    "github.sync_user_pinned_items",
    "github.sync_user_repositories",
    "github.sync_user_contributions",
}


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


def as_sent(tools):
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
    return json.dumps({"tools": listed}, separators=(",", ":"))


@pytest.mark.parametrize("include_private", [False, True])
def test_the_list_has_the_specifications_tools_in_32_kb(new_agent, include_private):
    tools = new_agent(include_private=include_private).tools()

    assert tools.keys() >= OF_THE_SPECIFICATION
    assert len(as_sent(tools).encode()) <= 32_000
    for tool in tools.values():
        Draft202012Validator.check_schema(tool.input_schema)


@pytest.mark.parametrize("options", [{}, {"read_only": True}, {"separator": "_"}], ids=str)
def test_descriptions_name_only_tools_that_are_offered(new_agent, options):
    tools = new_agent(**options).tools()
    text = as_sent(tools)

    assert set(re.findall(r"\b(?:corpus|github)[._][a-z]+_[a-z_]+", text)) <= tools.keys()
    assert not [rpc for rpc in RPCS if re.search(rf"\b{rpc}\b", text)]
    assert all(tool.description for tool in tools.values())


def test_underscores_suit_the_strictest_clients(new_agent):
    agent = new_agent(separator="_")

    assert all(re.fullmatch(r"[a-z_]{1,64}", name) for name in agent.tools())
    assert "github_sync_users" in agent("corpus_get_actors", refs=["ada"])["notes"][0]


def test_nothing_that_deletes_is_offered():
    assert {RPCS[tool.rpc].role for tool in TOOLS} == {"public", "sync"}


def test_the_hints_are_true(agent):
    hints = {name: tool.annotations for name, tool in agent.tools().items()}

    reading = {name for name in hints if name.startswith(("corpus.", "github.list_"))}
    assert {name for name, hint in hints.items() if hint.read_only_hint} == reading
    assert {name for name, hint in hints.items() if not hint.open_world_hint} == {*reading, "github.cancel_job"}
    assert {name for name, hint in hints.items() if hint.destructive_hint} == {"github.cancel_job"}
    assert all(hint.read_only_hint or hint.destructive_hint is not None for hint in hints.values())


def test_read_only_offers_the_corpus_alone(hub, new_agent):
    hub.add_user("ada")
    agent = new_agent(read_only=True)

    assert set(agent.tools()) == {name for name in new_agent().tools() if name.startswith("corpus.")}
    with pytest.raises(mcp.MCPError, match=r"There is no tool 'github\.sync_users'"):
        agent("github.sync_users", users=["ada"])
    assert "gitcontribute sync" in agent("corpus.get_actors", refs=["ada"])["notes"][0]
    assert not hub.requests


def test_an_rpc_becomes_a_tool_by_one_line(monkeypatch, client, new_agent):
    monkeypatch.setattr(offer, "TOOLS", (*TOOLS, Tool("ListSnapshots")))
    client.corpus.name_snapshot("first")
    agent = new_agent()

    tool = agent.tools()["corpus.list_snapshots"]

    assert tool.description == "Lists the named snapshots."
    assert list(tool.input_schema["properties"]) == list(pb.ListSnapshotsRequest.DESCRIPTOR.fields_by_name)
    assert agent(tool.name)["items"][0]["name"] == "first"
