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
from gitcontribute_server.model.wording import listed

REFS_PER_CALL = 100


@dataclass(frozen=True)
class Accounts:
    """The options of a verb that takes many accounts."""

    logins: Annotated[
        list[str] | None,
        typer.Argument(metavar="LOGIN", help="Logins, profile URLs or actor keys.", show_default=False),
    ] = None
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", "-f", metavar="ROSTER", help="A login a line, or a table. - reads input. Repeatable."),
    ] = None
    column: Annotated[str | None, typer.Option("--column", metavar="NAME", help="The roster's column of logins.")] = (
        None
    )
    lock: Annotated[
        Path | None,
        typer.Option("--lock", metavar="FILE", help="Pins logins to IDs. Default: the roster's name with `.lock`."),
    ] = None

    def __post_init__(self) -> None:
        if self.column and not self.files:
            raise InputError("--column names a column of a roster. Give the roster with --file.")

    @property
    def given(self) -> bool:
        return bool(self.logins or self.files)

    @cached_property
    def members(self) -> list[RosterEntry]:
        if not self.given:
            raise InputError("Name at least one login, or a roster with --file.")
        entries = [entry for file in self._distinct_files for entry in read_roster(file, self.column)]
        return without_repeats([*entries, *map(RosterEntry.parse, self.logins or [])])

    @property
    def _distinct_files(self) -> list[Path]:
        return list(dict.fromkeys(self.files or []))

    @property
    def lock_path(self) -> Path | None:
        """Several rosters share one lock, which has no default. Their own locks are never silently passed over."""
        if self.lock:
            return self.lock
        defaults = [file.with_suffix(".lock") for file in self._distinct_files if file != STDIN and file.name]
        if len(self._distinct_files) == 1:
            return defaults[0] if defaults else None
        if existing := [str(path) for path in dict.fromkeys(defaults) if path.exists()]:
            raise InputError(
                f"Several rosters share one lock: name it with --lock. To keep the pins in {listed(existing)}, "
                "copy their lines into it."
            )
        return None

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
        if members and (len(members) <= 5 or not self.files):
            pinned = any(member.identity in self.pins for member in members)
            return [member.ref for member in members] + (lock if pinned else [])
        roster = [word for file in self._distinct_files for word in ("--file", str(file))]
        column = ["--column", self.column] if self.column else []
        return [*(self.logins or []), *roster, *column, *(lock if self.lock else [])]


def in_calls[T](items: Iterable[T]) -> Iterator[list[T]]:
    """The items, in runs that one call can take."""
    return map(list, batched(items, REFS_PER_CALL, strict=False))
