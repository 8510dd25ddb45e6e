import signal
from typing import Annotated

import typer

from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
lazy from gitcontribute_server.mcp.offer import Offer
lazy from gitcontribute_server.mcp.server import serve_stdio


def mcp(
    connection: Connection,
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer only the corpus, and no syncs.")] = False,
    include_private: Annotated[
        bool,
        typer.Option("--include-private", help="Show private repositories, concealed members and teams."),
    ] = False,
    underscores: Annotated[
        bool, typer.Option("--underscores", help="Name tools as `corpus_get_actors`, for a client that refuses dots.")
    ] = False,
) -> ExitCode:
    """Serve an agent over MCP, on standard input and output. The agent's client starts this."""
    offer = Offer(read_only=read_only, include_private=include_private, separator="_" if underscores else ".")
    # Python's own handler would wait for the thread that is blocked on standard input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with connection.open(create=not read_only) as client:
        serve_stdio(client, offer)
    return ExitCode.COMPLETE
