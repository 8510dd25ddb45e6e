"""Which accounts a verb is about: refs on the command line, a roster, and the lock file that pins them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Annotated

import typer

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import STDIN
from gitcontribute_server.inputs.lockfile import Pin, read_lock
from gitcontribute_server.inputs.roster import RosterEntry, read_roster, without_repeats

REFS_PER_CALL = 100


@dataclass(frozen=True)
class Accounts:
    """The options of a verb that takes many accounts."""

    logins: Annotated[
        list[str] | None,
        typer.Argument(metavar="LOGIN", help="Logins, profile URLs or actor keys.", show_default=False),
    ] = None
    file: Annotated[
        Path | None,
        typer.Option(
            "--file", "-f", metavar="ROSTER", help="A login a line, or a CSV with a `login` column. - reads input."
        ),
    ] = None
    column: Annotated[str | None, typer.Option("--column", metavar="NAME", help="The roster's column of logins.")] = (
        None
    )
    lock: Annotated[
        Path | None,
        typer.Option("--lock", metavar="FILE", help="Pins logins to IDs. Default: the roster's name with `.lock`."),
    ] = None

    def __post_init__(self) -> None:
        if self.column and not self.file:
            raise InputError("--column names a column of a roster. Give the roster with --file.")

    @property
    def given(self) -> bool:
        return bool(self.logins or self.file)

    @cached_property
    def members(self) -> list[RosterEntry]:
        if not self.given:
            raise InputError("Name at least one login, or a roster with --file.")
        listed = read_roster(self.file, self.column) if self.file else []
        return without_repeats([*listed, *map(RosterEntry.parse, self.logins or [])])

    @property
    def lock_path(self) -> Path | None:
        if self.lock or self.file in (None, STDIN):
            return self.lock
        return self.file.with_suffix(".lock") if self.file and self.file.name else None

    @cached_property
    def pins(self) -> dict[str, Pin]:
        """The lock's pins. The default lock may be missing; one that the user named may not."""
        path = self.lock_path
        return read_lock(path) if path and (self.lock or path.exists()) else {}

    def ref_of(self, member: RosterEntry) -> str | None:
        """The pinned ID if there is one, so that a login's next holder is never taken for the member.

        None if the lock says that the login named nobody.
        """
        pin = self.pins.get(member.identity)
        return pin.ref if pin else member.ref

    def words(self, members: Sequence[RosterEntry] = ()) -> list[str]:
        """The arguments that name some of these accounts, or all, in a suggested command."""
        lock = ["--lock", str(self.lock_path)]
        if members and (len(members) <= 5 or not self.file):
            pinned = any(member.identity in self.pins for member in members)
            return [member.ref for member in members] + (lock if pinned else [])
        roster = ["--file", str(self.file)] if self.file else []
        column = ["--column", self.column] if self.column else []
        return [*(self.logins or []), *roster, *column, *(lock if self.lock else [])]


def in_calls[T](items: Iterable[T]) -> Iterator[list[T]]:
    """The items, in runs that one call can take."""
    return map(list, batched(items, REFS_PER_CALL, strict=False))
