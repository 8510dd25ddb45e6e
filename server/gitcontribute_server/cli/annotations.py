"""Messages that GitHub Actions shows on a file's lines."""

import os
import sys
from pathlib import Path
from typing import Literal

from gitcontribute_server.cli.output import visible
from gitcontribute_server.inputs.files import STDIN
from gitcontribute_server.inputs.roster import Place

_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def is_under_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def annotate(level: Literal["error", "warning"], place: Place | None, title: str, message: str) -> None:
    """Writes to standard error, which the runner reads too, so that `--json` stays JSON."""
    properties = {"title": title}
    if place and place.file != str(STDIN):
        workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        file = Path(place.file).resolve()
        shown = file.relative_to(workspace) if file.is_relative_to(workspace) else file
        properties = {"file": shown.as_posix(), "line": str(place.line)} | properties
    spelt = ",".join(f"{name}={value.translate(_IN_A_PROPERTY)}" for name, value in properties.items())
    print(f"::{level} {spelt}::{visible(message).translate(_IN_A_MESSAGE)}", file=sys.stderr)
