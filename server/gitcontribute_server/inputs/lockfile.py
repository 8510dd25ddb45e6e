"""Lock files, which pin each login on a roster to the numeric ID of the account that it stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import read_text
lazy from gitcontribute import AuditFinding, LoginPin, LoginPinFields

_HEADER = "# Kept by `gitcontribute audit`. Each line: a login, its account's numeric ID, and any accepted finding.\n"
_LINE = re.compile(r"(\S+)\s+([1-9][0-9]{0,17}|-)(?:\s+(gone|not_a_user|renamed:\S+))?")


@dataclass(frozen=True)
class Pin:
    database_id: int | None
    """None: the login named nobody when it was first checked, so whoever claims it is a stranger."""
    accepted: str = ""
    """The finding that no longer fails an audit."""

    @property
    def ref(self) -> str | None:
        return None if self.database_id is None else f"github:id:{self.database_id}"

    @classmethod
    def from_reply(cls, pin: LoginPin) -> Pin:
        return cls(pin.database_id, ":".join(filter(None, (pin.accepted, pin.renamed_to))))

    def to_fields(self, ref: str) -> LoginPinFields:
        """As AuditActors takes it."""
        finding, _, renamed_to = self.accepted.partition(":")
        accepted = AuditFinding(finding) if finding else None
        return {"ref": ref, "database_id": self.database_id, "accepted": accepted, "renamed_to": renamed_to}


def read_lock(path: Path) -> dict[str, Pin]:
    """The pins, by login in lower case."""
    pins: dict[str, Pin] = {}
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        match = _LINE.fullmatch(line if line.startswith("github:node:") else line.lower())
        if not match:
            mend = "" if pins else " If it is another program's lock, name yours with --lock."
            raise InputError(f"{path}: line {number} is not a login and its numeric ID: '{line[:80]}'.{mend}")
        pin = Pin(None if match[2] == "-" else int(match[2]), match[3] or "")
        if pins.setdefault(match[1], pin) != pin:
            raise InputError(f"{path}: line {number} pins {match[1]} a second time. Keep the right line.")
    return pins


def lock_text(pins: Mapping[str, Pin]) -> str:
    lines = (f"{login} {pin.database_id or '-'} {pin.accepted}".rstrip() for login, pin in sorted(pins.items()))
    return _HEADER + "".join(f"{line}\n" for line in lines)
