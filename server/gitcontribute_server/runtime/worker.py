"""The program of each further process of `serve --workers`. Its argument is the pipe from the first."""

import os
import sys
import threading
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any

from gitcontribute import GitContributeError
from gitcontribute_server.runtime.logs import logging_as_json
from gitcontribute_server.runtime.process import told_to_stop, tune_interpreter
from gitcontribute_server.runtime.workers import Assignment
lazy from gitcontribute_server.runtime.server import Server


def main(pipe: Connection[Any, Any]) -> None:
    assignment: Assignment = pipe.recv()
    with ExitStack() as resources:
        # To the end: a service manager signals every process, and the first one signals this one again.
        told = resources.enter_context(told_to_stop())
        resources.enter_context(logging_as_json(assignment.settings))
        try:
            server = resources.enter_context(Server(assignment.settings, assignment=assignment))
        except GitContributeError as error:
            pipe.send(error.message)
            sys.exit(1)
        tune_interpreter()
        threading.Thread(target=_answer, args=[pipe, server], daemon=True).start()
        told.wait()


def _answer(pipe: Connection[Any, Any], server: Server) -> None:
    """The pipe closes when the first process dies. This one must not stay on its port, unwatched."""
    with suppress(EOFError, OSError):
        pipe.send(None)
        while pipe.recv():
            pipe.send(server.own_metrics())
    os._exit(1)


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
