"""The `gitcontribute` command. It reads and syncs only through the SDK.

The SDK's clients and views load gRPC, which `--help` should not wait for. So modules here import them lazily, or for
type checking only where a dataclass would evaluate the annotation. Its enums and errors load nothing.
"""

import atexit
import gc
import io
import sys

from gitcontribute_server.cli.app import app


def main() -> None:
    # A short command spends a tenth of its time looking for garbage among its modules: as they load, and as it exits.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names come in every script. Files and pipes get them exactly; a narrow terminal gets escapes.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    app(prog_name="gitcontribute")
