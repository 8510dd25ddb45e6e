"""The command's entry point."""

import atexit
import gc
import io
import sys

lazy from gitcontribute_server.cli.app import app


def main() -> None:
    # A short command spends a tenth of its time looking for garbage among its modules: as they load, and as it exits.
    gc.set_threshold(200_000)
    gc.callbacks.append(lambda *_: gc.set_threshold(50_000))  # from the first collection on
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names come in every script. Files and pipes get them exactly; a narrow terminal gets escapes.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    app(prog_name="gitcontribute")
