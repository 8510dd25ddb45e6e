"""What `contributions` and `report` share: their filters, who a roster's members are, and what is missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute.enums import ContributionKindText
from gitcontribute_server.cli import options
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.output import note
from gitcontribute_server.inputs.periods import Period, parse_period, settled_until
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.model.wording import listed
lazy from gitcontribute import in_batches

if TYPE_CHECKING:
    from gitcontribute import Actor, Client, ContributionCoverage, SnapshotToken


@dataclass(frozen=True)
class Selection:
    """The options that choose contributions."""

    period: options.PeriodText = None
    kind: Annotated[
        list[ContributionKindText] | None, options.choice("--kind", ContributionKindText, "Only this kind. Repeatable.")
    ] = None
    repo: Annotated[
        list[str] | None, typer.Option(metavar="OWNER/NAME", help="Only in this repository. Repeatable.")
    ] = None
    owner: Annotated[
        list[str] | None, typer.Option(metavar="LOGIN", help="Only in this owner's repositories. Repeatable.")
    ] = None
    org: options.Organization = None

    @cached_property
    def window(self) -> Period | None:
        return None if self.period is None else parse_period(self.period)

    def request(self) -> dict[str, Any]:
        filters = {"kinds": self.kind, "repositories": self.repo, "repository_owners": self.owner}
        bounds = vars(self.window) if self.window else {}
        return filters | bounds | {"organization_node_id": options.organization_key(self.org)}


@dataclass(eq=False)
class Person:
    """One account, however often and under whatever logins the roster lists it."""

    member: RosterEntry
    actor: Actor | None
    """None if the corpus has not seen it."""
    doubtful: bool
    """The login has had several holders, and no lock says which is meant."""
    coverage: ContributionCoverage | None = None

    @property
    def login(self) -> str:
        return self.actor.login if self.actor else self.member.login or self.member.ref

    @property
    def status(self) -> str:
        return str(self.coverage.status) if self.coverage else "unknown"


def find_people(client: Client, accounts: Accounts, snapshot: SnapshotToken | None) -> list[Person]:

    refs = [accounts.ref_of(member) for member in accounts.members]
    asked = list(dict.fromkeys(filter(None, refs)))
    results = in_batches(client.corpus.get_actors, asked, snapshot=snapshot).results if asked else []
    matches = {result.ref: result for result in results}
    people: dict[str, Person] = {}
    for member, ref in zip(accounts.members, refs, strict=True):
        match = matches.get(ref or "")
        person = Person(member, match.actor if match else None, bool(match and match.previous_holders))
        first = people.setdefault(person.actor.key if person.actor else ref or member.identity, person)
        first.member.absorb(member)
    return list(people.values())


def add_coverage(people: Sequence[Person], coverage: Sequence[ContributionCoverage]) -> None:
    by_key = {each.ref: each for each in coverage}
    for person in people:
        if person.actor and person.actor.key in by_key:
            person.coverage = by_key[person.actor.key]


def restricted_at_most(people: Sequence[Person]) -> int:
    return sum(person.coverage.restricted_at_most or 0 for person in people if person.coverage)


def note_doubts(people: Sequence[Person], selection: Selection, accounts: Accounts, connection: Connection) -> bool:
    """Says whose contributions are not all there, and how to mend that. Returns whether everyone's are."""
    window = selection.window
    unknown = [person for person in people if person.status == "unknown"]
    gapped = [person for person in people if person.status == "partial"] if window else []
    withheld = [person for person in people if person.status == "withheld"]
    remarks = (
        ("Not synced, so unknown rather than zero", unknown),
        ("Synced with gaps, so there may be more", gapped),
        ("Withheld from this key", withheld),
        ("Not a user, so GitHub counts nothing", [person for person in people if person.status == "not_applicable"]),
        (
            "Wholly empty, as a private profile is too",
            [p for p in people if p.coverage and p.coverage.possibly_private],
        ),
        ("Changed hands, so this is its latest holder (a lock file pins one)", [p for p in people if p.doubtful]),
    )
    for remark, group in remarks:
        if group:
            note(f"{remark}: {listed(person.login for person in group)}.", "yellow")

    if hidden := restricted_at_most(people):
        note(f"GitHub counts up to {hidden:,} more as private, and does not list them.")
    reviewers = [person for person in people if person.coverage and person.coverage.hidden_reviews_at_most]
    if reviewers:
        names = listed(person.login for person in reviewers)
        note(f"Synced as part of a longer period, where a later review can hide an earlier one: {names}.", "yellow")

    mendable = [person for person in gapped if person.coverage and has_mendable_gaps(person.coverage)]
    if len(mendable) < len(gapped):
        note("Commits arrive late, so nothing is covered from yesterday on.")
    if missing := [person.member for person in dict.fromkeys(unknown + mendable + reviewers)]:
        period = str(window or datetime.now(UTC).year)
        scope = ["--org", selection.org] if selection.org else []
        words = [*accounts.words(missing), "--facet", "contributions", "--period", period, *scope]
        note(f"To read what is missing: {connection.command('sync', *words)}")
    return not (unknown or gapped or withheld)


def has_mendable_gaps(coverage: ContributionCoverage) -> bool:
    """Whether a sync could cover more now."""
    early = (gap.start is None or gap.start < settled_until() for gap in coverage.gaps)
    return coverage.status in ("unknown", "partial") and any(early)
