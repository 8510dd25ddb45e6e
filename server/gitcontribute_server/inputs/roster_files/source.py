"""One file while it is read: every format hands it the cells that should name accounts."""

from dataclasses import dataclass

from gitcontribute_server.inputs.roster import Columns, Omission, Place, Roster, RosterEntry, TeamMention
from gitcontribute_server.inputs.roster_files import words


@dataclass(frozen=True)
class Source:
    roster: Roster
    file: str
    column: str | None = None
    """The column or key that the user chose."""
    sheet: str = ""

    def add(self, line: int, cell: str, columns: Columns, *, emeritus: bool = False, id_cell: str = "") -> None:
        """Takes the accounts that a cell names, or records why it names none. `id_cell` is the ID beside it."""
        number = words.NUMBER.fullmatch(id_cell)
        if id_cell and not number and not words.is_placeholder(id_cell):
            self.omit(line, f"{_quoted(id_cell)} is not a numeric ID.")
            return
        refs = _refs_in(cell) or ([f"github:id:{number[1]}"] if number else [])
        if not refs:
            self.omit(line, _why_nobody(cell))
        place, emeritus = Place(self.file, line, self.sheet), emeritus or words.row_says_emeritus(columns)
        for ref in refs:
            if ref.startswith("@") and (team := words.TEAM.fullmatch(ref)):
                self.roster.teams.append(TeamMention(team[1].lower(), place, columns, emeritus))
            elif words.is_ref(ref):
                entry = RosterEntry.parse(ref)
                entry.columns, entry.places, entry.emeritus = columns, [place], emeritus
                entry.pinned_id = int(number[1]) if number and entry.login and len(refs) == 1 else None
                self.roster.add(entry)
            else:
                self.omit(line, _why_nobody(ref))

    def omit(self, line: int, why: str) -> None:
        self.roster.omissions.append(Omission(Place(self.file, line, self.sheet), why))


def _refs_in(cell: str) -> list[str]:
    if words.is_placeholder(cell):
        return []
    return [cell] if words.is_ref(cell) else list(words.mentions(cell))


def _why_nobody(cell: str) -> str:
    if not cell:
        return "the login is empty."
    mend = f" If it is an account, write @{cell}." if cell.isalpha() and words.is_ref(cell) else ""
    return f"{_quoted(cell)} is not a login.{mend}"


def _quoted(cell: str) -> str:
    return f"'{cell[:60]}...'" if len(cell) > 60 else f"'{cell}'"
