"""Finds the rosters in a checkout."""

import re
from collections.abc import Iterator
from pathlib import Path

from gitcontribute_server.inputs.errors import InputError

_ROSTER = re.compile(
    r"CODEOWNERS|OWNERS_ALIASES|(OWNERS|MAINTAINERS)(\.(md|txt|ya?ml|toml|json|csv))?"
    r"|(?i:maintainers\.(md|txt|ya?ml|toml|json|csv))"
)
_OTHERS_CODE = ("node_modules", "third_party", "vendor", "testdata")


def rosters_in(folder: Path) -> Iterator[Path]:
    """Those of other projects are left alone: vendored code, submodules, and what a link leads to outside."""
    root = folder.resolve()
    for parent, folders, files in folder.walk(on_error=_refuse):
        folders[:] = sorted(name for name in folders if _is_own(parent / name))
        for name in sorted(filter(_ROSTER.fullmatch, files)):
            if (parent / name).is_file() and (parent / name).resolve().is_relative_to(root):
                yield parent / name


def _is_own(folder: Path) -> bool:
    is_hidden = folder.name.startswith(".") and folder.name != ".github"
    return not (is_hidden or folder.name in _OTHERS_CODE or (folder / ".git").exists())


def _refuse(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.")
