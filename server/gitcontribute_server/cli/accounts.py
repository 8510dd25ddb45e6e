"""Which accounts a verb is about: refs, rosters, organizations and teams, and the lock file that pins them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Annotated

import typer

from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.groups import GroupReader, Listing, named_group
from gitcontribute_server.cli.output import note
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import STDIN
from gitcontribute_server.inputs.lockfile import Pin, read_lock
from gitcontribute_server.inputs.roster import Omission, Roster, RosterEntry, TeamMention
from gitcontribute_server.model.rule_people import Members
from gitcontribute_server.model.wording import counted, listed
lazy from gitcontribute_server.inputs.roster_files.checkout import rosters_in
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
    groups: Annotated[
        list[str] | None,
        typer.Option("--members", metavar="ORG[/TEAM]", help="The members of an organization or a team. Repeatable."),
    ] = None
    column: Annotated[
        str | None,
        typer.Option("--column", metavar="NAME", help="Where the roster's logins are: a heading, a number or a key."),
    ] = None
    lock: Annotated[
        Path | None,
        typer.Option("--lock", metavar="FILE", help="Pins logins to IDs. Default: a lone roster's name with `.lock`."),
    ] = None
    group_reader: GroupReader | None = field(default=None, init=False)
    """Without one, organizations and teams are not expanded."""
    _from_groups: set[str] = field(default_factory=set, init=False)
    """The logins that only a group names."""

    def __post_init__(self) -> None:
        if self.column and not self.files:
            raise InputError("--column names a column of a roster. Give the roster with --file.")

    @property
    def given(self) -> bool:
        return bool(self.logins or self.files or self.groups)

    def expand_groups_with(self, reader: GroupReader) -> None:
        object.__setattr__(self, "group_reader", reader)

    def hand_over_groups(self) -> list[str]:
        """What `--members` names, for a job to list. From then on these are the logins and rosters alone."""
        groups = [str(named_group(text)) for text in self.groups or ()]
        object.__setattr__(self, "groups", None)
        return groups

    def without_groups(self) -> Accounts:
        """The logins and rosters alone, with the rosters' teams left unexpanded."""
        return replace(self, groups=None)

    @cached_property
    def _written(self) -> Roster:
        if not self.given:
            raise InputError("Name at least one login, a roster with --file, or a group with --members.")
        roster = read_rosters(self._distinct_files, self.column)
        for login in self.logins or []:
            roster.add(RosterEntry.parse(login))
        return roster

    @cached_property
    def _named_groups(self) -> list[Members]:
        return list(dict.fromkeys(map(named_group, self.groups or ())))

    @cached_property
    def _listings(self) -> dict[Members, Listing]:
        groups = [*self._named_groups, *map(_group_of, self._written.teams)]
        return self.group_reader.read(list(dict.fromkeys(groups))) if groups and self.group_reader else {}

    @cached_property
    def roster(self) -> Roster:
        """With the groups' people. A group that `--members` names must have a list; a roster's team need not."""
        for group in self._named_groups if self._listings else ():
            if not self._listings[group].coverage:
                raise CommandError(self._listings[group].problem)
        roster = self._written
        written = {entry.identity for entry in roster.entries}
        mentions = [*((group, None) for group in self._named_groups), *((_group_of(t), t) for t in roster.teams)]
        for group, mention in mentions:
            for actor in filter(None, (member.actor for member in self._listings.get(group, Listing()).members)):
                entry = RosterEntry.parse(actor.login)
                if mention:
                    entry.places, entry.columns, entry.emeritus = [mention.place], mention.columns, mention.emeritus
                # The list gives the ID, so the login needs no line in a lock, where a concealed member must not be.
                if entry.identity not in written:
                    written.add(entry.identity)
                    self._from_groups.add(entry.identity)
                    entry.pinned_id = actor.database_id
                roster.add(entry)
        return roster

    @cached_property
    def members(self) -> list[RosterEntry]:
        """Each account once, emeritus or not. Never empty, since to some verbs no accounts means all."""
        if not (entries := self.roster.entries):
            self._note_omissions()
            raise CommandError("No account is left to work on.")
        return entries

    @property
    def written_members(self) -> list[RosterEntry]:
        """The members but those whom only a group names."""
        return [member for member in self.members if member.identity not in self._from_groups]

    @property
    def listed_groups(self) -> list[Members]:
        """The groups, of `--members` and of the rosters, that have a list."""
        return [group for group, listing in self._listings.items() if listing.coverage]

    @property
    def omissions(self) -> list[Omission]:
        """Rows with no login, and teams whose members are not known. With any, `members` may be short."""
        places = {_group_of(team): team.place for team in reversed(self.roster.teams)}
        unchecked = []
        for group, place in places.items():
            listing = self._listings.get(group)
            if not listing or listing.problem:
                why = listing.problem if listing else ""
                unchecked.append(Omission(place, f"the members of @{group} are unchecked. {why}".strip()))
        return sorted([*self.roster.omissions, *unchecked])

    @property
    def _short_groups(self) -> list[str]:
        problems = (listing.problem for group, listing in self._listings.items() if group in self._named_groups)
        return list(filter(None, problems))

    def conclude(self, code: ExitCode) -> ExitCode:
        """Lists what was left out, which makes a complete result a partial one. `app` calls it after every verb."""
        if "roster" not in vars(self) or not (self.omissions or self._short_groups):  # or the verb never read it
            return code
        self._note_omissions()
        return code or ExitCode.PARTIAL

    def _note_omissions(self) -> None:
        for problem in self._short_groups:
            note(problem, "yellow")
        omissions = self.omissions
        for omission in omissions[:_OMISSIONS_SHOWN]:
            note(f"Left out {omission}", "yellow")
        if rest := omissions[_OMISSIONS_SHOWN:]:
            note(f"Left out {counted(len(rest), 'more row')}. `audit --json` lists them all.", "yellow")

    @property
    def _distinct_files(self) -> list[Path]:
        return list(dict.fromkeys(self.files or []))

    @cached_property
    def lock_path(self) -> Path | None:
        """Several rosters share one lock. Locks of their own are never silently passed over."""
        if self.lock:
            return self.lock
        files = [file for file in self._distinct_files if file != STDIN]
        shared = _default_lock(files[0]) if files and len(self._distinct_files) == 1 else None
        if shared and shared.exists():
            return shared
        found = [roster for file in files if file.is_dir() for roster in rosters_in(file)]
        if existing := [str(path) for path in dict.fromkeys(map(_default_lock, files + found)) if path.exists()]:
            raise InputError(
                f"Several rosters share one lock: {shared or 'name it with --lock'}. "
                f"To keep the pins in {listed(existing)}, copy their lines into it."
            )
        return shared

    @cached_property
    def pins(self) -> dict[str, Pin]:
        """The lock's pins and the rosters' own. The default lock may be missing; one that the user named may not."""
        path = self.lock_path
        return self.with_roster_pins(read_lock(path) if path and (self.lock or path.exists()) else {})

    def with_roster_pins(self, locked: Mapping[str, Pin], new_holders: Mapping[str, int] = {}) -> dict[str, Pin]:
        """Adds the IDs that stand beside logins. The lock may disagree only where a takeover is being accepted."""
        pins = dict(locked)
        for member in self.roster.entries if self.files or self.groups else ():
            if member.pinned_id:
                pin = pins.setdefault(member.identity, Pin(member.pinned_id))
                if member.identity in self._from_groups:
                    continue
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
        groups = [word for group in self.groups or () for word in ("--members", group)]
        return [*(self.logins or []), *rosters, *groups, *column, *(lock if self.lock else [])]


def _group_of(team: TeamMention) -> Members:
    return Members(*team.name.split("/", 1))


def _default_lock(roster: Path) -> Path:
    return roster / CHECKOUT_LOCK if roster.is_dir() else roster.with_suffix(".lock")


def in_calls[T](items: Iterable[T]) -> Iterator[list[T]]:
    """The items, in runs that one call can take."""
    return map(list, batched(items, REFS_PER_CALL, strict=False))
