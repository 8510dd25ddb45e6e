from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.connection import Connection, latest_snapshot
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import note, say
from gitcontribute_server.cli.project_syncing import ProjectOptions, sync_projects
from gitcontribute_server.cli.syncing import SyncRun, ref_to_sync, what_to_read, why_short
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import Period, parse_duration
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.model.wording import counted, label, listed

if TYPE_CHECKING:
    from gitcontribute import SyncResult

_SETTLED = ("complete", "fresh", "not_applicable")
_SHORT = ("partial", "retryable", "not_found", "failed")
_LONGEST_CALL = timedelta(days=1)
"""One call reads every year of 100 accounts, which can outlast the SDK's usual deadline."""


@dataclass(frozen=True)
class Bounds:
    max_age: Annotated[
        str | None,
        typer.Option(
            metavar="AGE", help="Skip what was read whole this recently: `12h`, `7d`.", rich_help_panel="Bounds"
        ),
    ] = None
    max_requests: Annotated[
        int | None, options.count("--max-requests", "The most requests for the whole command.", panel="Bounds")
    ] = None
    max_pages: Annotated[
        int | None, options.count("--max-pages", "The most pages of one facet of one account.", panel="Bounds")
    ] = None
    max_items: Annotated[
        int | None, options.count("--max-items", "The most items of one facet of one account.", panel="Bounds")
    ] = None

    def of_each_call(self) -> dict[str, Any]:
        max_age = None if self.max_age is None else parse_duration(self.max_age)
        return {"max_age": max_age, "max_pages": self.max_pages, "max_items_per_user": self.max_items}


def sync(
    accounts: Accounts,
    connection: Connection,
    bounds: Bounds,
    projects: ProjectOptions,
    facet: options.FacetsToSync = None,
    period: options.PeriodText = None,
    org: options.Organization = None,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Read accounts, or whole projects, from GitHub into the corpus.

    Reads every facet that the token allows, and contributions when given a period.

    * `gitcontribute sync octocat torvalds`
    * `gitcontribute sync --file roster.csv --period 2025 --max-age 1d`
    * `gitcontribute sync --project kubernetes --period 365d`
    """
    if projects.project:
        if accounts.given or facet or org or bounds.max_pages or bounds.max_items:
            raise InputError("--project takes no logins, roster, --facet, --org, --max-pages or --max-items.")
        return _sync_projects(projects, connection, bounds, period, as_json)
    request = what_to_read(facet, period, org) | bounds.of_each_call()
    outcome = SyncSummary(accounts)
    with connection.open(create=True) as client:
        run = SyncRun(client, bounds.max_requests)
        for usage in accounts.group_reader.usage if accounts.group_reader else ():
            run.spent.add(usage)
        outcome.add(run.sync(list(outcome.members), "Syncing", **request, timeout=_LONGEST_CALL), run.stopped)
        if run.error and not outcome.reads:
            raise run.error
        snapshot = None if run.error else latest_snapshot(client)

    if as_json:
        output.print_json(
            outcome.to_dict() | {"snapshot": snapshot, "usage": run.spent.to_dict(), "advice": run.advice}
        )
    else:
        outcome.print()
        say(f"{run.spent}." + (f" Snapshot: {snapshot}" if snapshot else ""), style="dim")
    run.print_advice()
    return outcome.exit_code()


def _sync_projects(
    projects: ProjectOptions, connection: Connection, bounds: Bounds, period: str | None, as_json: bool
) -> ExitCode:
    names, span, max_age = projects.project or [], projects.period(period), bounds.of_each_call()["max_age"]
    with connection.open(create=True) as client:
        run = sync_projects(
            client,
            names,
            span,
            include_private=projects.include_private,
            full=projects.full,
            max_age=max_age,
            max_requests=bounds.max_requests,
        )
    if as_json:
        output.print_json(run.to_dict())
    else:
        run.print()
    return run.exit_code()


@dataclass
class SyncSummary:
    """How the reads ended."""

    accounts: Accounts
    members: dict[str, RosterEntry] = field(default_factory=dict)
    """By the ref that is sent."""
    reads: list[SyncResult] = field(default_factory=list)
    unsent: dict[str, str] = field(default_factory=dict)
    """Why, by the ref as it was written."""
    _periods: dict[datetime, Period] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for member in self.accounts.members:
            if ref := ref_to_sync(self.accounts, member):
                self.members.setdefault(ref, member)
            else:
                self.unsent[member.ref] = f"{self.accounts.lock_path} pins no account to the login. Run an audit."

    def add(self, results: list[SyncResult], stopped: str | None) -> None:
        self.reads += results
        answered = {result.ref for result in results}
        self.unsent |= {member.ref: stopped or "" for ref, member in self.members.items() if ref not in answered}

    def exit_code(self) -> ExitCode:
        statuses = {result.status for result in self.reads}
        return ExitCode.of(
            anything=not statuses.isdisjoint({*_SETTLED, "partial"}),
            everything=statuses <= set(_SETTLED) and not self.unsent,
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "results": [result.to_dict() | {"listed_as": self.members[result.ref].ref} for result in self.reads],
            "unsent": [{"ref": ref, "detail": why} for ref, why in self.unsent.items()],
        }

    def print(self) -> None:
        self._print_counts()
        for change in dict.fromkeys(filter(None, map(self._identity_change, self.reads))):
            say(change, style="yellow")
        self._print_shortfalls()

    def _print_counts(self) -> None:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for result in self.reads:
            counts[self._facet_name(result)][str(result.status)] += 1
        statuses = [name for name in (*_SETTLED, *_SHORT) if any(each[name] for each in counts.values())]
        if counts:
            headers = list(map(label, statuses))
            rows = ([name, *(each[status] or "" for status in statuses)] for name, each in counts.items())
            output.print_table([counted(len(self.accounts.members), "account"), *headers], rows, right=headers)

    def _facet_name(self, result: SyncResult) -> str:
        if not (result.period and result.period.start and result.period.end):
            return label(str(result.facet))
        # Of a period that has not ended, each call reads a few seconds more.
        period = self._periods.setdefault(result.period.start, Period(result.period.start, result.period.end))
        return f"{label(str(result.facet))} {period}"

    def _identity_change(self, result: SyncResult) -> str | None:
        member = self.members[result.ref]
        if result.identity_change == "login_reassigned":
            return f"{member.ref} now belongs to another account, which is kept apart from its earlier holder."
        if result.identity_change == "renamed":
            return f"{member.ref} was renamed to {result.login}."
        return None

    def _print_shortfalls(self) -> None:
        """One line for each cause, however many accounts it struck."""
        struck: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for result in self.reads:
            if result.status not in _SETTLED:
                cause = str(result.status), why_short(result)
                struck[cause][self.members[result.ref].ref].append(self._facet_name(result))
        for (status, why), accounts in struck.items():
            facets = dict.fromkeys(name for names in accounts.values() for name in names)
            which = "" if status == "not_found" else f" ({listed(facets, 3)})"
            say(output.status(status), f": {listed(accounts)}{which}. {why}")
        for why in dict.fromkeys(self.unsent.values()):
            refs = (ref for ref, its_why in self.unsent.items() if its_why == why)
            say(output.text("not asked for", "yellow"), f": {listed(refs)}. {why}")
        if self.unsent or any(status == "retryable" for status, _ in struck):
            note("What was read is stored. To go on from here, repeat the command with --max-age 1d.")
