"""What a roster says, whatever its format: who is on it and where, and which of its rows name nobody."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gitcontribute_server.inputs.errors import InputError
lazy from gitcontribute import InvalidRefError
lazy from gitcontribute_server.model.refs import parse_ref

MAX_MENTIONS = 1_000_000

type Columns = dict[str, list[str]]


class Place(NamedTuple):
    file: str
    line: int
    """From 1. In a workbook, the row."""
    sheet: str = ""
    """Set in a workbook of several sheets."""

    def __str__(self) -> str:
        return f"{self.file}[{self.sheet}]:{self.line}" if self.sheet else f"{self.file}:{self.line}"


@dataclass(slots=True)
class RosterEntry:
    """One account on a roster."""

    ref: str
    """As it was written."""
    login: str | None
    """In lower case. None if the ref is an ID."""
    identity: str
    """The same for every spelling of the ref."""
    columns: Columns = field(default_factory=dict)
    """The roster's other columns, with each distinct value that the member's rows hold."""
    places: list[Place] = field(default_factory=list)
    """Every line that names the account. Empty if only the command line did."""
    pinned_id: int | None = None
    """The numeric ID that the roster gives beside the login."""
    emeritus: bool = False
    """The account is named only under emeritus keys and headings."""
    _known: set[object] | None = field(default=None, init=False, repr=False, compare=False)
    """Its places and values, once it is named again: looking through the lists each time would be quadratic."""

    @classmethod
    def parse(cls, ref: str) -> RosterEntry:
        try:
            parsed = parse_ref(ref)
        except InvalidRefError as error:
            raise InputError(str(error)) from None
        return cls(ref, parsed.login, parsed.identity)

    def absorb(self, repeat: RosterEntry) -> None:
        """Takes in another row about the same account."""
        self.pinned_id = self.pinned_id or repeat.pinned_id
        self.emeritus &= repeat.emeritus
        if (known := self._known) is None:
            known = self._known = {*self.places, *self._values()}
            self.columns = {name: list(values) for name, values in self.columns.items()}  # a row's entries share them
        self.places += [place for place in repeat.places if place not in known]
        for name, values in repeat.columns.items():
            self.columns.setdefault(name, []).extend(value for value in values if (name, value) not in known)
        known.update(repeat.places, repeat._values())

    def _values(self) -> Iterator[tuple[str, str]]:
        return ((name, value) for name, values in self.columns.items() for value in values)


class Omission(NamedTuple):
    """A row that should name someone, and from which no account could be read."""

    place: Place
    why: str

    def __str__(self) -> str:
        return f"{self.place}: {self.why}"


class TeamMention(NamedTuple):
    """A team that stands for its members, who are not in the file."""

    name: str
    """`ORG/SLUG`, in lower case."""
    place: Place
    columns: Columns
    emeritus: bool


class Roster:
    """Any number of files, read as one. An account that is named again counts once, and gains the new row's facts."""

    def __init__(self) -> None:
        self.omissions: list[Omission] = []
        self.teams: list[TeamMention] = []
        self._mentions = 0
        self._entries: dict[str, RosterEntry] = {}

    @property
    def entries(self) -> list[RosterEntry]:
        return list(self._entries.values())

    @property
    def named(self) -> int:
        """How often an account or a team has been named so far, repeats included."""
        return self._mentions + len(self.teams)

    def add(self, entry: RosterEntry) -> None:
        self._mentions += 1
        if self._mentions > MAX_MENTIONS:
            raise InputError(f"accounts are named more than {MAX_MENTIONS:,} times, which is the limit.")
        first = self._entries.setdefault(entry.identity, entry)
        if first is entry:
            return
        if first.pinned_id and entry.pinned_id not in (None, first.pinned_id):
            raise InputError(f"{first.ref} has the ID {first.pinned_id}, and {entry.pinned_id} at {entry.places[0]}.")
        first.absorb(entry)
