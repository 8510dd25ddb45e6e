from pathlib import Path
from typing import Annotated

from gitcontribute_server.cli.connection import LocalCorpus, setting_option
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import say
lazy from gitcontribute_server.runtime.logs import logging_as_json
lazy from gitcontribute_server.runtime.process import told_to_stop, tune_interpreter
lazy from gitcontribute_server.runtime.server import Server
lazy from gitcontribute_server.runtime.settings import Settings

_PANEL = "Service"


def serve(
    corpus: LocalCorpus,
    listen: Annotated[
        str | None, setting_option("listen", "HOST:PORT", "Default: 127.0.0.1:50051. Others need keys and TLS.", _PANEL)
    ] = None,
    tls_cert: Annotated[
        Path | None, setting_option("tls_cert", "FILE", "The certificate and its chain, in PEM.", _PANEL)
    ] = None,
    tls_key: Annotated[Path | None, setting_option("tls_key", "FILE", "The certificate's key, in PEM.", _PANEL)] = None,
    listen_plaintext: Annotated[
        bool, setting_option("listen_plaintext", None, "No TLS beyond loopback: for a mesh that encrypts.", _PANEL)
    ] = False,
    workers: Annotated[
        int | None, setting_option("workers", "N", "Serve from so many processes: one for each free core.", _PANEL)
    ] = None,
    connections: Annotated[
        int | None,
        setting_option("connections", "N", "The most to the database. Default: 24 a worker, up to 80 in all.", _PANEL),
    ] = None,
    metrics: Annotated[
        str | None,
        setting_option("metrics", "[HOST:]PORT", "Serve Prometheus metrics. Default host: 127.0.0.1.", _PANEL),
    ] = None,
    log_level: Annotated[
        str | None, setting_option("log_level", "LEVEL", "`debug`, `info` (each call), `warning` or `error`.", _PANEL)
    ] = None,
) -> ExitCode:
    """Serve the corpus over gRPC, until interrupted. The log is JSON, on standard error."""

    given = {"listen": listen, "tls_cert": tls_cert, "tls_key": tls_key, "metrics": metrics, "log_level": log_level}
    sizes = {"workers": workers, "connections": connections}
    chosen = {name: value for name, value in (given | sizes).items() if value is not None}
    settings = Settings(**corpus.settings(), **chosen, listen_plaintext=listen_plaintext)
    with logging_as_json(settings), Server(settings) as server, told_to_stop() as told:
        tune_interpreter()
        say(f"Serving on {server.address}. Press Ctrl-C to stop.")
        told.wait()
    return ExitCode.COMPLETE
