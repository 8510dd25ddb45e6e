"""`gitcontribute mcp` as a client starts it: a process that speaks on standard input and output."""

import json
import os
import sys

import anyio
import mcp

from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings


def converse(conversation, *options, **env):
    async def run():
        arguments = ["-m", "gitcontribute_server", "mcp", *options]
        started = mcp.StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ, **env})
        async with mcp.Client(started) as session:
            return await conversation(session)

    return anyio.run(run)


async def answer(session, name, **arguments):
    return json.loads((await session.call_tool(name, arguments)).content[0].text)


def test_it_syncs_embedded_and_then_reads_before_a_server(hub):
    hub.add_user("ada", name="Ada")

    async def sync_and_follow(session):
        await answer(session, "github.sync_users", users=["ada"])
        [facet] = (await answer(session, "corpus.get_actor_facets", refs=["ada"], facets=["profile"]))["results"]
        return json.loads((await session.read_resource(facet["uri"])).contents[0].text)

    async def read(session):
        names = [tool.name for tool in (await session.list_tools()).tools]
        return names, await answer(session, "corpus_get_actors", refs=["ada"])

    followed = converse(sync_and_follow, "--github-url", hub.url, GITHUB_TOKEN=hub.token)
    with Server(Settings(listen="127.0.0.1:0", github_url=hub.url)) as server:
        names, found = converse(read, "--server", server.address, "--read-only", "--underscores")

    assert followed["items"][0]["profile"]["untrusted_text"]["name"] == "Ada"
    assert all(name.startswith("corpus_") for name in names)
    assert found["results"][0]["actor"]["login"] == "ada"
