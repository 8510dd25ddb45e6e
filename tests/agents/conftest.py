"""An agent: the official MCP client, speaking JSON-RPC to a server in this process."""

import json
from contextlib import ExitStack
from functools import partial

import mcp
import pytest
from anyio.from_thread import start_blocking_portal

from gitcontribute_server.mcp.offer import Offer
from gitcontribute_server.mcp.server import new_server


class Agent:
    def __init__(self, portal, session):
        self._portal, self._session = portal, session
        self.transcript = ""
        """Every answer so far."""
        self.progress = []

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._session.list_tools).tools}

    def attempt(self, name, arguments):
        """The answer's text, and whether it is an error."""
        result = self._portal.call(partial(self._session.call_tool, name, arguments, progress_callback=self._progress))
        [content] = result.content
        self.transcript += content.text
        return content.text, result.is_error

    def __call__(self, name, /, **arguments):
        text, failed = self.attempt(name, arguments)
        assert not failed, text
        return json.loads(text)

    def error(self, name, /, **arguments):
        text, failed = self.attempt(name, arguments)
        assert failed, text
        return json.loads(text)

    def read(self, uri):
        [content] = self._portal.call(self._session.read_resource, uri).contents
        self.transcript += content.text
        return json.loads(content.text)

    async def _progress(self, done, total, message):
        self.progress.append((done, total))


@pytest.fixture
def new_agent(client):
    """A function that takes the fields of `Offer`."""
    with start_blocking_portal() as portal, ExitStack() as sessions:

        def connect(**options):
            session = mcp.Client(new_server(client, Offer(**options)), mode="legacy")
            return Agent(portal, sessions.enter_context(portal.wrap_async_context_manager(session)))

        yield connect


@pytest.fixture
def agent(new_agent):
    return new_agent()
