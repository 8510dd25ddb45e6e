"""What `contributions` and `report` share: their filters, who a roster's members are, and what is missing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute.enums import ContributionKindText
from gitcontribute_server.cli import options
from gitcontribute_server.cli.accounts import Accounts, in_calls
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.output import note
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import Period, parse_period, settled_until
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.model.wording import listed
lazy from gitcontribute import in_batches

if TYPE_CHECKING:
    from gitcontribute import Client, ContributionCoverage, Doubt, SnapshotToken

PROFILE_KINDS: tuple[ContributionKindText, ...] = (
    "commit",
    "issue",
    "pull_request",
    "pull_request_review",
    "repository",
)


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
    except_owner: Annotated[
        list[str] | None, typer.Option(metavar="LOGIN", help="Not in this owner's repositories. Repeatable.")
    ] = None
    external: Annotated[
        bool, typer.Option("--external", help="Only in repositories that the contributor does not own.")
    ] = False
    org: options.Organization = None
    project: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OWNER[/NAME]",
            help="What was read from this project's repositories, not from profiles. Repeatable.",
        ),
    ] = None
    except_project: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN", help="Neither count nor miss such repositories, as in `acme/old-*`. Repeatable."
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.project and self.org:
            raise InputError("--org is for profiles, and --project for repositories. Give one of them.")
        if self.except_project and not self.project:
            raise InputError("--except-project leaves repositories out of a project. Name one with --project.")
        if not self.project and (kinds := [kind for kind in self.kind or () if kind not in PROFILE_KINDS]):
            raise InputError(f"Profiles do not show the kind {kinds[0]}. Name a project with --project.")

    @cached_property
    def window(self) -> Period | None:
        return None if self.period is None else parse_period(self.period)

    def places(self) -> dict[str, Any]:
        """The filters on where work was done, as a request and a rule both name them."""
        return {
            "repositories": self.repo,
            "repository_owners": self.owner,
            "except_owners": self.except_owner,
            "external_only": self.external,
            "organization_node_id": options.organization_key(self.org),
            **({"projects": self.project, "except_projects": self.except_project} if self.project else {}),
        }

    def request(self) -> dict[str, Any]:
        return {"kinds": self.kind, **self.places(), **(vars(self.window) if self.window else {})}


@dataclass(eq=False)
class Person:
    """One account, however often and under whatever logins the roster lists it."""

    member: RosterEntry
    ref: str | None
    """What to ask the server about. None if the lock says that the login named nobody."""
    coverage: ContributionCoverage | None = None

    @property
    def login(self) -> str:
        return (self.coverage and self.coverage.login) or self.member.login or self.member.ref

    @property
    def status(self) -> str:
        return str(self.coverage.status) if self.coverage else "unknown"

    @property
    def doubts(self) -> Sequence[Doubt]:
        return self.coverage.doubts if self.coverage else ()

    @property
    def changed_hands(self) -> bool:
        return any(doubt.kind == "login_changed_hands" for doubt in self.doubts)


def find_people(client: Client, accounts: Accounts, snapshot: SnapshotToken | None) -> list[Person]:
    refs = [accounts.ref_of(member) for member in accounts.members]
    asked = list(dict.fromkeys(filter(None, refs)))
    results = in_batches(client.corpus.get_actors, asked, snapshot=snapshot).results if asked else []
    keys = {each.ref: actor.key for each in results if (actor := each.actor) and not each.previous_holders}
    people: dict[str, Person] = {}
    for member, ref in zip(accounts.members, refs, strict=True):
        identity = keys.get(ref, ref) if ref else f"nobody:{member.identity}"
        people.setdefault(identity, Person(member, ref)).member.absorb(member)
    return list(people.values())


def refs_in_calls(people: Sequence[Person]) -> Iterator[list[str]]:
    return in_calls(person.ref for person in people if person.ref)


def add_coverage(people: Sequence[Person], coverage: Iterable[ContributionCoverage]) -> None:
    by_ref = {each.ref: each for each in coverage}
    for person in people:
        person.coverage = by_ref.get(person.ref or "")


def restricted_at_most(people: Sequence[Person]) -> int:
    return sum(person.coverage.restricted_at_most or 0 for person in people if person.coverage)


def remarks_on(people: Sequence[Person], selection: Selection) -> list[str]:
    """Each doubt once, with those whom it is about."""
    groups: dict[str, list[str]] = defaultdict(list)
    for person in people:
        if not person.ref:
            groups["The lock pins no account to the login"].append(person.login)
        for doubt in own_doubts(person, selection):
            groups[doubt.detail].append(person.login)
    return [f"{remark}: {listed(logins)}." for remark, logins in groups.items()]


def own_doubts(person: Person, selection: Selection) -> list[Doubt]:
    """Those that are worth saying beside a person's name."""
    if selection.project:  # The other doubts are the project's gaps, which are said once for everyone.
        return [doubt for doubt in person.doubts if doubt.kind in ("unknown_account", "login_changed_hands")]
    # Without a period, all the time that was not synced is a gap.
    passed_over = {"restricted_work", "unknown_name", *([] if selection.window else ["gaps"])}
    return [doubt for doubt in person.doubts if doubt.kind not in passed_over]


def note_doubts(people: Sequence[Person], selection: Selection, accounts: Accounts, connection: Connection) -> bool:
    """Says whose contributions are not all there, and how to mend that. Returns whether everyone's are."""
    mendable, too_recent = [], False
    for person in people:
        doubts = own_doubts(person, selection)
        helped = {doubt.kind for doubt in doubts if doubt.sync_helps}
        if helped == {"gaps"} and person.coverage and not has_mendable_gaps(person.coverage):
            too_recent = True
        elif helped:
            mendable.append(person.member)

    for remark in remarks_on(people, selection):
        note(remark, "yellow")
    if hidden := restricted_at_most(people):
        note(f"GitHub counts up to {hidden:,} more as private, and does not list them.")
    if too_recent:
        note("Commits arrive late, so nothing is covered from yesterday on.")
    if mendable:
        period = str(selection.window or datetime.now(UTC).year)
        scope = ["--org", selection.org] if selection.org else []
        words = [*accounts.words(mendable), "--facet", "contributions", "--period", period, *scope]
        note(f"To read what is missing: {connection.command('sync', *words)}")
    whole = ("complete", "not_applicable", *([] if selection.window else ["partial"]))
    return all(person.status in whole for person in people)


def unknown_names_in(pages: Sequence[Any]) -> list[str]:
    """A remark, if the filters name a repository or owner that the corpus does not know."""
    names = pages and pages[0].unknown_names
    return [f"The corpus has no contribution at all in {listed(names)}. Is it misspelt, or renamed?"] if names else []


def note_unknown_names(pages: Sequence[Any]) -> bool:
    """Returns whether there are any."""
    for remark in (remarks := unknown_names_in(pages)):
        note(remark, "yellow")
    return bool(remarks)


def has_mendable_gaps(coverage: ContributionCoverage) -> bool:
    """Whether a sync could cover more now."""
    early = (gap.start is None or gap.start < settled_until() for gap in coverage.gaps)
    return any(doubt.sync_helps for doubt in coverage.doubts) and any(early)
