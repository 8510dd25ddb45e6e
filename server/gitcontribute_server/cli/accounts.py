"""Which accounts a verb is about: refs on the command line, rosters, and the lock file that pins them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Annotated

import typer

from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.output import note
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import STDIN
from gitcontribute_server.inputs.lockfile import Pin, read_lock
from gitcontribute_server.inputs.roster import Omission, Roster, RosterEntry
from gitcontribute_server.model.wording import counted, listed
lazy from gitcontribute_server.inputs.roster_files.reading import read_rosters

REFS_PER_CALL = 100
CHECKOUT_LOCK = "gitcontribute.lock"

_OMISSIONS_SHOWN = 100


@dataclass(frozen=True)
class Accounts:
    """The options of a verb that takes many accounts."""

    logins: Annotated[
        list[str] | None,
        typer.Argument(metavar="LOGIN", help="Logins, profile URLs or actor keys.", show_default=False),
    ] = None
    files: Annotated[
        list[Path] | None,
        typer.Option(
            "--file",
            "-f",
            metavar="ROSTER",
            help="A list, CSV, .xlsx, CODEOWNERS, YAML, TOML, JSON, Markdown or a checkout. - reads input. Repeatable.",
        ),
    ] = None
    column: Annotated[
        str | None,
        typer.Option("--column", metavar="NAME", help="Where the roster's logins are: a heading, a number or a key."),
    ] = None
    lock: Annotated[
        Path | None,
        typer.Option("--lock", metavar="FILE", help="Pins logins to IDs. Default: a lone roster's name with `.lock`."),
    ] = None

    def __post_init__(self) -> None:
        if self.column and not self.files:
            raise InputError("--column names a column of a roster. Give the roster with --file.")

    @property
    def given(self) -> bool:
        return bool(self.logins or self.files)

    @cached_property
    def roster(self) -> Roster:
        if not self.given:
            raise InputError("Name at least one login, or a roster with --file.")
        roster = read_rosters(self._distinct_files, self.column)
        for login in self.logins or []:
            roster.add(RosterEntry.parse(login))
        return roster

    @cached_property
    def members(self) -> list[RosterEntry]:
        """Each account once, emeritus or not. Never empty, since to some verbs no accounts means all."""
        if not (entries := self.roster.entries):
            self._note_omissions()
            raise CommandError("No account is left to work on.")
        return entries

    @property
    def omissions(self) -> list[Omission]:
        """Rows with no login, and teams whose members are not known. With any, `members` may be short."""
        teams = {team.name: team.place for team in reversed(self.roster.teams)}
        unchecked = (Omission(place, f"the members of @{name} are unchecked.") for name, place in teams.items())
        return sorted([*self.roster.omissions, *unchecked])

    def conclude(self, code: ExitCode) -> ExitCode:
        """Lists the omissions, which make a complete result a partial one. `app` calls it after every verb."""
        if not self.files or not self.omissions:
            return code
        self._note_omissions()
        return code or ExitCode.PARTIAL

    def _note_omissions(self) -> None:
        omissions = self.omissions
        for omission in omissions[:_OMISSIONS_SHOWN]:
            note(f"Left out {omission}", "yellow")
        if rest := omissions[_OMISSIONS_SHOWN:]:
            note(f"Left out {counted(len(rest), 'more row')}. `audit --json` lists them all.", "yellow")

    @property
    def _distinct_files(self) -> list[Path]:
        return list(dict.fromkeys(self.files or []))

    @property
    def lock_path(self) -> Path | None:
        """Several rosters share one lock, which has no default. Their own locks are never silently passed over."""
        if self.lock:
            return self.lock
        defaults = [_default_lock(file) for file in self._distinct_files if file != STDIN]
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
        """The lock's pins and the rosters' own. The default lock may be missing; one that the user named may not."""
        path = self.lock_path
        return self.with_roster_pins(read_lock(path) if path and (self.lock or path.exists()) else {})

    def with_roster_pins(self, locked: Mapping[str, Pin], new_holders: Mapping[str, int] = {}) -> dict[str, Pin]:
        """Adds the IDs that stand beside logins. The lock may disagree only where a takeover is being accepted."""
        pins = dict(locked)
        for member in self.roster.entries if self.files else ():
            if member.pinned_id:
                pin = pins.setdefault(member.identity, Pin(member.pinned_id))
                if (other := new_holders.get(member.identity, pin.database_id)) != member.pinned_id:
                    where = "--accept-takeover" if member.identity in new_holders else self.lock_path
                    raise InputError(
                        f"{member.places[0]} gives {member.ref} the ID {member.pinned_id}, and {where} gives "
                        f"{other or 'none'}. Mend the one that is wrong."
                    )
        return pins

    def ref_of(self, member: RosterEntry) -> str | None:
        """The pinned ID if there is one, so that a login's next holder is never taken for the member.

        None if the lock says that the login named nobody.
        """
        pin = self.pins.get(member.identity)
        return pin.ref if pin else member.ref

    def words(self, members: Sequence[RosterEntry] = ()) -> list[str]:
        """The arguments that name some of these accounts, or all, in a suggested command."""
        lock = ["--lock", str(self.lock_path)]
        if members and (len(members) <= 5 or not self.files) and not any(member.pinned_id for member in members):
            pinned = any(member.identity in self.pins for member in members)
            return [member.ref for member in members] + (lock if pinned else [])
        rosters = [word for file in self._distinct_files for word in ("--file", str(file))]
        column = ["--column", self.column] if self.column else []
        return [*(self.logins or []), *rosters, *column, *(lock if self.lock else [])]


def _default_lock(roster: Path) -> Path:
    return roster / CHECKOUT_LOCK if roster.is_dir() else roster.with_suffix(".lock")


def in_calls[T](items: Iterable[T]) -> Iterator[list[T]]:
    """The items, in runs that one call can take."""
    return map(list, batched(items, REFS_PER_CALL, strict=False))
