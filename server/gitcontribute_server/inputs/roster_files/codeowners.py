"""GitHub's CODEOWNERS: on each line a pattern, and then its owners."""

import io
import re

from gitcontribute_server.inputs.roster_files.limits import check_size
from gitcontribute_server.inputs.roster_files.source import Source

_WORD = re.compile(r"(?:\\.|\S)+")


def read_codeowners(source: Source, content: str) -> None:
    check_size(content, 3, "CODEOWNERS")
    for line, text in enumerate(io.StringIO(content, newline=None), 1):
        pattern, *owners = _WORD.findall(re.sub(r"(^|\s)#.*", "", text)) or [""]
        for owner in owners:
            if owner.startswith("@"):
                source.add(line, owner, {"pattern": [pattern]})
            elif "@" not in owner:  # an e-mail address is an owner too, but no login
                source.omit(line, f"'{owner[:60]}' is no @login, @org/team or address.")
