from pathlib import Path
from typing import Annotated

import typer
lazy import grpc
lazy from grpc_health.v1 import health_pb2, health_pb2_grpc

from gitcontribute_server.cli.connection import setting_option
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.output import say
lazy from gitcontribute._connection import Connection
lazy from gitcontribute._status import to_error


def health(
    server: Annotated[str, setting_option("server", "HOST:PORT", "The server to ask.")] = "127.0.0.1:50051",
    ca: Annotated[Path | None, setting_option("ca", "FILE", "Trust this certificate authority for the server.")] = None,
    plaintext: Annotated[bool, setting_option("plaintext", None, "Reach the server without TLS.")] = False,
    timeout: Annotated[float, typer.Option(min=0.1, max=3600, metavar="SECONDS", help="How long to wait.")] = 5,
) -> ExitCode:
    """Ask a server whether it is serving, for probes. It exits with 0 if so and 1 if not, and needs no key."""
    tls = False if plaintext else None
    connection = Connection(server, key=None, ca=ca, tls=tls, allow_plaintext_key=False, options=[])
    with connection.open(connection.route()) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check  # type: ignore[attr-defined]
        try:
            answer = check(health_pb2.HealthCheckRequest(), timeout=timeout)
        except grpc.RpcError as failure:
            raise to_error(failure, server) from None
    if answer.status != answer.SERVING:
        raise CommandError(f"The server at {server} is not serving: it is stopping, or cannot use its database.")
    say("serving")
    return ExitCode.COMPLETE
